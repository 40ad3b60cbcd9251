package cli

import (
	"github.com/spf13/cobra"

	"github.com/specgate/specgate/workflow"
)

func (a *app) advanceCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "advance",
		Short: "Go through every gate that holds, and commit the item's files",
		Long: `Leave the current phase if its gate and every earlier gate hold, go on through each further
gate that holds, and commit the item's files. It exits 0 if the item moved.`,
		Example: "  specgate advance",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.move(a.engine().Advance(cmd.Context(), workflow.ItemRequest{Item: a.item}))
		},
	}
}

func (a *app) reopenCommand() *cobra.Command {
	var reason string
	cmd := &cobra.Command{
		Use:     "reopen PHASE --reason REASON",
		Short:   "Go back to a phase, from complete too until the merge",
		Example: `  specgate reopen design --reason "the cache needs an eviction rule"`,
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.move(a.engine().Reopen(cmd.Context(), workflow.ReopenRequest{Item: a.item, Phase: args[0], Reason: reason}))
		},
	}
	cmd.Flags().StringVar(&reason, "reason", "", "why it goes back")
	return cmd
}

func (a *app) abandonCommand() *cobra.Command {
	var reason string
	cmd := &cobra.Command{
		Use:     "abandon --reason REASON",
		Short:   "End an item unfinished",
		Example: `  specgate abandon --reason "fixed upstream"`,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.result(a.engine().Abandon(cmd.Context(), workflow.AbandonRequest{Item: a.item, Reason: reason}))
		},
	}
	cmd.Flags().StringVar(&reason, "reason", "", "why it is given up")
	return cmd
}
