package gate_test

import (
	"testing"

	gt "github.com/specgate/specgate/workflow/internal/gate/gatetest"
	"github.com/specgate/specgate/workflow/internal/ledger"
)

func TestNumberKnowsRepeatsAndEscalates(t *testing.T) {
	type edits = []gt.Edit
	f1, twoRounds := raised("critic", "major", "mean.go"), gt.Policy("reviews: {maxRounds: 2}")
	for name, c := range map[string]struct {
		earlier        edits
		path, summary  string
		id, escalation string
	}{
		"the first":          {nil, "mean.go", "it overflows", "F1", ""},
		"the same words":     {edits{f1}, "./mean.go", "It overflows!", "F1", ""},
		"another file":       {edits{f1}, "sum.go", "it overflows", "F2", ""},
		"other words":        {edits{f1}, "mean.go", "it underflows", "F2", ""},
		"one of the design":  {edits{raised("design", "major", "mean.go")}, "mean.go", "it overflows", "F2", ""},
		"back after its fix": {edits{f1, closed(ledger.Fix)}, "mean.go", "it overflows", "F1", "F1 came back after its fix"},
		"back after wontfix": {edits{twoRounds, f1, closed(ledger.Wontfix)}, "mean.go", "it overflows", "F1", ""},
		"maxRounds in a row": {edits{twoRounds, f1}, "sum.go", "it is slow", "F2",
			"2 critic rounds in a row had new blocking findings"},
		"a clean one before": {edits{twoRounds, f1, converged("critic")}, "sum.go", "it is slow", "F2", ""},
		"a human cleared it": {edits{twoRounds, f1, waived(ledger.OfEscalation)}, "sum.go", "it is slow", "F2", ""},
	} {
		findings := []ledger.Raised{{Severity: "major", Path: c.path, Line: 9, Summary: c.summary}}
		round := gt.Round(ledger.CriticReview, ledger.Report{Critic: "rex", Findings: findings})
		gt.Build(t, c.earlier...).Number(&round)
		if findings[0].ID != c.id || round.Escalation != c.escalation {
			t.Errorf("%s: got %s and %q, want %s and %q", name, findings[0].ID, round.Escalation, c.id, c.escalation)
		}
	}
}
