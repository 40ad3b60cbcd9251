package cli

import (
	"github.com/spf13/cobra"

	"github.com/specgate/specgate/cmd/internal/mcp"
	"github.com/specgate/specgate/workflow"
)

func (a *app) mcpCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "mcp",
		Short: "Serve the engine to an agent over MCP, on standard input and output",
		Long: `Serve the engine's operations as MCP tools, and an item's documents as resources, on standard
input and output. Nothing that needs a human is a tool. ` + "`install`" + ` registers the server.`,
		Example: "  specgate mcp\n  specgate -C ~/src/billing mcp",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			server := mcp.Server{Dir: a.dir, Item: a.item, DescribeStatus: describeStatus, DescribeResult: describeResult, DescribeError: describeError}
			if err := server.Serve(cmd.Context(), a.In, a.Out); err != nil && cmd.Context().Err() == nil {
				// Standard output is the protocol's, even with --json.
				a.log.Printf("specgate mcp: %s", err.Error())
				a.code = workflow.CodeEnvironment
			}
			return nil
		},
	}
}
