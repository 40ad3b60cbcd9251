package foreman

import (
	"context"
	"fmt"
	"slices"

	"github.com/specgate/specgate/workflow/internal/gate"
	"github.com/specgate/specgate/workflow/internal/item"
	"github.com/specgate/specgate/workflow/internal/ledger"
)

// trial is a task's test, run by the engine on one commit. It is recorded as `task done` records one.
type trial struct {
	ledger.TaskTested
	outputs []string
}

// try runs the task's test on the commit that the worktree has checked out.
func (s *shift) try(ctx context.Context, commit string) (*trial, error) {
	tree, err := s.it.Repo.TreeAt(commit)
	if err != nil {
		return nil, err
	}
	scope := s.it.Scope()
	t := &trial{TaskTested: ledger.TaskTested{Task: s.task.ID, Code: tree.Digest(scope.Code), Untested: s.reason(s.task.Untested)}}
	for _, test := range s.task.Tests {
		run, output, err := s.Test(ctx, s.it, s.worktree.Dir, test)
		if err != nil {
			return nil, err
		}
		t.Runs, t.outputs = append(t.Runs, run), append(t.outputs, output)
	}
	changed, err := s.worktree.Changes(ctx, commit)
	t.Changed = slices.DeleteFunc(changed, scope.Artifact)
	return t, err
}

// failure says why the trial does not finish the task, or "" if it does.
func (t *trial) failure() string {
	if i := slices.IndexFunc(t.Runs, func(r ledger.Run) bool { return !r.OK() }); i >= 0 {
		return "its test " + gate.Failure(t.Runs[i])
	}
	if len(t.Changed) > 0 {
		return "its test changed " + gate.List(t.Changed)
	}
	return ""
}

func (t *trial) record(tx *item.Tx) {
	if len(t.Runs) > 0 {
		transcript := tx.Transcript("done", fmt.Sprintf("Task %s, run for done", t.Task), "Run on code "+ledger.Short(t.Code)+", in the worker's worktree.")
		for i, run := range t.Runs {
			t.Runs[i].Link = transcript.Run(run.Name, run, t.outputs[i])
		}
		t.Evidence = tx.Attach(transcript)
	}
	tx.Record(t.TaskTested)
}

// judgeIdle judges a task whose worker changed nothing. Another task may have done the work, so the
// task is done if its test passes on the branch and not on the base. A test that passes on both
// shows nothing.
func (s *shift) judgeIdle(ctx context.Context, tip string) (judgement, error) {
	tryAt := func(commit string) (*trial, error) {
		if err := s.worktree.Reset(ctx, commit); err != nil {
			return nil, err
		}
		return s.try(ctx, commit)
	}
	if len(s.task.Tests) == 0 {
		return verdict(ledger.Rejected, "%s, and the task has no test; if nothing had to change, run `specgate task done %s`", idle, gate.Quote(s.task.ID)), nil
	}
	here, err := tryAt(tip)
	if err != nil {
		return judgement{}, err
	}
	j := verdict(ledger.Rejected, "%s, and %s", idle, here.failure())
	if j.trial = here; here.failure() != "" {
		return j, nil
	}
	base, err := tryAt(s.it.Base.MergeBase)
	if err != nil {
		return judgement{}, err
	}
	if base.Code == here.Code || base.failure() == "" {
		return verdict(ledger.Rejected, "%s, and its test passes on the base too; if nothing had to change, run `specgate task done %s`", idle, gate.Quote(s.task.ID)), nil
	}
	j.Verdict, j.Reason = ledger.Accepted, "the worker changed nothing, but the test passes on the branch and not on the base"
	return j, nil
}
