package cli

import (
	"github.com/spf13/cobra"

	"github.com/specgate/specgate/workflow"
)

func (a *app) taskListCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "list",
		Short:   "List the tasks, with their waves and what is ready now",
		Example: "  specgate task list",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			list, err := a.engine().Tasks(cmd.Context(), workflow.ItemRequest{Item: a.item})
			return present(a, list, err, func(list *workflow.TaskList) {
				for _, task := range list.Tasks {
					status := string(task.Status)
					if task.Ready {
						status = "ready"
					}
					a.out.Printf("wave %d  %-11s %s  %s", task.Wave, status, task.ID, task.Title)
				}
			})
		},
	}
}
