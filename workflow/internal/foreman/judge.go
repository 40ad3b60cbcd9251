package foreman

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/specgate/specgate/workflow/internal/gate"
	"github.com/specgate/specgate/workflow/internal/item"
	"github.com/specgate/specgate/workflow/internal/ledger"
	"github.com/specgate/specgate/workflow/internal/phase"
	"github.com/specgate/specgate/workflow/internal/repo"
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
	j, err := s.merge(ctx, h.draft)
	for errors.Is(err, repo.ErrHeadMoved) { // the user has committed meanwhile
		j, err = s.merge(ctx, h.draft)
	}
	if err != nil {
		return err
	}
	blockers, refusals, err := s.declare(ctx, h.statements, j.Verdict == ledger.Accepted)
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
		return &Stop{Message: fmt.Sprintf("the work on %s cannot be merged: %s", s.assignment, j.Reason), Human: true, Hint: "commit that or put it aside (the worker's work is kept)"}
	case j.Verdict != ledger.Accepted && blockers != "":
		return &Stop{Message: fmt.Sprintf("the worker on %s needs a human: %s", s.assignment, s.reason(blockers)), Human: true, Hint: "put the answer in the item's documents"}
	case j.Verdict == ledger.Conflicted:
		s.budget.refund(s.assignment)
	}
	if s.task == nil {
		return nil
	}
	return s.commit(ctx, "record task "+s.task.ID+" of")
}

// merge lays a draft on the branch's tip in the worktree, tests a task there, and only then moves the branch.
func (s *shift) merge(ctx context.Context, draft string) (judgement, error) {
	head, err := s.it.Repo.Head()
	if err != nil {
		return judgement{}, err
	}
	if head.Branch = s.Branch; draft == "" {
		if s.task == nil {
			return verdict(ledger.Accepted, ""), nil
		}
		return s.judgeIdle(ctx, head.Commit)
	}
	conflicts, err := s.bench.Merge(ctx, head.Commit, draft)
	if err != nil || len(conflicts) > 0 {
		return verdict(ledger.Conflicted, "%s changed on the branch meanwhile", gate.List(conflicts)), err
	}
	commit, err := s.bench.Commit(ctx, s.message())
	if refused, ok := errors.AsType[*repo.Error](err); ok {
		return verdict(ledger.Rejected, "%s", refused.Cause), nil
	} else if err != nil {
		return judgement{}, err
	}
	j := verdict(ledger.Accepted, "")
	if s.task != nil {
		if j.trial, err = s.try(ctx, commit); err != nil {
			return j, err
		}
		if failure := j.trial.failure(); failure != "" {
			j.Verdict, j.Reason = ledger.Rejected, failure
			return j, nil
		}
	}
	err = s.exclusively(ctx, func(w *item.Workspace) error {
		if err := s.stillWanted(w); err != nil {
			return err
		}
		return w.Repo.FastForward(head, commit)
	})
	if errors.Is(err, errDropped) {
		return verdict(ledger.Rejected, "%v", err), nil
	}
	if held, ok := errors.AsType[*repo.Error](err); ok && errors.Is(err, repo.ErrInTheWay) {
		return verdict(ledger.Held, "%s", held.Cause), nil
	}
	if commit != head.Commit {
		j.Commit = commit
	}
	return j, err
}

var errDropped = errors.New("the task was dropped meanwhile")

// stillWanted refuses work that the user has given up while the worker was at it.
func (s *shift) stillWanted(w *item.Workspace) error {
	l, _, err := item.ReadLedger(w.FS, s.Dir)
	switch {
	case err != nil:
		return err
	case s.task != nil && l.State.Tasks[s.task.ID] != nil && l.State.Tasks[s.task.ID].Dropped != "":
		return errDropped
	}
	return stillOpen(l.State)
}

func (s *shift) message() string {
	id, subject := s.it.State.Item.ID, ""
	switch {
	case s.task != nil:
		subject = fmt.Sprintf("%s (%s, task %s)", clip(s.task.Title), id, s.task.ID)
	case !s.code:
		subject = fmt.Sprintf("docs(spec): write %s of %s", s.phase, id)
	default:
		subject = fmt.Sprintf("%s (%s, %s)", clip(s.it.State.Item.Title), id, s.phase)
	}
	return fmt.Sprintf("%s\n\nWritten by %s in attempt %d of specgate run.\n", s.reason(subject), s.Policy.Worker.Harness, s.number)
}

func clip(title string) string {
	const most = 60
	if letters := []rune(title); len(letters) > most {
		return string(letters[:most]) + "…"
	}
	return title
}

// declare records the worker's statements. Of work that was not merged, only its notes are taken.
func (s *shift) declare(ctx context.Context, statements []ledger.Payload, merged bool) (blockers string, refusals []string, err error) {
	for _, statement := range statements {
		note, isNote := statement.(*ledger.Noted)
		if isNote && gate.Says(note.Blockers) {
			blockers = note.Blockers
		}
		if !isNote && !merged {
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
			return "", nil, err
		}
	}
	return blockers, refusals, nil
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
