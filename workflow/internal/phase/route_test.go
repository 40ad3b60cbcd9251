package phase

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/specgate/specgate/workflow/internal/config"
)

func open() error { return nil }

func walk(r Route) string {
	names := []string{string(r.Plan[0].Name)}
	for m := NewMachine(r, r.Plan[0].Name, open, func(_, to Name) { names = append(names, string(to)) }); m.Can(Advance); {
		_ = m.Fire(Advance)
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
	can := func(at Name, event Event) bool { return NewMachine(r, at, open, nil).Can(event) }
	got := r.Plan.Names(func(p Phase) bool { return can(TestPlanning, Reopen(p.Name)) })
	if want := []string{"phase-selection", "requirements-definition", "test-planning"}; !slices.Equal(got, want) {
		t.Errorf("from test-planning: %v, want %v", got, want)
	}
	if !can(Complete, Reopen(Review)) || can(Complete, Reopen(Complete)) || can(Abandoned, Reopen(Review)) {
		t.Error("a complete item reopens at an earlier phase, and an abandoned one never")
	}
	if !can(Review, Abandon) || can(Complete, Abandon) || can(Abandoned, Abandon) {
		t.Error("only an item that has not ended can be abandoned")
	}
}

func TestTheGuardCancelsAnEvent(t *testing.T) {
	shut := errors.New("shut")
	for event, want := range map[Event]string{
		Advance:                "verification needs-review",
		Abandon:                "verification abandoned",
		Reopen(Implementation): "verification implementation",
		Reopen(Verification):   "verification verification",
	} {
		verdict, moves := shut, ""
		m := NewMachine(Route{Plan: NewPlan(Chore, false, nil)}, Verification, func() error { return verdict },
			func(from, to Name) { moves += string(from + " " + to) })
		if err := m.Fire(event); !errors.Is(err, shut) || moves != "" {
			t.Errorf("%s at a shut gate: %v, and moved %q", event, err, moves)
		}
		verdict = nil
		if err := m.Fire(event); err != nil || moves != want {
			t.Errorf("%s at an open gate: %v, and moved %q, want %q", event, err, moves, want)
		}
	}
}
