package workflow

import (
	"context"

	"github.com/specgate/specgate/specdocs"
	"github.com/specgate/specgate/workflow/internal/item"
)

// TaskList is an item's tasks, in the order of its documents.
type TaskList struct {
	Item  string `json:"item"`
	Tasks []Task `json:"tasks"`
}

// Task is a task as the engine has seen it: its Status comes from the ledger, not from its box.
type Task struct {
	specdocs.Task
	// Ready is set for an open task that waits for no other.
	Ready bool `json:"ready"`
	// Claimed is set when the task is done only on the word of its box.
	Claimed bool `json:"claimed,omitempty"`
}

// Tasks lists an item's tasks, with their waves and what is ready now.
func (e *Engine) Tasks(_ context.Context, req ItemRequest) (*TaskList, error) {
	return view(e, req.Item, item.Options{DocumentsOnly: true}, func(it *item.Item) (*TaskList, error) {
		return &TaskList{Item: it.State.Item.ID, Tasks: observedTasks(it)}, nil
	})
}

func observedTasks(it *item.Item) []Task {
	tasks := []Task{}
	for _, t := range it.Tasks() {
		task := Task{Task: t.Task, Ready: t.Ready(), Claimed: t.Claimed}
		task.Status = t.Observed
		tasks = append(tasks, task)
	}
	return tasks
}
