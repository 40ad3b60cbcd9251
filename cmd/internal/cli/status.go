package cli

import (
	"github.com/spf13/cobra"

	"github.com/specgate/specgate/workflow"
)

func (a *app) statusCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "status",
		Short:   "Show where an item stands, with all that is unmet",
		Example: "  specgate status\n  specgate status --item issue-42 --json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			status, err := a.engine().Status(cmd.Context(), workflow.ItemRequest{Item: a.item})
			return present(a, status, err, a.printStatus)
		},
	}
}

func (a *app) printStatus(s *workflow.Status) {
	a.printHeading(s)
	a.out.Printf("Log: %s", s.Log)
	printFindings(a.out, s.Findings, fullList)
	a.printStep(s.Next)
}
