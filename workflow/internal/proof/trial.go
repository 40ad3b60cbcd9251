package proof

import (
	"context"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/specgate/specgate/workflow/internal/ledger"
	"github.com/specgate/specgate/workflow/internal/mutate"
	"github.com/specgate/specgate/workflow/internal/phase"
	"github.com/specgate/specgate/workflow/internal/runner"
	"github.com/specgate/specgate/workflow/internal/testdiff"
	"github.com/specgate/specgate/workflow/internal/testrun"
)

// catch is what a job made of a fault. With Caught, by has the tests that failed each time, each after the command.
type catch struct {
	outcome ledger.Catch
	by      []string
	run     testrun.Execution
	// command is set by tryAll.
	command string
	// erased is set, with Unviable, if the job wrote over the fault.
	erased bool
}

// trial is a job to run on a fault.
type trial struct {
	fault mutate.Mutant
	job   testrun.Job
	// proves asks for a failed assertion, and for a second control: a run without the fault.
	proves bool
}

// attempt is a command on a fault.
type attempt struct {
	fault   mutate.Mutant
	command string
}

// try runs a usable job on a fault, unless the search for a proof has settled that. A proof is always sought afresh.
func (l *lab) try(ctx context.Context, t trial) (catch, error) {
	key := attempt{t.fault, t.job.Command}
	if c, known := l.settled[key]; known && !t.proves && !l.discredited(c.by) {
		return c, nil
	}
	c, err := l.confirm(ctx, t)
	if err == nil && c.outcome == ledger.Unviable && !l.apart[t.job.Command] {
		c, err = l.reconsider(ctx, t, c)
	}
	if err == nil && c.outcome == ledger.Missed && l.planted == t.fault && l.erased(t.fault) {
		c.outcome, c.erased = ledger.Unviable, true
	}
	// A proof passes over a crash without confirming it.
	if err == nil && (c.outcome != ledger.Caught || c.by != nil) {
		l.settled[key] = catch{outcome: c.outcome, by: c.by, erased: c.erased}
	}
	return c, err
}

// tryEitherWay takes a fault that does not build again, with the checks of its file switched off. A catch then counts
// if that alone fails no test. It is not for a proof, which goes by the numbers of the file's lines.
func (l *lab) tryEitherWay(ctx context.Context, t trial) (catch, error) {
	c, err := l.try(ctx, t)
	if err != nil || c.outcome != ledger.Unviable || c.erased {
		return c, err
	}
	unchecked, harmless, ok := t.fault.Unchecked(l.layers.Source(t.fault.Path))
	if !ok {
		return c, nil
	}
	again, err := l.try(ctx, trial{fault: unchecked, job: t.job})
	if err != nil || again.outcome != ledger.Caught {
		return again, err
	}
	if control, err := l.try(ctx, trial{fault: harmless, job: t.job}); err != nil || control.outcome == ledger.Caught {
		return c, err
	}
	return again, nil
}

// reconsider takes a trial again in a fresh worktree, if its job no longer builds even without the fault:
// an earlier run has then left something behind.
func (l *lab) reconsider(ctx context.Context, t trial, c catch) (catch, error) {
	if control, _, _, err := l.notice(ctx, t, mutate.Mutant{}); err != nil || control != ledger.Unviable {
		return c, err
	}
	l.apart[t.job.Command] = true
	return l.confirm(ctx, t)
}

// discredited reports whether every test that made a catch has since proved flaky.
func (l *lab) discredited(by []string) bool {
	return len(by) > 0 && !slices.ContainsFunc(by, func(test string) bool { return !l.flaky[test] })
}

