package proof

import (
	"context"
	"slices"

	"github.com/specgate/specgate/workflow/internal/item"
	"github.com/specgate/specgate/workflow/internal/ledger"
	"github.com/specgate/specgate/workflow/internal/logdoc"
	"github.com/specgate/specgate/workflow/internal/refusal"
	"github.com/specgate/specgate/workflow/internal/runner"
	"github.com/specgate/specgate/workflow/internal/testdiff"
	"github.com/specgate/specgate/workflow/internal/testrun"
)

// row is a row that passed or failed on the current code, with its runs without the change.
type row struct {
	here, base, control testrun.Execution
	known               Runs
	// earlier is its last verification, if that tried it on the same code and base.
	earlier *ledger.RowRun
}

// Verify runs the item's rows and checks, and records them with the author's reports. It tries the
// rows that pass on the merge base too: all of them if asked, else those with a red, which a variable
// or an ignored file could have caused as well as the missing change.
func Verify(ctx context.Context, tx *item.Tx, t *testrun.Tester, reports []ledger.Account, all bool) (ledger.Verified, error) {
	it := tx.Item
	event := ledger.Verified{Code: it.Snapshot.Digests.Code, MergeBase: it.Base.MergeBase, Reports: reports, Concerns: testdiff.Concerns(it)}
	event.DeletedTests, event.SkippedTests = testdiff.Changes(it)
	var rows []*row
	var checks []testrun.Execution
	changed, err := tx.Unlocked(ctx, func() error {
		ran, err := t.RunAll(ctx, t.Rows(it.Snapshot.Rows()))
		if err == nil {
			checks, err = t.RunAll(ctx, testrun.Checks(it.Snapshot.Checks()))
		}
		if err == nil {
			rows, err = prove(ctx, it, t, ran, all)
		}
		return err
	})
	if err != nil {
		return event, err
	}
	transcript := tx.Transcript("verify", "Verification", t.About(event.Code))
	for _, r := range rows {
		event.Rows = append(event.Rows, r.conclude(transcript))
	}
	for _, x := range checks {
		event.Checks = append(event.Checks, x.Transcribe(transcript))
	}
	event.Changed, event.Evidence = changed, tx.Attach(transcript)
	tx.Record(event)
	return event, nil
}

func prove(ctx context.Context, it *item.Item, t *testrun.Tester, ran []testrun.Execution, all bool) (rows []*row, err error) {
	var due []*row
	for _, x := range ran {
		r := &row{here: x}
		if rows = append(rows, r); !x.Run.OK() {
			continue
		}
		red, lapsed := redOf(it, x.Job.Command)
		if r.known = (Runs{Red: red.Link, RedSure: red.On == it.Base.MergeBase, RedLapsed: lapsed}); !all {
			r.earlier = earlierRun(it, x.Run.Key)
		}
		if all || r.earlier == nil && red.Link != "" {
			due = append(due, r)
		}
	}
	if err = bareBase.run(ctx, it, t, due); err == nil {
		err = control.run(ctx, it, t, slices.DeleteFunc(slices.Clone(due), func(r *row) bool { return r.base.Run.Outcome != runner.Fail }))
	}
	if err == nil || all || ctx.Err() != nil {
		return rows, err
	}
	// Nobody asked for a worktree, so a sandbox that allows none must not stop the verification.
	t.Progress("the reds cannot be confirmed on the base: %s", refusal.Text(err))
	for _, r := range due {
		r.base, r.control = testrun.Execution{}, testrun.Execution{}
	}
	return rows, nil
}

func earlierRun(it *item.Item, key string) *ledger.RowRun {
	last := it.Snapshot.State.Verification
	if last == nil || last.Data.Code != it.Snapshot.Digests.Code || last.Data.MergeBase != it.Base.MergeBase || len(it.Snapshot.State.Lost) > 0 {
		return nil
	}
	if i := slices.IndexFunc(last.Data.Rows, func(r ledger.RowRun) bool { return r.Key == key && r.Base != nil }); i >= 0 {
		return &last.Data.Rows[i]
	}
	return nil
}

// conclude weighs the row, and adds the runs that decide it to the evidence.
func (r *row) conclude(transcript *logdoc.Transcript) ledger.RowRun {
	run := r.here.Transcribe(transcript)
	if r.earlier != nil {
		return ledger.RowRun{Run: run, Base: r.earlier.Base, Without: r.earlier.Without, Doubt: r.earlier.Doubt}
	}
	if r.base.Run.Outcome != "" {
		r.known.Base = new(r.base.Transcribe(transcript))
	}
	if r.known.Control = &r.control.Run; r.control.Run.Outcome != "" && !r.control.Run.OK() {
		r.control.Transcribe(transcript)
	}
	v := Weigh(r.known)
	return ledger.RowRun{Run: run, Base: r.known.Base, Without: v.Without, Doubt: v.Doubt}
}

// tree is the merge base with a part of the change laid over it.
type tree struct {
	suffix string
	lay    func(it *item.Item, dir string) error
	// slot is where a row keeps its run there.
	slot func(*row) *testrun.Execution
}

var (
	bareBase = tree{" on the base", testdiff.OverlayTests, func(r *row) *testrun.Execution { return &r.base }}
	control  = tree{" on the base, with the change", testdiff.OverlayAll, func(r *row) *testrun.Execution { return &r.control }}
)

// run gives the tree a worktree of its own, so that no cache or leftover file of one decides another.
func (tr tree) run(ctx context.Context, it *item.Item, t *testrun.Tester, rows []*row) error {
	if len(rows) == 0 {
		return nil
	}
	w, err := it.Repo.NewWorktree(ctx, it.Base.MergeBase)
	if err != nil {
		return err
	}
	defer w.Remove()
	if err := tr.lay(it, w.Dir); err != nil {
		return err
	}
	t = t.In(w.Dir)
	err = t.SetUp(ctx)
	for _, r := range rows {
		if job := r.here.Job; err == nil {
			job.Name += tr.suffix
			*tr.slot(r), err = t.Run(ctx, job)
		}
	}
	return err
}

// Repeat tries on the base again the rows that a verification calls proved. It names those that pass
// there, and reports whether any proof is left.
func Repeat(ctx context.Context, it *item.Item, t *testrun.Tester, v *ledger.Verified) (refuted []string, left bool, err error) {
	var rows []*row
	for _, job := range t.Rows(it.Snapshot.Rows()) {
		if slices.ContainsFunc(v.Rows, func(r ledger.RowRun) bool { return r.Name == job.Name && r.Proved() }) {
			rows = append(rows, &row{here: testrun.Execution{Job: job}})
		}
	}
	err = bareBase.run(ctx, it, t, rows)
	for _, r := range rows {
		if Weigh(Runs{Base: &r.base.Run}).Refuted {
			refuted = append(refuted, r.here.Job.Name)
		}
	}
	return refuted, len(refuted) < len(rows), err
}
