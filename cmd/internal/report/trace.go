package report

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	g "maragu.dev/gomponents"

	"github.com/specgate/specgate/workflow"
)

// requirements has the abuse cases as one more.
func (v *view) requirements() []workflow.TracedRequirement {
	if len(v.Trace.AbuseCases) == 0 {
		return v.Trace.Requirements
	}
	return append(slices.Clip(v.Trace.Requirements), workflow.TracedRequirement{Title: "Abuse cases", Criteria: v.Trace.AbuseCases})
}

func (v *view) trace() g.Node {
	var groups []g.Node
	seen := map[string]bool{}
	criteria := func(r workflow.TracedRequirement, owed bool) g.Node {
		return el("ul", g.Map(r.Criteria, func(c workflow.TracedCriterion) g.Node {
			again := seen[c.ID]
			seen[c.ID] = true
			return el("li", g.If(!again, attr("id", v.part("criterion", c.ID))), v.criterion(c, owed))
		}))
	}
	for _, r := range v.requirements() {
		// One of Spec Kit's is its own criterion.
		if len(r.Criteria) != 1 || r.Criteria[0].ID != r.ID {
			bare := len(r.Criteria) == 0 && r.Change != "removed" && r.Change != "renamed"
			groups = append(groups, el("h3", say("code", r.ID), quote("span", r.Title), badge(r.Change), g.If(bare, badge("no-criteria"))))
		}
		groups = append(groups, criteria(r, v.Managed))
	}
	if len(v.Trace.NonFunctional) > 0 {
		groups = append(groups, el("h3", say("span", "Non-functional: no test has to cover these")), criteria(workflow.TracedRequirement{Criteria: v.Trace.NonFunctional}, false))
	}
	return g.Group{g.Group(groups), say("p.aside", listed("Tasks that cover no criterion:", v.Trace.Untraced))}
}

var grounds = map[string]string{
	"base":   "Its test fails without the change, and passes with it.",
	"mutant": "Its test fails with a fault planted in the new code, and passes without.",
	"red":    "Its test failed before the work, which the base could not confirm, and passes now.",
}

// criterionOf is empty if the spec has none by that id.
func (v *view) criterionOf(id string) workflow.TracedCriterion {
	for _, r := range v.requirements() {
		if i := slices.IndexFunc(r.Criteria, func(c workflow.TracedCriterion) bool { return c.ID == id }); i >= 0 {
			return r.Criteria[i]
		}
	}
	return workflow.TracedCriterion{}
}

// criterion leads to its test, to the runs, and to the lines that it guards. owed is set if it has to be verified.
func (v *view) criterion(c workflow.TracedCriterion, owed bool) g.Node {
	step := func(name, hole string, links ...g.Node) g.Node {
		links = slices.DeleteFunc(links, func(n g.Node) bool { return n == nil })
		if slices.Contains(c.Holes, hole) && (len(links) == 0 || hole != "no-evidence") {
			links = []g.Node{say("i", "none")}
		}
		return g.If(len(links) > 0, el("div."+strings.ToLower(name), say("dt", name), el("dd", links...)))
	}
	guards := v.linesOf(c.ID, "caught")
	if len(guards) == 0 && c.Standing == "proved" && len(v.Diff) > 0 {
		guards = g.Group{link("a", v.id+".change", text("the change as a whole"))}
	}
	if owed && c.Standing == "" {
		c.Standing = "not-verified"
	}
	return g.Group{
		say("code", c.ID), el("p", prose(c.Text), g.If(c.Standing == "proved", say("small", grounds[c.Proof]))), v.standing(c.Standing),
		el("dl.chain", g.If(v.Managed && len(c.Evidence) > 0, attr("data-rows", "")),
			step("Task", "no-task", say("span", strings.Join(c.Tasks, ", "))), step("Test", "no-test", v.testsOf(c)...),
			step("Evidence", "no-evidence", g.Map(c.Evidence, v.evidence)...), step("Guards", "", guards...)),
	}
}

// testsOf leads to where a criterion's tests are written. If the change does not have that, it gives their commands.
func (v *view) testsOf(c workflow.TracedCriterion) g.Group {
	if lines := v.linesOf(c.ID, "test"); len(lines) > 0 {
		return lines
	}
	var commands []string
	for _, place := range c.Evidence {
		if i, ok := v.outputs[place]; ok && v.Outputs[i].Command != "" && v.Outputs[i].Purpose == "" {
			commands = append(commands, v.Outputs[i].Command)
		}
	}
	switch {
	case len(commands) > 0:
		return g.Map(slices.Compact(commands), func(command string) g.Node { return say("code", command) })
	case slices.Equal(c.Tests, []string{c.ID}):
		return g.Group{say("span", "its own command")}
	}
	return g.Group{say("span", strings.Join(c.Tests, ", "))}
}

// linesOf links to each line that has a note of some kind about a criterion.
func (v *view) linesOf(criterion, kind string) (links g.Group) {
	linked := map[string]bool{}
	var notes []workflow.LineNote
	for _, n := range v.LineNotes {
		if n.Kind == kind && slices.Contains(n.Criteria, criterion) {
			notes = append(notes, n)
		}
	}
	slices.SortStableFunc(notes, func(a, b workflow.LineNote) int { return cmp.Or(cmp.Compare(a.Path, b.Path), a.Line-b.Line) })
	for _, n := range notes {
		if id := v.noteID(n); !linked[id] {
			where := path.Base(n.Path)
			if n.Line > 0 {
				where = fmt.Sprintf("%s:%d", where, n.Line)
			}
			links, linked[id] = append(links, link("a", id, text(cmp.Or(n.Name, where)))), true
		}
	}
	return links
}

func (v *view) evidence(place string) g.Node {
	i, ok := v.outputAt(place)
	if !ok {
		return say("code", path.Base(place))
	}
	switch o := v.Outputs[i]; {
	case o.Damage != "":
		return link("a.bad", v.outputID(i), text(o.Title+": damaged"))
	case o.Claimed && o.Outcome != "":
		return link("a", v.outputID(i), text(path.Base(place)+": "+spaced(o.Outcome)))
	case o.Place != place || o.Claimed:
		return link("a", v.outputID(i), text(path.Base(place)))
	case o.Outcome != "":
		return link("a", v.outputID(i), text(o.Title+": "+spaced(outcomeOf(o))))
	default:
		return link("a", v.outputID(i), text(o.Title))
	}
}
