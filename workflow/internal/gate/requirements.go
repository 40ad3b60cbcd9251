package gate

import (
	"github.com/specgate/specgate/specdocs"
	"github.com/specgate/specgate/workflow/internal/phase"
)

func requirementRules() []Rule {
	gate := []phase.Name{phase.Requirements}
	return []Rule{
		{Name: "no-criteria", Doc: "There is at least one requirement, and each has numbered criteria.", Phases: gate, Check: checkCriteriaExist},
		{Name: "criterion-empty", Doc: "Each criterion and abuse case has words of the author's own.", Phases: gate, Check: checkCriteriaFilled},
	}
}

func checkCriteriaExist(p *Pass) {
	doc := p.Document(p.Phase)
	if doc != nil && len(p.Spec.Requirements) == 0 {
		p.Report(Finding{
			Position: specdocs.Position{Path: doc.Path},
			Message:  "there is no requirement",
			Hint:     "add `### Requirement 1 — <title>`, with a numbered list of criteria under it",
		})
	}
	for _, r := range p.Spec.Requirements {
		if len(r.Criteria) == 0 && r.Change != "removed" && r.Change != "renamed" {
			hint := "add a numbered list under it: `1. WHEN <event> THEN <what must happen>`"
			if r.Change != "" {
				hint = "add `#### Scenario: <name>` under it, with its WHEN and THEN steps"
			}
			p.Report(Finding{Position: r.Position, Message: r.ID + " has no criteria", Hint: hint})
		}
	}
}

func checkCriteriaFilled(p *Pass) {
	for _, c := range p.Spec.Criteria() {
		if !p.filled(c.Path, c.Text) {
			p.Report(Finding{Position: c.Position, Message: c.ID + " is not filled in", Hint: "say what must happen and when, outside the comment"})
		}
	}
}
