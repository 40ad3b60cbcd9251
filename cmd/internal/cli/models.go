package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/specgate/specgate/workflow"
)

func (a *app) modelsCommand() *cobra.Command {
	var req workflow.ModelsRequest
	check := &cobra.Command{
		Use:   "check",
		Short: "Ask each vendor whether it accepts the configured models",
		Long: `Make one small live call for each model and fallback in the config. The verdict is ok, refused
or unknown. An ok or a refusal stands for 24 hours, and a refused model is withheld for as long.`,
		Example: "  specgate models check\n  specgate models check --refresh",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			list, err := a.engine().CheckModels(cmd.Context(), req)
			if err == nil {
				a.code = list.Code
			}
			return present(a, list, err, a.printModels)
		},
	}
	check.Flags().BoolVar(&req.Refresh, "refresh", false, "ask again, whatever is cached")
	return parent("models", "Check the models that the config names", check)
}

func (a *app) printModels(list *workflow.ModelList) {
	if len(list.Models) == 0 {
		a.out.Printf("The config names no model, so nothing was checked.")
	}
	for _, m := range list.Models {
		name := m.Harness + "/" + m.Model
		if m.Effort != "" {
			name += " at " + m.Effort + " effort"
		}
		if m.Cached {
			name += " (cached)"
		}
		a.out.Printf("%s %s", a.paintStatus(m.Verdict), strings.TrimSuffix(name+": "+m.Reason, ": "))
	}
}
