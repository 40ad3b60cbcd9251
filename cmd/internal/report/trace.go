package report

import (
	"path"
	"slices"

	g "maragu.dev/gomponents"

	"github.com/specgate/specgate/workflow"
)

// requirements has the abuse cases as one more.
func (v *view) requirements() []workflow.TracedRequirement {
	return append(slices.Clip(v.Trace.Requirements), workflow.TracedRequirement{Title: "Abuse cases", Criteria: v.Trace.AbuseCases})
}

func (v *view) trace() g.Node {
	var groups []g.Node
	for _, r := range v.requirements() {
		if len(r.Criteria) > 0 {
			groups = append(groups, el("h3", say("code", r.ID), quote("span", r.Title)), el("ul", g.Map(r.Criteria, v.criterion)))
		}
	}
	return g.Group{g.Group(groups), say("p.aside", listed("Tasks that cover no criterion:", v.Trace.Untraced))}
}

func (v *view) criterion(c workflow.TracedCriterion) g.Node {
	step := func(hole, words string) g.Node {
		if words == "" && slices.Contains(c.Holes, hole) {
			return say("i", spaced(hole))
		}
		return say("span", words)
	}
	evidence := step("no-evidence", "")
	if len(c.Evidence) > 0 {
		evidence = el("span", g.Map(c.Evidence, v.evidence))
	}
	return el("li", say("code", c.ID), quote("p", c.Text), badge(c.Standing),
		el("div.chain", step("no-task", listed("task", c.Tasks)), step("no-test", listed("tested by", c.Tests)), evidence))
}

func (v *view) evidence(place string) g.Node {
	i, ok := v.outputAt(place)
	if !ok {
		return say("code", path.Base(place))
	}
	switch o := v.Outputs[i]; {
	case o.Damage != "":
		return link("a.bad", v.outputID(i), text(o.Title+": damaged"))
	case o.Place != place || o.Claimed:
		return link("a", v.outputID(i), text(path.Base(place)))
	case o.Outcome != "":
		return link("a", v.outputID(i), text(o.Title+": "+spaced(o.Outcome)))
	default:
		return link("a", v.outputID(i), text(o.Title))
	}
}
