package proof

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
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
	close  func()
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
}

func (p *prover) newLab(ctx context.Context) (*lab, error) {
	l := &lab{
		prover: p, close: func() {}, apart: map[string]bool{},
		clean: map[string]testrun.Execution{}, steady: map[string]bool{}, flaky: map[string]bool{}, setsUp: map[string]bool{},
	}
	return l, l.renew(ctx)
}

// renew moves the lab to a fresh worktree. After an error, it has none.
func (l *lab) renew(ctx context.Context) error {
	l.close()
	l.close, l.planted = func() {}, mutate.Mutant{}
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
	l.root, l.tester, l.close = root, t, func() { root.Close(); w.Remove() }
	return nil
}

// run runs a job with one fault in place, or with the zero Mutant, none.
func (l *lab) run(ctx context.Context, m mutate.Mutant, job testrun.Job) (testrun.Execution, error) {
	if last := l.planted; m != last {
		l.planted = m
		if err := errors.Join(l.write(last.Path, l.layers.Source(last.Path)), l.write(m.Path, m.Apply(l.layers.Source(m.Path)))); err != nil {
			return testrun.Execution{}, err
		}
		if built, err := l.tester.Rebuild(ctx, l.setsUp[m.Path] || l.setsUp[last.Path]); err != nil || !built && m.Path != "" {
			l.planted.After += "\n" // so that the next run builds again
			return testrun.Execution{Job: job, Run: ledger.Run{Outcome: runner.BuildFailed}}, err
		}
	}
	if clean, known := l.clean[job.Command]; known {
		job.Timeout = min(job.Timeout, 3*time.Duration(clean.Run.Millis)*time.Millisecond+3*time.Second)
	}
	return l.tester.Afresh().Run(ctx, job)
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
func (l *lab) usable(ctx context.Context, job testrun.Job) (ok bool, err error) {
	clean, known := l.clean[job.Command]
	if !known {
		if clean, err = l.run(ctx, mutate.Mutant{}, job); err != nil {
			return false, err
		}
		l.clean[job.Command] = clean
	}
	return clean.Run.OK() || clean.Named && clean.Run.Passed > 0, nil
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

// catch is what a job made of a fault. With Caught, by is the command and the test that failed each time.
type catch struct {
	outcome ledger.Catch
	by      string
	run     testrun.Execution
}

// trial is a job to run on a fault.
type trial struct {
	fault mutate.Mutant
	job   testrun.Job
	// proves asks for a failed assertion, and for a second control: a run without the fault.
	proves bool
}

// try runs a usable job on a fault. A failure counts if its test passes again without the fault, and the
// first failure of a test also has to come twice.
func (l *lab) try(ctx context.Context, t trial) (catch, error) {
	if err := l.findBuild(ctx, t.fault.Path, t.job); err != nil {
		return catch{}, err
	}
	outcome, by, x, err := l.notice(ctx, t, t.fault)
	if err != nil || outcome != ledger.Caught || t.proves && !l.asserted(x) {
		return catch{outcome: outcome, run: x}, err
	}
	repeats := []mutate.Mutant{t.fault, {}}
	if t.proves {
		repeats = append(repeats, repeats...)
	} else if slices.ContainsFunc(by, func(test string) bool { return l.steady[test] }) {
		repeats = repeats[1:]
	}
	flaky := func(test string) bool { return l.flaky[test] }
	for _, fault := range repeats {
		if by = slices.DeleteFunc(by, flaky); len(by) == 0 {
			break
		}
		_, failed, _, err := l.notice(ctx, t, fault)
		if err != nil {
			return catch{}, err
		}
		for _, test := range by {
			agrees := slices.Contains(failed, test) == (fault == t.fault)
			// This fault or an earlier one may have left a file behind, such as a lock.
			if !agrees && !l.apart[t.job.Command] {
				l.apart[t.job.Command] = true
				return l.try(ctx, t)
			}
			l.flaky[test] = !agrees
		}
	}
	if by = slices.DeleteFunc(by, flaky); len(by) == 0 {
		return catch{outcome: ledger.Missed, run: x}, nil
	}
	l.steady[by[0]] = true
	return catch{ledger.Caught, by[0], x}, nil
}

// notice takes one run of a trial, and gives the tests that failed, less the flaky ones, by their command and name.
func (l *lab) notice(ctx context.Context, t trial, fault mutate.Mutant) (outcome ledger.Catch, by []string, x testrun.Execution, err error) {
	if l.apart[t.job.Command] {
		err = l.renew(ctx)
	}
	if err == nil {
		x, err = l.run(ctx, fault, t.job)
	}
	outcome, failed := Notice(l.clean[t.job.Command], x)
	for _, test := range failed {
		if test = t.job.Command + "\x00" + test; !l.flaky[test] {
			by = append(by, test)
		}
	}
	return outcome, by, x, err
}

// Notice says what a run with a fault shows beside the run without. It names the tests that caught
// the fault, or where there are no names, the outcome.
func Notice(clean, faulty testrun.Execution) (ledger.Catch, []string) {
	switch outcome, failed := faulty.Run.Outcome, witnesses(faulty, clean); {
	case faulty.Run.OK():
		return ledger.Missed, nil
	case len(failed) > 0:
		return ledger.Caught, failed
	case outcome == runner.TimedOut, outcome == runner.Killed, clean.Run.OK() && outcome == runner.Fail && turned(faulty, clean):
		return ledger.Caught, []string{string(outcome)}
	case outcome == clean.Run.Outcome && faulty.Run.Passed >= clean.Run.Passed:
		return ledger.Missed, nil
	}
	return ledger.Unviable, nil
}

// asserted reports whether a run failed by a test's own assertion.
func (l *lab) asserted(x testrun.Execution) bool {
	// A script that compares nothing fails only where the code does.
	if (x.Run.Format == "" || x.Run.Format == "TAP") && !l.layers.Compares() {
		return false
	}
	isTest := testdiff.Files(l.it)
	result := runner.Result{Outcome: x.Run.Outcome, ExitCode: x.Run.ExitCode, Format: x.Run.Format, Output: x.Output}
	return runner.Asserted(result, func(named string, line int) (string, bool) {
		file := ""
		for _, candidate := range l.it.Tree.Paths() {
			if strings.HasSuffix("/"+named, "/"+candidate) && len(candidate) > len(file) || file == "" && strings.HasSuffix(candidate, "/"+path.Clean(named)) {
				file = candidate
			}
		}
		src, _ := fs.ReadFile(l.root.FS(), file) // with no such file, the place is in a library
		lines, product := strings.Split(string(src), "\n"), strings.Split(testdiff.WithoutTests(file, src), "\n")
		if file == "" || line < 1 || line > len(lines) || strings.Contains(named, "node_modules/") || strings.Contains(named, "site-packages/") {
			return "", false
		}
		return lines[line-1], !isTest(file) && strings.TrimSpace(product[line-1]) != ""
	})
}
