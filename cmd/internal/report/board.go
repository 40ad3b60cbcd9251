package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
)

// laneNames are the headings that are more than a lane's name with its hyphens taken out.
var laneNames = map[string]string{
	"phase-selection": "selection", "requirements-definition": "requirements", "test-planning": "test plan", "tasks-breakdown": "tasks", "needs-review": "review",
	"no-tasks": "no tasks", "none-ticked": "no task ticked", "some-ticked": "some ticked", "all-ticked": "all ticked",
}

func laneName(lane string) string {
	name := []rune(cmp.Or(laneNames[lane], spaced(lane), "no phase"))
	return strings.ToUpper(string(name[0])) + string(name[1:])
}

func laneNote(lane string) string {
	switch {
	case lane == "refused":
		return "cannot be read or trusted"
	case lane == "no-tasks" || strings.HasSuffix(lane, "-ticked"):
		return "no phase is named"
	}
	return ""
}

// laneSelector makes a short lane a column beside its neighbours, and gives a long one the whole width.
func laneSelector(cards int) string {
	if cards <= 3 {
		return "section.lane"
	}
	return "section.lane.long"
}

func board(lanes []string, items []*view) g.Node {
	in := map[string][]*view{}
	for _, v := range items {
		in[v.Lane] = append(in[v.Lane], v)
	}
	var stops, sections []g.Node
	for i, lane := range lanes {
		id, size := fmt.Sprintf("lane-%d", i+1), say("b", strconv.Itoa(len(in[lane])))
		if len(in[lane]) == 0 {
			stops = append(stops, el("span.empty", size, text(laneName(lane))))
			continue
		}
		stops = append(stops, link("a"+tone(lane), id, size, text(laneName(lane))))
		// What was observed comes before what is only claimed.
		slices.SortStableFunc(in[lane], func(a, b *view) int { return strings.Compare(b.source(), a.source()) })
		sections = append(sections, el(laneSelector(len(in[lane])), attr("id", id),
			el("header", el("h2", text(laneName(lane)+" "), size), say("p", laneNote(lane))),
			el("ul.cards", g.Map(in[lane], (*view).card))))
	}
	return el("section", attr("id", "board"),
		el("header.heading", el("div", say("h1", "Work items"), el("p", attr("id", "shown"), attr("role", "status"), text(census(items)))), filter()),
		el("nav.pipeline", attr("aria-label", "Phases"), g.Group(stops)),
		el("div.lanes", sections...),
		g.If(len(items) == 0, say("p.nothing", "There is no spec folder here. Start one with specgate new.")),
		el("p.nothing", attr("id", "unmatched"), g.Attr("hidden"), text("No item matches the filter.")))
}

func census(items []*view) string {
	by := map[string]int{}
	for _, v := range items {
		by[v.source()]++
	}
	parts := []string{count(len(items), "item", "items")}
	for _, source := range []string{"observed", "claimed", "refused"} {
		if by[source] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", by[source], source))
		}
	}
	return joined(parts...)
}

func filter() g.Node {
	choice := func(value, label string) g.Node {
		return el("label", el("input", attr("type", "radio"), attr("name", "only"), attr("value", value), g.If(value == "", g.Attr("checked"))), say("span", label))
	}
	return el("div.filter.scripted", attr("role", "search"),
		el("input", attr("id", "filter"), attr("type", "search"), attr("placeholder", "Filter by title, folder, phase…"), attr("aria-label", "Filter the items"), attr("autocomplete", "off")),
		el("div.choices", attr("role", "radiogroup"), attr("aria-label", "Show only"),
			choice("", "All"), choice("observed", "Observed"), choice("claimed", "Claimed"), choice("problems", "Problems")))
}

func (v *view) card() g.Node {
	problems, _ := v.problems()
	kinds := v.source()
	if len(problems) > 0 {
		kinds += " problems"
	}
	flag := say("span.flag", count(len(problems), "problem", "problems"))
	switch {
	case v.damaged():
		flag = badge("damaged")
	case len(problems) > 0:
	case len(v.Awaited) > 0:
		flag = badge(awaiting)
	default:
		flag = nil
	}
	return el("li", attr("data-kinds", kinds), attr("data-words", joined(v.Dir, v.Lane, laneName(v.Lane), string(v.Layout), v.Kind, v.Branch)),
		link("a.card", v.id,
			el("span.top", say("code", v.Item), badge(v.source())),
			v.words("span.title", cmp.Or(v.Title, v.Item)),
			el("span.foot", v.progress(), say("span", v.figures()), flag)))
}

func (v *view) progress() g.Node {
	if v.Tasks == v.Dropped {
		return nil
	}
	return el("progress."+v.source(), attr("value", strconv.Itoa(v.Done)), attr("max", strconv.Itoa(v.Tasks-v.Dropped)), attr("aria-hidden", "true"))
}

func (v *view) figures() string {
	var tasks, proved string
	if v.Tasks > v.Dropped {
		tasks = fmt.Sprintf("%d/%d tasks", v.Done, v.Tasks-v.Dropped)
	}
	if counts, total := v.standings(); v.Managed && counts[""] < total {
		proved = fmt.Sprintf("%d/%d proved", counts["proved"], total)
	}
	return joined(tasks, proved)
}
