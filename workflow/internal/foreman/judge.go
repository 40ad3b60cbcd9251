package foreman

import (
	"context"
	"fmt"
	"strings"

	"github.com/specgate/specgate/workflow/internal/gate"
	"github.com/specgate/specgate/workflow/internal/item"
	"github.com/specgate/specgate/workflow/internal/ledger"
	"github.com/specgate/specgate/workflow/internal/phase"
	"github.com/specgate/specgate/workflow/internal/refusal"
)

const idle = "the worker changed nothing that counts"

// judgement is a verdict, with the runs of a task's test that it rests on.
type judgement struct {
	ledger.WorkerJudged
	trial *trial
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
	err = s.record(ctx, func(tx *item.Tx) {
		if j.trial != nil {
			j.trial.record(tx)
		}
		if s.task == nil && j.Verdict == ledger.Accepted {
			s.weigh(tx.Snapshot, &j, h.draft == "" && len(h.statements) == 0, refusals)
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
	return s.commit(ctx, "record task "+s.task.ID+" of")
}

// declare records the worker's statements. Of work that was not merged, only its notes are taken.
func (s *shift) declare(ctx context.Context, statements []ledger.Payload, merged bool) (refusals []string, err error) {
	for _, statement := range statements {
		if _, isNote := statement.(*ledger.Noted); !isNote && !merged {
			continue
		}
		err := s.exclusively(ctx, func(w *item.Workspace) error {
			it, err := w.Load(s.Dir, item.Options{})
			if err != nil {
				return err
			}
			refusal, err := s.Declare(ctx, it, statement)
			if refusal != "" {
				refusals = append(refusals, refusal)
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
