package workflow

import (
	"context"
	"fmt"
	"slices"

	"github.com/specgate/specgate/specdocs"
	"github.com/specgate/specgate/workflow/internal/gate"
	"github.com/specgate/specgate/workflow/internal/item"
	"github.com/specgate/specgate/workflow/internal/ledger"
	"github.com/specgate/specgate/workflow/internal/runner"
)

// TaskRequest names a task. An empty Task means the first that is ready.
type TaskRequest struct {
	Item string
	Task string
}

// TaskRed runs a task's test before the work is done, and records that it fails.
func (e *Engine) TaskRed(ctx context.Context, req TaskRequest) (*Result, error) {
	return e.change(ctx, req.Item, item.Options{}, func(tx *item.Tx, result *Result) error {
		task, err := findTask(tx.Item, req.Task, "`task red`")
		if err != nil {
			return err
		}
		if task.Untested != "" {
			return refuse(CodeUsage, "run `specgate task done "+gate.Quote(task.ID)+"` once the work is done", "task %s has no test: %s", task.ID, task.Untested)
		}
		tested, err := e.testTask(ctx, tx, task, tx.Baseline(), result)
		if err != nil {
			return err
		}
		had := func(outcome runner.Outcome) bool {
			return slices.ContainsFunc(tested.Runs, func(r ledger.Run) bool { return r.Outcome == outcome })
		}
		switch {
		case len(tested.Changed) > 0:
			result.Code, result.Message = CodeUnmet, fmt.Sprintf("Task %s is not red: its test changed the working tree", task.ID)
		case had(runner.Fail):
			result.Message = fmt.Sprintf("Task %s is red", task.ID)
		case had(runner.BuildFailed):
			result.Message = fmt.Sprintf("The test of task %s did not compile, which proves nothing. For a real red, add a stub and run this again", task.ID)
		default:
			result.Code, result.Message = CodeUnmet, fmt.Sprintf("Task %s is not red: its test %s", task.ID, gate.Failure(tested.Runs[0]))
		}
		return nil
	})
}

// TaskDone runs a task's test and, if that passes, marks the task done in its document. It refuses
// while a dependency is open.
func (e *Engine) TaskDone(ctx context.Context, req TaskRequest) (*Result, error) {
	return e.change(ctx, req.Item, item.Options{}, func(tx *item.Tx, result *Result) error {
		task, err := findTask(tx.Item, req.Task, "`task done`")
		if err != nil {
			return err
		}
		if len(task.Waiting) > 0 {
			return refuse(CodeUnmet, "run `specgate task done "+gate.Quote(task.Waiting[0])+"` first", "task %s waits for task %s", task.ID, gate.List(task.Waiting))
		}
		result.Message = fmt.Sprintf("Task %s is done", task.ID)
		switch {
		case task.Group:
			return nil
		case task.Untested != "":
			tx.Record(ledger.TaskTested{Task: task.ID, Code: tx.Digests.Code, Untested: tx.Redactor().String(task.Untested)})
			result.Message += ", on your word: it has no test"
			return nil
		}
		tested, err := e.testTask(ctx, tx, task, nil, result)
		if err != nil || tested.OK() {
			return err
		}
		why := "changed the working tree"
		if i := slices.IndexFunc(tested.Runs, func(r ledger.Run) bool { return !r.OK() }); i >= 0 {
			why = gate.Failure(tested.Runs[i])
		}
		result.Code, result.Message = CodeUnmet, fmt.Sprintf("Task %s is not done: its test %s", task.ID, why)
		return nil
	})
}

func (e *Engine) testTask(ctx context.Context, tx *item.Tx, task gate.TaskState, baseline *ledger.Baseline, result *Result) (tested ledger.TaskTested, err error) {
	if !task.Testable() {
		return tested, unmet([]gate.Finding{gate.NoTest(task)}, "task %s cannot be tested", task.ID)
	}
	kind := "done"
	if baseline != nil {
		kind = "red"
	}
	tested = ledger.TaskTested{Task: task.ID, Code: tx.Digests.Code, Baseline: baseline}
	var runs []execution
	tested.Changed, err = tx.Unlocked(ctx, func() (err error) {
		runs, err = e.executeAll(ctx, tx.Item, rowJobs(tx.Item, task.Tests))
		return err
	})
	if err != nil {
		return tested, err
	}
	transcript := tx.Transcript(kind, fmt.Sprintf("Task %s, run for %s", task.ID, kind), takenOn(tested.Code))
	for _, x := range runs {
		run := x.transcribe(transcript)
		tested.Runs, result.Runs = append(tested.Runs, run), append(result.Runs, publicRun(tx.Item, run))
	}
	tested.Evidence = tx.Attach(transcript)
	tx.Record(tested)
	for _, file := range tested.Changed {
		f := gate.ChangedByRun(file, "specgate task "+kind+" "+gate.Quote(task.ID))
		f.Phase = tx.Phase()
		result.own = append(result.own, f)
	}
	return tested, nil
}

// TaskDropRequest gives a task up.
type TaskDropRequest struct {
	Item   string
	Task   string
	Reason string
}

// TaskDrop closes a task without doing it. The log says so, with the reason.
func (e *Engine) TaskDrop(ctx context.Context, req TaskDropRequest) (*Result, error) {
	if req.Task == "" {
		return nil, refuse(CodeUsage, "`specgate task list` shows the ids", "name the task to drop")
	}
	return e.change(ctx, req.Item, item.Options{}, func(tx *item.Tx, result *Result) error {
		task, err := findTask(tx.Item, req.Task, "`task drop`")
		if err != nil {
			return err
		}
		reason, err := required(tx.Workspace, "--reason", req.Reason)
		if err != nil {
			return err
		}
		if task.Observed == specdocs.Done {
			return refuse(CodeUnmet, "run `specgate next`", "task %s is already done", task.ID)
		}
		tx.Record(ledger.TaskDropped{Task: task.ID, Reason: reason})
		result.Message = fmt.Sprintf("Task %s is dropped", task.ID)
		return nil
	})
}

func findTask(it *item.Item, id, what string) (gate.TaskState, error) {
	if err := requireBuilding(it, what); err != nil {
		return gate.TaskState{}, err
	}
	named := it.Spec.Task(id)
	var ids []string
	for _, task := range it.Tasks() {
		if id == "" && task.Ready() || id != "" && named != nil && task.ID == named.ID {
			return task, nil
		}
		ids = append(ids, task.ID)
	}
	switch {
	case len(ids) == 0:
		return gate.TaskState{}, refuse(CodeUsage, "run `specgate next`", "%s has no tasks", it.State.Item.ID)
	case id == "":
		return gate.TaskState{}, refuse(CodeUsage, "name one, or run `specgate next`", "no task is open")
	}
	return gate.TaskState{}, refuse(CodeUsage, "the tasks are "+gate.List(ids), "there is no task %q", id)
}
