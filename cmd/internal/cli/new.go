package cli

import (
	"github.com/spf13/cobra"

	"github.com/specgate/specgate/workflow"
)

func (a *app) newCommand() *cobra.Command {
	var req workflow.NewRequest
	cmd := &cobra.Command{
		Use:   "new ID --title TITLE",
		Short: "Start a work item on a branch of its own",
		Example: `  specgate new issue-42 --title "Export invoices as CSV"
  specgate new last-page --kind bugfix --title "The last page is dropped"
  specgate new bump-deps --kind chore --title "Update the dependencies"`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			req.ID = args[0]
			return a.move(a.engine().New(cmd.Context(), req))
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&req.Title, "title", "", "what the item is for, in a few words")
	flags.StringVar(&req.Kind, "kind", "feature", "feature, bugfix or chore")
	flags.StringVar(&req.Tasks, "tasks", "list", "list for tasks.md, or files for one file a task")
	flags.StringVar(&req.Ticket, "ticket", "", "the `URL` of its ticket")
	flags.StringVar(&req.Base, "base", "", "the `REF` that the change is measured from (default: the base branch)")
	flags.BoolVar(&req.NoBranch, "no-branch", false, "stay on the current branch")
	return cmd
}
