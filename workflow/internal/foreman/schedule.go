package foreman

import (
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/specgate/specgate/workflow/internal/gate"
	"github.com/specgate/specgate/workflow/internal/refusal"
)

// schedule starts each task as soon as it is ready and there is room for it. A task that stops holds
// up only those that depend on it. After a fault nothing more starts, and what is running may finish.
func (r *run) schedule(ctx context.Context) error {
	type ending struct {
		task string
		err  error
	}
	endings := make(chan ending)
	var running []gate.TaskState
	var reason error
	stopped := map[string]bool{}
	for started := false; ; started = true {
		if reason == nil || errors.Is(reason, ErrStopped) {
			tasks, err := r.openTasks(ctx, stopped)
			reason = gravest(reason, err)
			for _, task := range startable(tasks, running, r.Jobs) {
				running = append(running, task)
				go func() { endings <- ending{task.ID, r.attempt(ctx, taskAssignment(task))} }()
			}
		}
		if len(running) == 0 {
			if !started && reason == nil {
				return stop(refusal.Unmet, "", "no open task is ready to start")
			}
			return reason
		}
		ended := <-endings
		running = slices.DeleteFunc(running, func(t gate.TaskState) bool { return t.ID == ended.task })
		stopped[ended.task], reason = ended.err != nil, gravest(reason, ended.err)
	}
}

func (r *run) openTasks(ctx context.Context, stopped map[string]bool) ([]gate.TaskState, error) {
	it, err := r.load()
	if err != nil {
		return nil, err
	}
	defer it.Workspace.Close()
	// The spec may have been edited meanwhile, and an earlier gate then comes first.
	if decide(it.Snapshot, nil).action != doTasks {
		return nil, nil
	}
	return slices.DeleteFunc(slices.Clone(it.Snapshot.Tasks()), func(t gate.TaskState) bool { return stopped[t.ID] }), ctx.Err()
}

// startable picks, in the order of the documents, the tasks that may start beside those that are running.
func startable(tasks, running []gate.TaskState, jobs int) []gate.TaskState {
	busy := slices.Clone(running)
	for _, task := range tasks {
		switch {
		case !task.Ready() || !task.Testable() || slices.ContainsFunc(busy, func(t gate.TaskState) bool { return t.ID == task.ID }):
		case len(busy) >= jobs, len(busy) > 0 && (task.Sequential || busy[0].Sequential):
			return busy[len(running):] // later tasks do not overtake one that waits to be alone
		case !slices.ContainsFunc(busy, func(t gate.TaskState) bool { return overlap(t.Files, task.Files) }):
			busy = append(busy, task)
		}
	}
	return busy[len(running):]
}

// overlap reports whether two lists of files, folders and patterns may name the same file.
func overlap(ours, theirs []string) bool {
	covers := func(pattern, file string) bool {
		pattern, file = path.Clean(pattern), path.Clean(file)
		matches, _ := doublestar.Match(pattern, file) // what is no pattern is a name
		return matches || pattern == "." || strings.HasPrefix(file+"/", pattern+"/")
	}
	return slices.ContainsFunc(ours, func(a string) bool {
		return slices.ContainsFunc(theirs, func(b string) bool { return covers(a, b) || covers(b, a) })
	})
}
