package foreman

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/specgate/specgate/workflow/internal/gate"
	"github.com/specgate/specgate/workflow/internal/item"
	"github.com/specgate/specgate/workflow/internal/ledger"
	"github.com/specgate/specgate/workflow/internal/phase"
	"github.com/specgate/specgate/workflow/internal/refusal"
	"github.com/specgate/specgate/workflow/internal/testrun"
)

const idle = "the worker changed nothing that counts"

// judgement is a verdict, with the runs of a task's test that it rests on.
type judgement struct {
	ledger.WorkerJudged
	tested *testrun.TaskRun
}

func verdict(v ledger.Verdict, format string, args ...any) judgement {
	return judgement{WorkerJudged: ledger.WorkerJudged{Verdict: v, Reason: fmt.Sprintf(format, args...)}}
}

// judge merges a worker's work if it is good, and records the verdict.
func (s *shift) judge(ctx context.Context, h harvest) error {
	s.merging.Lock()
	defer s.merging.Unlock()
	j, err := s.admit(ctx, h)
	if err != nil {
		return err
	}
	refusals, err := s.declare(ctx, h.statements, j.Verdict == ledger.Accepted)
	if err != nil {
		return err
	}
	err = s.record(func(tx *item.Tx) {
		if j.tested != nil {
			j.tested.Record(tx, nil)
		}
		if s.task == nil && j.Verdict == ledger.Accepted {
			s.weigh(tx.Snapshot(), &j, h.draft == "" && len(h.statements) == 0, refusals)
		}
		j.Attempt, j.Reason = s.number, s.reason(j.Reason)
		tx.Record(j.WorkerJudged)
	})
	if err != nil {
		return err
	}
	s.Progress("%s: %s", s.assignment, strings.TrimSuffix(string(j.Verdict)+": "+j.Reason, ": "))
	switch {
	case j.Verdict == ledger.Held:
		return stop(refusal.Human, "commit that or put it aside (the worker's work is kept)", "the work on %s cannot be merged: %s", s.assignment, j.Reason)
	case h.blockers != "":
		return stop(refusal.Human, "put the answer in the documents or in `specgate note`", "the worker on %s needs a human: %s", s.assignment, s.reason(h.blockers))
	case j.Verdict == ledger.Conflicted:
		s.budget.refund(s.assignment)
	}
	if s.task == nil {
		return nil
	}
	return s.commit("record task " + s.task.ID + " of")
}

// declare records the worker's statements. Of work that was not merged, only its notes are taken.
func (s *shift) declare(ctx context.Context, statements []ledger.Payload, merged bool) (refusals []string, err error) {
	for _, statement := range statements {
		if _, isNote := statement.(*ledger.Noted); !isNote && !merged {
			continue
		}
		err := s.exclusively(func(w *item.Workspace) error {
			it, err := w.Load(s.Dir, item.Options{})
			if err != nil {
				return err
			}
			refused, err := s.Engine.Declare(ctx, it.Snapshot.Digests, statement)
			if refused != "" {
				refusals = append(refusals, refused)
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return refusals, nil
}

// weigh asks the gates whether a phase's work, now merged, has cleared what it was given.
func (s *shift) weigh(now *gate.Snapshot, j *judgement, didNothing bool, remarks []string) {
	if didNothing {
		j.Verdict, j.Reason = ledger.Rejected, idle
		return
	}
	next := decide(now, nil)
	switch {
	case next.action == doPhase && (next.work.key == s.key || now.Route.Before(next.work.phase, s.phase)):
		for _, f := range next.work.findings {
			remarks = append(remarks, f.Message)
		}
		j.Verdict = ledger.Partial
	case next.action == verify && s.phase == phase.Verification:
		remarks = append(remarks, "the next verification decides")
	}
	j.Reason = strings.Join(remarks, "; ")
}

// test runs the task's test, as `task done` does, on the commit that the worktree has checked out.
func (s *shift) test(ctx context.Context, commit string) (*testrun.TaskRun, error) {
	tree, err := s.it.Repo.TreeAt(commit)
	if err != nil {
		return nil, err
	}
	scope := s.it.Scope()
	return s.tester.Afresh().Task(ctx, *s.task, tree.Digest(scope.Code), func(ctx context.Context, act func() error) ([]string, error) {
		if err := act(); err != nil {
			return nil, err
		}
		changed, err := s.worktree.Changes(ctx, commit)
		return slices.DeleteFunc(changed, scope.Artifact), err
	})
}

// judgeIdle judges a task whose worker changed nothing. Another task may have done the work, so the
// task is done if its test passes on the branch and not on the base. A test that passes on both
// shows nothing.
func (s *shift) judgeIdle(ctx context.Context, tip string) (judgement, error) {
	testAt := func(commit string) (*testrun.TaskRun, error) {
		if err := s.worktree.Reset(ctx, commit); err != nil {
			return nil, err
		}
		return s.test(ctx, commit)
	}
	if len(s.task.Tests) == 0 {
		return verdict(ledger.Rejected, "%s, and the task has no test; if nothing had to change, run `specgate task done %s`", idle, gate.Quote(s.task.ID)), nil
	}
	here, err := testAt(tip)
	if err != nil {
		return judgement{}, err
	}
	j := verdict(ledger.Rejected, "%s, and %s", idle, here.Failure())
	if j.tested = here; here.Failure() != "" {
		return j, nil
	}
	base, err := testAt(s.it.Base.MergeBase)
	if err != nil {
		return judgement{}, err
	}
	if base.Event.Code == here.Event.Code || base.Failure() == "" {
		return verdict(ledger.Rejected, "%s, and its test passes on the base too; if nothing had to change, run `specgate task done %s`", idle, gate.Quote(s.task.ID)), nil
	}
	j.Verdict, j.Reason = ledger.Accepted, "the worker changed nothing, but the test passes on the branch and not on the base"
	return j, nil
}
