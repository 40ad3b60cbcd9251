package workflow

import (
	"context"

	"github.com/specgate/specgate/specdocs"
	"github.com/specgate/specgate/workflow/internal/item"
	"github.com/specgate/specgate/workflow/internal/specfolder"
)

// TaskList is an item's tasks, in the order of its documents.
type TaskList struct {
	Item  string `json:"item"`
	Tasks []Task `json:"tasks"`
	// Findings say what could not be read, and so may be missing here.
	Findings []Finding `json:"findings,omitempty"`
}

// Task is a task as the engine has seen it: its Status comes from the ledger, and from its box only
// where there is no ledger.
type Task struct {
	specdocs.Task
	// Ready is set for an open task that waits for no other.
	Ready bool `json:"ready"`
	// Claimed is set when the task is done only on the word of its box.
	Claimed bool `json:"claimed,omitempty"`
}

// Tasks lists an item's tasks, with their waves and what is ready now. Item may also name a
// folder that the engine does not manage.
func (e *Engine) Tasks(_ context.Context, req ItemRequest) (*TaskList, error) {
	return viewReadable(e, req.Item, item.Options{DocumentsOnly: true}, func(f specfolder.Folder) *TaskList {
		return &TaskList{Item: folderID(f), Tasks: shownTasks(f), Findings: unreadFindings(f)}
	})
}

func tasksOf(f specfolder.Folder) []Task {
	if f.Item != nil {
		return observedTasks(f.Item)
	}
	tasks := []Task{}
	for _, t := range f.Snapshot().Tasks() {
		open := t.Status != specdocs.Done && t.Status != specdocs.Dropped
		tasks = append(tasks, Task{Task: t.Task, Ready: open && len(t.Waiting) == 0, Claimed: t.Status == specdocs.Done})
	}
	return tasks
}

func shownTasks(f specfolder.Folder) []Task {
	tasks := tasksOf(f)
	for i := range tasks {
		tasks[i].Path = f.Shown(tasks[i].Path)
	}
	return tasks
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
