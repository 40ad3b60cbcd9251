package gate

import (
	"fmt"

	"github.com/specgate/specgate/workflow/internal/phase"
)

func selectionRules() []Rule {
	return []Rule{{
		Name:   "tier-unselected",
		Doc:    "An item has a risk tier, with a reason.",
		Phases: []phase.Name{phase.Selection},
		Check: func(p *Pass) {
			if len(p.State.Selections) == 0 {
				p.Report(Finding{
					Message: "no risk tier is selected",
					Command: fmt.Sprintf(`specgate select --tier %d --reason "<why this tier>"`, p.Policy.Risk.Default),
					Pending: true,
				})
			}
		},
	}}
}
