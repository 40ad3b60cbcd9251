package proof

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/specgate/specgate/workflow/internal/gate"
	"github.com/specgate/specgate/workflow/internal/ledger"
	"github.com/specgate/specgate/workflow/internal/md"
	"github.com/specgate/specgate/workflow/internal/mutate"
	"github.com/specgate/specgate/workflow/internal/phase"
	"github.com/specgate/specgate/workflow/internal/runner"
	"github.com/specgate/specgate/workflow/internal/testrun"
)

// Fault is a mutant on which a row's test failed by its own assertion.
type Fault struct {
	Mutant ledger.Mutant
	Run    testrun.Execution
}

// stored is a mutant as the ledger keeps it.
func (p *prover) stored(m mutate.Mutant, outcome ledger.Catch) ledger.Mutant {
	shown := func(text string) string {
		return md.Clip(p.it.Workspace.Redactor().String(strings.Join(strings.Fields(text), " ")), 400)
	}
	return ledger.Mutant{Path: m.Path, Line: m.Line, Kind: string(m.Kind), Before: shown(m.Before), After: shown(m.After), Outcome: outcome}
}

func (p *prover) tried(m mutate.Mutant, c catch) ledger.Mutant {
	stored := p.stored(m, c.outcome)
	if c.outcome == ledger.Caught {
		stored.By = ledger.Key(c.command)
	}
	return stored
}

// seek looks, for each row that the base could not judge, for a fault that its test catches. A bug fix
// gets none: that a test guards new code does not show that it ever saw the bug.
func (p *prover) seek(ctx context.Context, rows []*Runs) error {
	bound := p.it.Snapshot.Policy.Tests.Mutants
	rows = slices.DeleteFunc(slices.Clone(rows), func(r *Runs) bool { return !r.unjudged() || Weigh(*r).Without != "" })
	if len(rows) == 0 || bound.Max == 0 || p.it.Snapshot.State.Item.Kind == phase.Bugfix || len(p.mutants()) == 0 {
		return nil
	}
	l, err := p.openLab(ctx)
	if err != nil {
		return err
	}
	deadline, done := time.Now().Add(bound.Time), map[string]*Runs{}
	for i, r := range rows {
		if first := done[r.Here.Job.Command]; first != nil {
			r.Control, r.Fault, r.Tried = first.Control, first.Fault, first.Tried
			continue
		}
		done[r.Here.Job.Command] = r
		// A row whose test catches nothing must leave time for the others.
		if err := l.seekFor(ctx, r, bound.Max, time.Now().Add(time.Until(deadline)/time.Duration(len(rows)-i))); err != nil {
			return err
		}
	}
	return nil
}

func (l *lab) seekFor(ctx context.Context, r *Runs, most int, deadline time.Time) error {
	job := r.Here.Job
	if _, err := l.usable(ctx, r.Here); err != nil {
		return err
	}
	r.Control = new(l.clean[job.Command])
	erased := map[string]bool{}
	for _, m := range nearest(l.mutants(), r.Here) {
		if erased[m.Path] {
			continue
		}
		if !r.Control.Run.OK() || r.Tried == most || r.Tried > 0 && time.Now().After(deadline) {
			break
		}
		r.Tried++
		l.prover.tester.Progress("%s with a fault in %s:%d", job.Name, m.Path, m.Line)
		c, err := l.try(ctx, trial{fault: m, job: job, proves: true})
		if err != nil {
			return err
		}
		if erased[m.Path] = c.erased; c.by != nil {
			r.Fault = &Fault{l.stored(m, ledger.Caught), c.run}
			r.Fault.Run.Run.Name += " with a fault"
			break
		}
	}
	return nil
}

// nearest puts first the mutants of the functions that a row's command or tests are named after.
func nearest(mutants []mutate.Mutant, row testrun.Execution) []mutate.Mutant {
	plain := strings.NewReplacer("_", "", " ", "", "?", "")
	names := plain.Replace(strings.ToLower(row.Job.Command + strings.Join(row.Tests.With(runner.Passed), "\n")))
	var near, far []mutate.Mutant
	for _, m := range mutants {
		if m.Function != "" && strings.Contains(names, plain.Replace(strings.ToLower(m.Function))) {
			near = append(near, m)
		} else {
			far = append(far, m)
		}
	}
	return append(near, far...)
}

