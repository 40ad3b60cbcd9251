package proof

import (
	"context"
	"slices"
	"sync"

	"github.com/specgate/specgate/workflow/internal/item"
	"github.com/specgate/specgate/workflow/internal/ledger"
	"github.com/specgate/specgate/workflow/internal/mutate"
	"github.com/specgate/specgate/workflow/internal/repo"
	"github.com/specgate/specgate/workflow/internal/runner"
	"github.com/specgate/specgate/workflow/internal/testdiff"
	"github.com/specgate/specgate/workflow/internal/testrun"
)

// prover runs commands on the merge base, with one or another layer of the change.
type prover struct {
	it     *item.Item
	tester *testrun.Tester
	layers *testdiff.Layers
	// source is the digest of the code less its tests.
	source  func() string
	marks   map[string]string
	mutants func() []mutate.Mutant
	// addedTo and rewritten hold what is the same for every red.
	addedTo   map[ledger.FileMark]bool
	rewritten func() []string
	// baseTree is that of the merge base.
	baseTree func() (*repo.Tree, error)
	// needsNames is set if a check's run is of no use without the names of its tests.
	needsNames bool
	// lab is nil until a fault is planted.
	lab *lab
}

func newProver(it *item.Item, t *testrun.Tester) *prover {
	source := sync.OnceValue(func() string { return sourceDigest(it, testdiff.Files(it)) })
	layers := testdiff.LayersOf(it)
	return &prover{
		it: it, tester: t, layers: layers, source: source, marks: map[string]string{}, mutants: sync.OnceValue(layers.Mutants),
		addedTo: map[ledger.FileMark]bool{}, rewritten: sync.OnceValue(func() []string { return rewrittenTests(it) }),
		baseTree: sync.OnceValues(func() (*repo.Tree, error) { return it.Repo.TreeAt(it.Base.MergeBase) }),
	}
}

// titles say, after a command's name, where it was run.
var titles = map[testdiff.Layer]string{
	testdiff.Nothing:   " as the base has it",
	testdiff.Support:   " on the base",
	testdiff.Tests:     " on the base, with its own build files",
	testdiff.Additions: " on the base, with the new files",
	testdiff.Whole:     " on the base, with the change",
	testdiff.Product:   " with the base's tests",
	testdiff.Buildable: " with the base's tests and the new build files",
}

// worktree makes one that has a layer of the change, and a tester that is set up in it.
func (p *prover) worktree(ctx context.Context, layer testdiff.Layer) (*repo.Worktree, *testrun.Tester, error) {
	w, err := p.it.Repo.NewWorktree(ctx, p.it.Base.MergeBase)
	if err != nil {
		return nil, nil, err
	}
	t := p.tester.In(w)
	if err = p.layers.Lay(layer, w.Dir); err == nil {
		err = t.SetUp(ctx)
	}
	if err != nil {
		w.Remove()
		return nil, nil, err
	}
	return w, t, nil
}

// runOn runs jobs on a layer, and returns the runs by command. Each call has a worktree of its own, so
// that no cache or leftover file of one layer decides another.
func (p *prover) runOn(ctx context.Context, layer testdiff.Layer, jobs []testrun.Job) (map[string]*testrun.Execution, error) {
	if len(jobs) == 0 {
		return nil, nil
	}
	w, t, err := p.worktree(ctx, layer)
	if err != nil {
		return nil, err
	}
	defer w.Remove()
	ran := map[string]*testrun.Execution{}
	for _, job := range jobs {
		if err == nil && ran[job.Command] == nil {
			job.Name += titles[layer]
			ran[job.Command] = new(testrun.Execution)
			*ran[job.Command], err = t.Run(ctx, job)
		}
	}
	return ran, err
}