// confirm takes the runs of a trial. A failure counts if its test passes again without the fault. It also has to
// come twice, if it is its test's first, or if no other test failed with it.
func (l *lab) confirm(ctx context.Context, t trial) (catch, error) {
	if err := l.findBuild(ctx, t.fault.Path, t.job); err != nil {
		return catch{}, err
	}
	outcome, by, x, err := l.notice(ctx, t, t.fault)
	if err != nil || outcome != ledger.Caught || t.proves && !l.asserted(x) {
		return catch{outcome: outcome, run: x}, err
	}
	flaky := func(test string) bool { return l.flaky[test] }
	for _, fault := range l.repeats(t, by) {
		if by = slices.DeleteFunc(by, flaky); len(by) == 0 {
			break
		}
		_, failed, again, err := l.notice(ctx, t, fault)
		if err != nil {
			return catch{}, err
		}
		if fault == t.fault && !t.proves && again.Run.Outcome == runner.TimedOut {
			continue // that is a catch too, and the tests that it did not reach have not passed
		}
		for _, test := range by {
			agrees := slices.Contains(failed, test) == (fault == t.fault)
			// This fault or an earlier one may have left a file behind, such as a lock.
			if !agrees && !l.apart[t.job.Command] {
				l.apart[t.job.Command] = true
				return l.confirm(ctx, t)
			}
			l.flaky[test] = !agrees
		}
		if fault != t.fault && l.apart[t.job.Command] {
			for _, test := range failed {
				l.flaky[test] = true // it may have made an earlier catch
			}
		}
	}
	if by = slices.DeleteFunc(by, flaky); len(by) == 0 {
		return catch{outcome: ledger.Missed, run: x}, nil
	}
	l.steady[by[0]] = true
	return catch{outcome: ledger.Caught, by: by, run: x}, nil
}

// repeats gives the fault of each run that has to follow a failure of some tests.
func (l *lab) repeats(t trial, by []string) []mutate.Mutant {
	switch {
	case len(by) == 0:
		return nil
	case t.proves:
		return []mutate.Mutant{t.fault, {}, t.fault, {}}
	case (len(by) > 1 || strings.HasSuffix(by[0], "\x00"+string(runner.TimedOut))) && slices.ContainsFunc(by, func(test string) bool { return l.steady[test] }):
		return []mutate.Mutant{{}}
	}
	return []mutate.Mutant{t.fault, {}}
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
	if outcome == ledger.Unviable && !t.fault.MayUndefine() {
		outcome, failed = stumbled(l.clean[t.job.Command], x)
	}
	if outcome == ledger.Caught && linted(l.clean[t.job.Command], x, t.fault.Path) {
		outcome, failed = ledger.Unviable, nil
	}
	for _, test := range failed {
		if test = t.job.Command + "\x00" + test; !l.flaky[test] {
			by = append(by, test)
		}
	}
	return outcome, by, x, err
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
		file := l.ownFile(named)
		src, _ := fs.ReadFile(l.root.FS(), file) // what cannot be read has no such line
		lines, product := strings.Split(string(src), "\n"), strings.Split(testdiff.WithoutTests(file, src), "\n")
		if file == "" || line < 1 || line > len(lines) {
			return "", false
		}
		return lines[line-1], !isTest(file) && strings.TrimSpace(product[line-1]) != ""
	})
}

// tripped reports whether the base gave a feature's test nothing to judge, though it ran. For a bug fix,
// a result that is missing may be the very bug.
func (p *prover) tripped(base testrun.Execution) bool {
	if base.Run.Outcome != runner.Fail || p.it.Snapshot.State.Item.Kind == phase.Bugfix {
		return false
	}
	isTest := testdiff.Files(p.it)
	return runner.Tripped(base.Output, func(named string) bool { file := p.ownFile(named); return file != "" && !isTest(file) })
}

// ownFile finds the file that a stack names, or gives "" for one of a library.
func (p *prover) ownFile(named string) (file string) {
	if strings.Contains(named, "node_modules/") || strings.Contains(named, "site-packages/") {
		return ""
	}
	for _, candidate := range p.it.Tree.Paths() {
		if strings.HasSuffix("/"+named, "/"+candidate) && len(candidate) > len(file) || file == "" && strings.HasSuffix(candidate, "/"+path.Clean(named)) {
			file = candidate
		}
	}
	return file
}