// mutation plants faults if that is due, and otherwise keeps what was found of this code with these commands.
func (p *prover) mutation(ctx context.Context, rows []*row, checks []*check, asked bool) (*ledger.Mutation, error) {
	var last *ledger.Mutation
	if v := p.it.Snapshot.State.Verification; v != nil {
		last = v.Data.Mutation
	}
	current, _ := p.it.Snapshot.Verification()
	asked = asked || p.it.Snapshot.Swells() && (current == nil || last == nil)
	failing := slices.ContainsFunc(rows, func(r *row) bool { return !r.Here.Run.OK() })
	switch {
	case !asked && current != nil && current.MergeBase == p.it.Base.MergeBase:
		return last, nil
	case !asked && !last.Blind():
		return nil, nil
	case failing && last.Blind():
		return last, nil // a failing row shuts the gate, and must not lower the tier meanwhile
	case failing:
		return &ledger.Mutation{Untried: p.search().Len(), Stopped: "a criterion's test already fails"}, nil
	}
	return p.mutate(ctx, rows, checks)
}

func (p *prover) search() *mutate.Search {
	return mutate.NewSearch(p.mutants(), p.it.Snapshot.Policy.Tests.Mutants.Max)
}

// mutate tries the change's mutants on the rows, and those that they miss on the checks that run tests.
func (p *prover) mutate(ctx context.Context, rows []*row, checks []*check) (*ledger.Mutation, error) {
	var jobs []testrun.Execution
	for _, r := range rows {
		jobs = append(jobs, r.Here)
	}
	for _, c := range checks {
		if c.runsTests() {
			jobs = append(jobs, c.Here)
		}
	}
	bound, found, search := p.it.Snapshot.Policy.Tests.Mutants, &ledger.Mutation{}, p.search()
	if search.Len() == 0 {
		if found.Untried = len(p.mutants()); found.Untried > 0 {
			found.Stopped = "its lines get one only in " + gate.ThoroughSearch()
		}
		return found, nil
	}
	l, err := p.openLab(ctx)
	if err != nil {
		return nil, err
	}
	deadline := time.Now().Add(bound.Time)
	var catchers [][]string
	for m := range search.All() {
		switch {
		case found.Stopped != "":
		case bound.Max == 0:
			found.Stopped = "tests.mutants.max is 0"
		case len(found.Mutants) == bound.Max:
			found.Stopped = "tests.mutants.max was reached"
		case len(found.Mutants) > 0 && time.Now().After(deadline):
			found.Stopped = "tests.mutants.time ran out"
		default:
			p.tester.Progress("fault %d of at most %d: %s:%d", len(found.Mutants)+1, min(bound.Max, search.Len()), m.Path, m.Line)
			c, err := l.tryAll(ctx, m, p.reaching(m.Path, jobs))
			if err != nil {
				return nil, err
			}
			if c.outcome != "" {
				found.Mutants, catchers = append(found.Mutants, p.tried(m, c)), append(catchers, c.by)
				c.tell(search, m)
				continue
			}
			found.Stopped = "no test passes in a fresh worktree"
		}
		found.Untried++
	}
	for i, by := range catchers {
		if l.discredited(by) {
			found.Mutants[i].Outcome, found.Mutants[i].By = ledger.Missed, ""
		}
	}
	found.Finer, found.Unsteady = search.Finer(), l.unsteady()
	found.Flaky = len(found.Unsteady) > 0
	return found, nil
}

// unsteady names the first few flaky tests. Where a run names none, it gives the command and how it ended.
func (l *lab) unsteady() (names []string) {
	const most = 5
	for _, key := range slices.Sorted(maps.Keys(l.flaky)) {
		command, name, _ := strings.Cut(key, "\x00")
		if slices.Contains([]runner.Outcome{runner.Fail, runner.TimedOut, runner.Killed}, runner.Outcome(name)) {
			name = command + " (" + name + ")"
		}
		if name = md.Clip(l.it.Workspace.Redactor().String(name), 120); l.flaky[key] && len(names) < most && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// tell gives a search what became of one of its mutants.
func (c catch) tell(search *mutate.Search, m mutate.Mutant) {
	switch { // one that does not build says nothing
	case c.outcome == ledger.Caught:
		search.Caught(m)
	case c.outcome == ledger.Missed:
		search.Missed(m)
	case c.erased:
		search.Erased(m)
	}
}

// tryAll runs jobs, given by their runs in the checkout, on a fault until one notices it. The outcome is empty if none is usable.
func (l *lab) tryAll(ctx context.Context, m mutate.Mutant, jobs []testrun.Execution) (c catch, err error) {
	ran := map[string]bool{}
	for _, here := range jobs {
		job := here.Job
		usable, err := l.usable(ctx, here)
		if usable && !ran[job.Command] {
			ran[job.Command] = true
			c, err = l.tryEitherWay(ctx, trial{fault: m, job: job})
			c.command = job.Command
		}
		if err != nil || c.outcome == ledger.Caught || c.outcome == ledger.Unviable {
			return c, err
		}
	}
	return c, nil
}
