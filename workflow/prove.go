package workflow

import (
	"context"
	"slices"

	"github.com/specgate/specgate/workflow/internal/gate"
	"github.com/specgate/specgate/workflow/internal/item"
	"github.com/specgate/specgate/workflow/internal/ledger"
	"github.com/specgate/specgate/workflow/internal/logdoc"
	"github.com/specgate/specgate/workflow/internal/refusal"
	"github.com/specgate/specgate/workflow/internal/runner"
)

// trial is what is known of one row without the change.
type trial struct {
	job job
	// red is a `task red` that still stands. It is sure if the code was then the base's own; any
	// other red could have been made by breaking the code.
	red          ledger.Red
	sure, lapsed bool
	// earlier is the row's last verification, if that tried it on the same code and base.
	earlier *ledger.RowRun
	// base is its run on the merge base. control is the same with the whole change laid over, and
	// shows that a failure came from the missing change and not from the bare worktree.
	base, control *execution
}

// prove tries the rows that passed on the merge base: all of them if asked, else those with a red,
// which a variable or an ignored file could have caused as well as the missing change.
func (e *Engine) prove(ctx context.Context, it *item.Item, rows []job, runs []execution, all bool) ([]*trial, error) {
	trials := make([]*trial, len(rows))
	var due []*trial
	for i, row := range rows {
		t := &trial{job: row}
		if trials[i] = t; !runs[i].OK() {
			continue
		}
		t.red, t.lapsed = it.Red(row.command)
		t.sure = t.red.On == it.Base.MergeBase
		if !all {
			t.earlier = earlierTrial(it, runs[i].Key)
		}
		if all || t.earlier == nil && t.red.Link != "" {
			due = append(due, t)
		}
	}
	err := e.tryOnBase(ctx, it, due)
	if err != nil && !all && ctx.Err() == nil {
		// Nobody asked for a worktree, so a sandbox that allows none must not stop the verification.
		e.progress("the reds cannot be confirmed on the base: %s", refusal.Text(err))
		for _, t := range due {
			t.base, t.control = nil, nil
		}
		return trials, nil
	}
	return trials, err
}

func earlierTrial(it *item.Item, key string) *ledger.RowRun {
	last := it.State.Verification
	if last == nil || last.Data.Code != it.Digests.Code || last.Data.MergeBase != it.Base.MergeBase || len(it.State.Lost) > 0 {
		return nil
	}
	if i := slices.IndexFunc(last.Data.Rows, func(r ledger.RowRun) bool { return r.Key == key && r.Base != nil }); i >= 0 {
		return &last.Data.Rows[i]
	}
	return nil
}

func (e *Engine) tryOnBase(ctx context.Context, it *item.Item, due []*trial) error {
	if err := e.runOnBase(ctx, it, due, false); err != nil {
		return err
	}
	return e.runOnBase(ctx, it, slices.DeleteFunc(slices.Clone(due), func(t *trial) bool { return t.base.Outcome != runner.Fail }), true)
}

// runOnBase runs rows on the merge base with the branch's tests, or as a control, with its whole
// change. Each gets a worktree of its own, so that no cache or leftover file of one decides the other.
func (e *Engine) runOnBase(ctx context.Context, it *item.Item, due []*trial, control bool) error {
	if len(due) == 0 {
		return nil
	}
	w, err := it.Repo.NewWorktree(ctx, it.Base.MergeBase)
	if err != nil {
		return err
	}
	defer w.Remove()
	dir := w.Dir
	suffix := " on the base"
	if control {
		suffix, err = suffix+", with the change", it.Overlay(dir, func(string) bool { return true })
	} else {
		err = it.OverlayTests(dir)
	}
	if err != nil {
		return err
	}
	if err := e.setUp(ctx, it, dir); err != nil {
		return err
	}
	done := map[string]*execution{}
	for _, t := range due {
		if done[t.job.command] == nil {
			x, err := e.execute(ctx, it, dir, job{t.job.name + suffix, t.job.command, t.job.timeout})
			if err != nil {
				return err
			}
			done[t.job.command] = &x
		}
		if control {
			t.control = done[t.job.command]
		} else {
			t.base = done[t.job.command]
		}
	}
	return nil
}

// setUp runs the policy's setup command in a temporary worktree.
func (e *Engine) setUp(ctx context.Context, it *item.Item, dir string) error {
	if it.Policy.Tests.Setup == "" {
		return nil
	}
	x, err := e.execute(ctx, it, dir, job{"setup", it.Policy.Tests.Setup, it.Policy.Tests.Timeout})
	if err == nil && !x.OK() && x.Outcome != runner.NoTests {
		err = refuse(CodeEnvironment, "mend tests.setup in the config; nothing was recorded", "in the temporary worktree, the setup command %s", gate.Failure(x.Run))
	}
	return err
}

// conclude says whether the row is proved, and adds the runs that decide that to the evidence.
func (t *trial) conclude(run ledger.Run, transcript *logdoc.Transcript) ledger.RowRun {
	row := ledger.RowRun{Run: run}
	switch {
	case t.earlier != nil:
		row.Base, row.Without, row.Doubt = t.earlier.Base, t.earlier.Without, t.earlier.Doubt
	case t.base != nil:
		base := t.base.transcribe(transcript)
		row.Base = &base
		row.Without, row.Doubt = t.weigh(base)
		if t.control != nil && !t.control.OK() {
			t.control.transcribe(transcript)
		}
	case t.sure:
		row.Without, row.Doubt = t.red.Link, "could not be tried on the base"
	case t.red.Link != "":
		row.Doubt = "could not be tried on the base"
	case t.lapsed:
		row.Doubt = "has a red that lapsed: the test was edited since, or the code was not"
	}
	return row
}

func (t *trial) weigh(base ledger.Run) (without, doubt string) {
	switch {
	case base.OK():
		return "", "also passes without the change"
	case base.Outcome == runner.Fail && t.control.OK():
		return base.Link, ""
	case base.Outcome == runner.Fail:
		doubt = gate.DoubtBareWorktree
	case base.Outcome == runner.NoTests:
		doubt = "runs no test on the base: its file may be missing from tests.files"
	default:
		doubt = gate.Failure(base) + " without the change"
	}
	// New code has nothing to compile against on the base, so its red was taken on a stub.
	if t.sure || base.Outcome == runner.BuildFailed {
		without = t.red.Link
	}
	return without, doubt
}
