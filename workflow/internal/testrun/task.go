package testrun

import (
	"context"
	"fmt"
	"slices"

	"github.com/specgate/specgate/workflow/internal/gate"
	"github.com/specgate/specgate/workflow/internal/item"
	"github.com/specgate/specgate/workflow/internal/ledger"
)

// Watch runs act, and returns the files outside the artifacts that it changed.
type Watch func(ctx context.Context, act func() error) (changed []string, err error)

// TaskRun is a run of a task's test that is not recorded yet.
type TaskRun struct {
	Event ledger.TaskTested
	Ran   []Execution

	about string
}

// Task runs a task's test on the code with that digest. A task with no test is done on its author's word.
func (t *Tester) Task(ctx context.Context, task gate.TaskState, code string, watch Watch) (r *TaskRun, err error) {
	r = &TaskRun{Event: ledger.TaskTested{Task: task.ID, Code: code, Untested: t.Workspace.Redactor().String(task.Untested)}}
	if len(task.Tests) == 0 {
		return r, nil
	}
	r.Event.Changed, err = watch(ctx, func() (err error) {
		r.Ran, err = t.RunAll(ctx, t.Rows(task.Tests))
		return err
	})
	r.about = t.About(code)
	return r, err
}

// Failure says why the run does not finish the task, or "" if it does.
func (r *TaskRun) Failure() string {
	if i := slices.IndexFunc(r.Ran, func(x Execution) bool { return !x.Run.OK() }); i >= 0 {
		return "its test " + gate.Failure(r.Ran[i].Run)
	}
	if len(r.Event.Changed) > 0 {
		return "its test changed " + gate.List(r.Event.Changed)
	}
	return ""
}

// Record adds the event and its evidence. With a baseline, the event is a red.
func (r *TaskRun) Record(tx *item.Tx, baseline *ledger.Baseline) {
	kind := "done"
	if r.Event.Baseline = baseline; baseline != nil {
		kind = "red"
	}
	if len(r.Ran) > 0 {
		transcript := tx.Transcript(kind, fmt.Sprintf("Task %s, run for %s", r.Event.Task, kind), r.about)
		for _, x := range r.Ran {
			r.Event.Runs = append(r.Event.Runs, x.Transcribe(transcript))
		}
		r.Event.Evidence = tx.Attach(transcript)
	}
	tx.Record(r.Event)
}
