package proof

import (
	"context"
	"errors"
	"os"
	"path"
	"strings"
	"time"

	"github.com/specgate/specgate/workflow/internal/ledger"
	"github.com/specgate/specgate/workflow/internal/mutate"
	"github.com/specgate/specgate/workflow/internal/runner"
	"github.com/specgate/specgate/workflow/internal/testdiff"
	"github.com/specgate/specgate/workflow/internal/testrun"
)

// lab is a worktree with the whole change, in which one fault at a time is planted.
type lab struct {
	*prover
	root   *os.Root
	tester *testrun.Tester
	// remove deletes the worktree, and is nil while there is none. used is set once a fault has been in it.
	remove func()
	used   bool
	// planted is the fault that is there now, and writes counts the times that a file was written.
	planted mutate.Mutant
	writes  int
	// clean holds each command's run with no fault.
	clean map[string]testrun.Execution
	// steady and flaky hold what is known of the tests that have failed, by command and name.
	steady, flaky map[string]bool
	// apart holds the commands that get a fresh worktree for each run.
	apart map[string]bool
	// setsUp says, of each file that was tried, whether only tests.setup builds it.
	setsUp map[string]bool
	// settled holds what need not be tried again.
	settled map[attempt]catch
}

// openLab returns the one lab that proofs and planted faults share, until closeLab.
func (p *prover) openLab(ctx context.Context) (*lab, error) {
	if p.lab == nil {
		p.lab = &lab{
			prover: p, clean: map[string]testrun.Execution{}, settled: map[attempt]catch{},
			steady: map[string]bool{}, flaky: map[string]bool{}, apart: map[string]bool{}, setsUp: map[string]bool{},
		}
	}
	if p.lab.remove != nil {
		return p.lab, nil
	}
	return p.lab, p.lab.renew(ctx)
}

// closeLab removes the lab's worktree, if there is one.
func (p *prover) closeLab() {
	if l := p.lab; l != nil && l.remove != nil {
		l.remove()
		l.remove, l.used, l.planted = nil, false, mutate.Mutant{}
	}
}

// renew moves the lab to a fresh worktree. After an error, it has none.
func (l *lab) renew(ctx context.Context) error {
	l.closeLab()
	w, t, err := l.worktree(ctx, testdiff.Whole)
	if err != nil {
		return err
	}
	root, err := os.OpenRoot(w.Dir)
	if err != nil {
		w.Remove()
		return err
	}
	t.Output, t.Progress = nil, func(string, ...any) {}
	l.root, l.tester, l.remove = root, t, func() { root.Close(); w.Remove() }
	return nil
}

// run runs a job with one fault in place, or with the zero Mutant, none.
func (l *lab) run(ctx context.Context, m mutate.Mutant, job testrun.Job) (testrun.Execution, error) {
	if last := l.planted; m != last {
		l.planted, l.used = m, true
		if err := errors.Join(l.write(last.Path, l.layers.Source(last.Path)), l.write(m.Path, m.Apply(l.layers.Source(m.Path)))); err != nil {
			return testrun.Execution{}, err
		}
		if built, err := l.tester.Rebuild(ctx, l.setsUp[m.Path] || l.setsUp[last.Path]); err != nil || !built && m.Path != "" {
			l.forgetPlanted()
			return testrun.Execution{Job: job, Run: ledger.Run{Outcome: runner.BuildFailed}}, err
		}
	}
	if clean, known := l.clean[job.Command]; known {
		job.Timeout = min(job.Timeout, 3*time.Duration(clean.Run.Millis)*time.Millisecond+3*time.Second)
	}
	return l.tester.Afresh().Run(ctx, job)
}

// forgetPlanted makes the next run write and build anew, whatever its fault. It keeps the file, which that run has to restore.
func (l *lab) forgetPlanted() { l.planted.After += "\n" }

// erased reports whether a run has done more to a fault's file than space it anew, as a build does to its committed output.
func (l *lab) erased(m mutate.Mutant) bool {
	squeezed := func(text string) string { return strings.Join(strings.Fields(text), "") }
	now, _ := l.root.ReadFile(m.Path) // what is gone has no fault
	if squeezed(string(now)) == squeezed(m.Apply(l.layers.Source(m.Path))) {
		return false
	}
	l.forgetPlanted()
	return true
}

func (l *lab) write(file, text string) error {
	if file == "" {
		return nil
	}
	err := l.root.WriteFile(file, []byte(text), 0o666)
	// Python and Ruby take a file of the same size and the same second for the one that they have compiled.
	if l.writes++; err == nil && (path.Ext(file) == ".py" || path.Ext(file) == ".rb") {
		later := time.Now().Add(time.Duration(l.writes) * time.Second)
		err = l.root.Chtimes(file, later, later)
	}
	return err
}

// usable reports whether a job has anything to lose: it passes here with no fault, or some of its tests do.
// It is given the job's run in the checkout.
func (l *lab) usable(ctx context.Context, here testrun.Execution) (ok bool, err error) {
	clean, known := l.clean[here.Job.Command]
	if !known {
		if clean, err = l.cleanRun(ctx, here); err != nil {
			return false, err
		}
		l.clean[here.Job.Command] = clean
	}
	return clean.Run.OK() || clean.Named && clean.Run.Passed > 0, nil
}

// cleanRun runs a job with no fault. Where it does worse than in the checkout, an earlier fault may have
// left a file behind, so it is taken again in a fresh worktree.
func (l *lab) cleanRun(ctx context.Context, here testrun.Execution) (testrun.Execution, error) {
	x, err := l.run(ctx, mutate.Mutant{}, here.Job)
	if err != nil || !l.used || x.Run.Outcome == here.Run.Outcome && x.Run.Passed >= here.Run.Passed {
		return x, err
	}
	if err := l.renew(ctx); err != nil {
		return x, err
	}
	return l.run(ctx, mutate.Mutant{}, here.Job)
}

// findBuild learns whether a job sees an edit to a file only once tests.setup has been run again.
func (l *lab) findBuild(ctx context.Context, file string, job testrun.Job) error {
	if _, known := l.setsUp[file]; known || l.tester.Policy.Tests.Setup == "" {
		return nil
	}
	x, err := l.run(ctx, mutate.Mutant{Path: file, Line: 1, After: ")]} no language\n"}, job)
	l.setsUp[file] = x.Run.OK()
	return err
}
