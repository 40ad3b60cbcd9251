package cli

import (
	"github.com/spf13/cobra"

	"github.com/specgate/specgate/workflow"
)

func (a *app) taskCommand() *cobra.Command {
	return parent("task", "List tasks, and finish them by running their tests",
		a.taskListCommand(), a.taskRedCommand(), a.taskDoneCommand(), a.taskDropCommand())
}

func (a *app) taskRedCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "red [ID]",
		Short:   "Run a task's test before the work, and record that it fails",
		Example: "  specgate task red 1",
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.result(a.engine().TaskRed(cmd.Context(), workflow.TaskRequest{Item: a.item, Task: first(args)}))
		},
	}
}

func (a *app) taskDoneCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "done [ID]",
		Short:   "Run a task's test and, if it passes, mark the task done",
		Example: "  specgate task done 1\n  specgate task done      # the first task that is ready",
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.result(a.engine().TaskDone(cmd.Context(), workflow.TaskRequest{Item: a.item, Task: first(args)}))
		},
	}
}

func (a *app) taskDropCommand() *cobra.Command {
	var reason string
	return withText(&cobra.Command{
		Use:     "drop ID --reason REASON",
		Short:   "Give a task up; the log says so",
		Example: `  specgate task drop 3 --reason "task 2 made it needless"`,
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.result(a.engine().TaskDrop(cmd.Context(), workflow.TaskDropRequest{Item: a.item, Task: args[0], Reason: reason}))
		},
	}, &reason, "reason", "why it is not done")
}
