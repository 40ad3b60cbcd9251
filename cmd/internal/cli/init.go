package cli

import (
	"github.com/spf13/cobra"

	"github.com/specgate/specgate/workflow"
)

func (a *app) initCommand() *cobra.Command {
	var req workflow.InitRequest
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Write and commit a config, with the test command that it finds",
		Long: `Write and commit .specgate/config.yaml, with the test command that it finds for Go, Node,
Python, Rust or make, and mark the ledger and evidence as generated. Run it on the base
branch: the policy in force is the base's.`,
		Example: "  specgate init\n  specgate init --solo --ci github",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.setup(a.engine().Init(cmd.Context(), req))
		},
	}
	cmd.Flags().BoolVar(&req.Solo, "solo", false, "you work alone: let CI accept your terminal approvals")
	cmd.Flags().StringVar(&req.CI, "ci", "", "also write a workflow that checks pull requests; `SERVICE` is github")
	return cmd
}