// try takes, for rows that pass, the runs that Weigh needs. With always, a row gets its control run even
// where nothing could come of it.
func (p *prover) try(ctx context.Context, rows []*Runs, always bool) (err error) {
	step := func(layer testdiff.Layer, wanted func(*Runs) bool, keep func(*Runs, *testrun.Execution)) {
		var jobs []testrun.Job
		due := slices.DeleteFunc(slices.Clone(rows), func(r *Runs) bool { return err != nil || !wanted(r) })
		for _, r := range due {
			jobs = append(jobs, r.Here.Job)
		}
		ran, failed := p.runOn(ctx, layer, jobs)
		for _, r := range due {
			if err = failed; err == nil {
				keep(r, ran[r.Here.Job.Command])
			}
		}
	}
	step(testdiff.Support, func(*Runs) bool { return true }, func(r *Runs, x *testrun.Execution) { r.Base = x })
	// The branch's build files may not suit the base's source.
	if p.layers.Differ(testdiff.Support, testdiff.Tests) {
		step(testdiff.Tests, func(r *Runs) bool { return r.Base.Run.Outcome == runner.BuildFailed }, func(r *Runs, x *testrun.Execution) {
			if x.Run.Outcome == runner.Fail {
				r.Base = x
			}
		})
	}
	for _, r := range rows {
		r.Tripped = err == nil && p.tripped(*r.Base)
	}
	step(testdiff.Whole, func(r *Runs) bool {
		return r.Base.Run.Outcome == runner.Fail || !r.Base.Run.OK() && (always || r.Red != nil)
	},
		func(r *Runs, x *testrun.Execution) { r.Control = x })
	if p.layers.Differ(testdiff.Support, testdiff.Additions) {
		step(testdiff.Additions, func(r *Runs) bool {
			return r.Base.Run.Outcome == runner.Fail && r.Control.Run.OK() && (r.Base.Run.Format == "" || p.layers.NamesAddition(r.Base.Output))
		},
			func(r *Runs, x *testrun.Execution) {
				if x.Run.OK() {
					r.Additions = x
				}
			})
	}
	return err
}

// Unrepeated is a proof that was not had again.
type Unrepeated struct {
	Row, Doubt string
	// Passes is set if the row passes on the base.
	Passes bool
	// ByMutant is set if a planted fault had proved it.
	ByMutant bool
}

// Repeat tries again the rows that a verification calls proved, which have just passed. It returns those
// that are not proved now, and reports whether any proof is left that the base has not refuted.
func Repeat(ctx context.Context, it *item.Item, t *testrun.Tester, v *ledger.Verified) (lost []Unrepeated, left bool, err error) {
	proved := map[string]ledger.RowRun{}
	for _, row := range v.Rows {
		proved[row.Name] = row
	}
	ran, err := t.RunAll(ctx, slices.DeleteFunc(t.Rows(it.Snapshot.Rows()), func(job testrun.Job) bool { return !proved[job.Name].Proved() }))
	var rows []*Runs
	for _, x := range ran {
		rows = append(rows, &Runs{Here: x})
	}
	if err != nil || len(rows) == 0 {
		return nil, false, err
	}
	p := newProver(it, t)
	defer p.closeLab()
	if err = p.try(ctx, rows, true); err == nil {
		err = p.seek(ctx, slices.DeleteFunc(slices.Clone(rows), func(r *Runs) bool { return proved[r.Here.Job.Name].Mutant == nil && !r.Tripped }))
	}
	if err != nil {
		return nil, false, err
	}
	for _, r := range rows {
		if r.Base.Run.Link = "here"; r.Fault != nil { // no evidence is written
			r.Fault.Run.Run.Link = "here"
		}
		verdict := Weigh(*r)
		// A red cannot be taken again, so only a pass on the base speaks against it.
		byRed := proved[r.Here.Job.Name].Ground() == ledger.ByRed && !r.Base.Run.OK()
		if verdict.Without == "" && !byRed {
			lost = append(lost, Unrepeated{r.Here.Job.Name, verdict.Doubt, r.Base.Run.OK(), proved[r.Here.Job.Name].Mutant != nil})
		}
		left = left || byRed || !verdict.Refuted
	}
	return lost, left, nil
}
