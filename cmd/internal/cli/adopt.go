package cli

import (
	"github.com/spf13/cobra"

	"github.com/specgate/specgate/workflow"
)

func (a *app) adoptCommand() *cobra.Command {
	var req workflow.AdoptRequest
	cmd := &cobra.Command{
		Use:   "adopt PATH",
		Short: "Bring a spec folder of any layout under the engine, where it lies",
		Long: `Bring a spec folder of any layout under the engine. It stays where it is, keeps its text, and
enters at the first phase whose gate is unmet. Tasks that were ticked stay labelled as claimed.`,
		Example: "  specgate adopt openspec/changes/add-search\n  specgate adopt specs/004-saved-searches --no-branch",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			req.Path = args[0]
			result, err := a.engine().Adopt(cmd.Context(), req)
			return a.resultWith(result, err, func(s *workflow.Status) { a.printNext(s, shortList) })
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&req.ID, "id", "", "the item's `ID` (default: the folder's name)")
	flags.StringVar(&req.Title, "title", "", "what the item is for (default: the title in its documents)")
	flags.StringVar(&req.Kind, "kind", "", "feature or bugfix (default: bugfix if it has a bugfix.md)")
	flags.StringVar(&req.Base, "base", "", "the `REF` that the change is measured from (default: the base branch)")
	flags.BoolVar(&req.NoBranch, "no-branch", false, "stay on the current branch")
	return cmd
}
