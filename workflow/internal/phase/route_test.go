package phase

import (
	"slices"
	"strings"
	"testing"

	"github.com/specgate/specgate/workflow/internal/config"
)

func walk(r Route) string {
	names := []string{string(r.Plan[0].Name)}
	for at, ok := r.Advance(r.Plan[0].Name); ok; at, ok = r.Advance(at) {
		names = append(names, string(at))
	}
	return strings.Join(names, " ")
}

func TestAdvance(t *testing.T) {
	custom := []config.Phase{{Name: "threats", After: "design", Document: "threats.md"}, {Name: "rollout", After: "design", Document: "rollout.md", OptIn: true}}
	const end = "implementation verification needs-review complete"
	for name, c := range map[string]struct {
		route Route
		want  string
	}{
		"feature": {Route{Plan: NewPlan(Feature, false, nil)}, "phase-selection requirements-definition design test-planning tasks-breakdown " + end},
		"chore":   {Route{Plan: NewPlan(Chore, false, custom)}, end},
		"one document": {
			Route{Plan: NewPlan(Bugfix, false, nil), Skipped: []Name{Design, TestPlanning, Tasks}},
			"phase-selection requirements-definition " + end,
		},
		"only documents can be skipped": {Route{Plan: NewPlan(Chore, false, nil), Skipped: []Name{Verification, Review}}, end},
		"opt-in and custom": {
			Route{Plan: NewPlan(Feature, false, custom), With: []Name{Brainstorming, "rollout"}, Skipped: []Name{Tasks}},
			"phase-selection brainstorming requirements-definition design threats rollout test-planning " + end,
		},
	} {
		if got := walk(c.route); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, c.want)
		}
	}
}

func TestReopenAndAbandon(t *testing.T) {
	r := Route{Plan: NewPlan(Feature, false, nil), Skipped: []Name{Design}}
	got := r.Plan.Names(func(p Phase) bool { return r.CanReopen(TestPlanning, p.Name) })
	if want := []string{"phase-selection", "requirements-definition", "test-planning"}; !slices.Equal(got, want) {
		t.Errorf("from test-planning: %v, want %v", got, want)
	}
	if !r.CanReopen(Complete, Review) || r.CanReopen(Complete, Complete) || r.CanReopen(Abandoned, Review) {
		t.Error("a complete item reopens at an earlier phase, and an abandoned one never")
	}
	if !r.CanAbandon(Review) || r.CanAbandon(Complete) || r.CanAbandon(Abandoned) {
		t.Error("only an item that has not ended can be abandoned")
	}
}
