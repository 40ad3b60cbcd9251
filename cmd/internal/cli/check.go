package cli

import (
	"github.com/spf13/cobra"

	"github.com/specgate/specgate/workflow"
)

func (a *app) checkCommand() *cobra.Command {
	var req workflow.CheckRequest
	cmd := &cobra.Command{
		Use:   "check",
		Short: "Check an item's gates, and its log and evidence against its ledger",
		Long: `Check an item's gates, and its log and evidence against its ledger. It fails on what is
wrong; work that is simply not done yet is listed, and does not fail it.`,
		Example: "  specgate check",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			req.Item = a.item
			return a.checked(a.engine().Check(cmd.Context(), req))
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&req.Base, "base", "", "check the branch as a pull request into `REF`, under that branch's policy")
	flags.BoolVar(&req.Rerun, "rerun", false, "with --base, run the tests again")
	return cmd
}

func (a *app) checked(r *workflow.CheckResult, err error) error {
	if err == nil {
		a.code = r.Code
	}
	return present(a, r, err, func(r *workflow.CheckResult) {
		printFindings(a.out, r.Findings, fullList)
		levels := map[workflow.Level]int{}
		for _, f := range r.Findings {
			levels[f.Level]++
		}
		a.out.Printf("%d checked: %d wrong, %d to do.", r.Checked, levels[workflow.LevelError], levels[workflow.LevelNote])
	})
}
