package cli

import (
	"github.com/spf13/cobra"

	"github.com/specgate/specgate/workflow"
)

func (a *app) capabilityCommand() *cobra.Command {
	return parent("capability", "Account for the docs that say what the product does", a.capabilityNoneCommand())
}

func (a *app) capabilityNoneCommand() *cobra.Command {
	var reason string
	cmd := &cobra.Command{
		Use:     "none --reason REASON",
		Short:   "Say why no capability changed",
		Example: `  specgate capability none --reason "a refactoring: behaviour is the same"`,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.result(a.engine().CapabilityNone(cmd.Context(), workflow.CapabilityNoneRequest{Item: a.item, Reason: reason}))
		},
	}
	cmd.Flags().StringVar(&reason, "reason", "", "why no capability changed")
	return cmd
}
