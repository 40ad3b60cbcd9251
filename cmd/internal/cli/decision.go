package cli

import (
	"github.com/spf13/cobra"

	"github.com/specgate/specgate/workflow"
)

func (a *app) decisionCommand() *cobra.Command {
	return parent("decision", "Keep numbered records of the choices that were made", a.decisionNewCommand(), a.decisionRenumberCommand())
}

func (a *app) decisionNewCommand() *cobra.Command {
	var title string
	return withText(&cobra.Command{
		Use:     "new TITLE",
		Short:   "Write a decision record with the next number that is free here and on the base",
		Example: `  specgate decision new "Delays are capped at one hour"`,
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if title != "" && len(args) > 0 {
				return usage("give it as an argument or with --title", "the title is given twice")
			}
			return a.result(a.engine().NewDecision(cmd.Context(), workflow.DecisionRequest{Item: a.item, Title: title + first(args)}))
		},
	}, &title, "title", "the title, in place of the argument")
}

func (a *app) decisionRenumberCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "renumber",
		Short: "Move this branch's decisions whose numbers the base has taken",
		Long: `Move each of this branch's decisions whose number the base has taken, with the references
to it that this branch added. Finish the rebase first; either side of the conflict may be kept.`,
		Example: "  specgate decision renumber",
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.result(a.engine().RenumberDecisions(cmd.Context(), workflow.ItemRequest{Item: a.item}))
		},
	}
}
