package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"

	"github.com/specgate/specgate/workflow"
)

// part is a section of an item's page.
type part struct {
	name, title string
	size        int
	body        func() g.Node
}

func (v *view) article() g.Node {
	if v.refused() {
		return el("article.item", attr("id", v.id), v.heading(), v.notices())
	}
	_, criteria := v.standings()
	parts := []part{
		{"trace", "Trace", criteria, v.trace},
		{"tasks", "Tasks", len(v.TaskList), v.tasks},
		{"reviews", "Reviews", len(v.Rounds), v.reviews},
		{"output", "Output", len(v.Outputs), v.output},
		{"timeline", "Timeline", len(v.Timeline), v.timeline},
	}
	var tabs, main, side []g.Node
	var missing []string
	for _, p := range parts {
		if p.size == 0 {
			missing = append(missing, strings.ToLower(p.title))
			continue
		}
		id, title := v.id+"."+p.name, g.Group{text(p.title + " "), say("b", strconv.Itoa(p.size))}
		tabs = append(tabs, link("a", id, title))
		section := el("section.panel."+p.name, attr("id", id), el("header", el("h2", title), g.If(!v.Managed, badge("claimed"))), p.body())
		if p.name == "timeline" {
			side = append(side, section)
		} else {
			main = append(main, section)
		}
	}
	main = append(main, say("p.missing", listed("Nothing to show under:", missing)))
	return el("article.item", attr("id", v.id), v.heading(), v.stepper(), v.tiles(), v.notices(),
		g.If(len(tabs) > 1, el("nav.tabs", attr("aria-label", "Sections"), g.Group(tabs))),
		el("div.columns", el("div", main...), g.Group(side)))
}

func (v *view) heading() g.Node {
	facts := []g.Node{badge(v.source()), g.If(v.damaged(), badge("damaged")), g.If(len(v.Awaited) > 0, badge(awaiting))}
	if v.Managed && !v.refused() {
		facts = append(facts, say("span", joined(laneName(v.Lane), v.Kind, fmt.Sprintf("risk tier %d", v.Tier))))
	} else if !v.refused() {
		facts = append(facts, say("span", joined(cmp.Or(v.Phase, laneName(v.Lane)), string(v.Layout)+" layout")))
	}
	if v.Branch != "" {
		facts = append(facts, el("span", text("branch "), say("code", v.Branch)))
	}
	return el("header.heading", el("div",
		el("p.crumbs", link("a.back", "board", text("All items")), say("code", v.Dir)),
		el("h1", attr("tabindex", "-1"), v.words("span", cmp.Or(v.Title, v.Item))),
		el("p.facts", g.Group(facts), ticket(v.Ticket))))
}

// ticket is the page's only link to anywhere else, and takes no scheme but the web's.
func ticket(ref string) g.Node {
	if strings.HasPrefix(ref, "https://") || strings.HasPrefix(ref, "http://") {
		return el("a", attr("href", ref), attr("rel", "noreferrer"), text(ref))
	}
	return say("span", ref)
}

func (v *view) stepper() g.Node {
	at := slices.Index(v.Phases, v.Phase)
	if at < 0 {
		return nil
	}
	var steps []g.Node
	for i, name := range v.Phases {
		switch {
		case i < at:
			steps = append(steps, say("li.past", laneName(name)))
		case i > at:
			steps = append(steps, say("li", laneName(name)))
		default:
			steps = append(steps, el("li", g.If(i == len(v.Phases)-1, attr("class", "past")), attr("aria-current", "step"), text(laneName(name))))
		}
	}
	return el("ol.stepper", attr("aria-label", "Phases"), g.Group(steps))
}

func (v *view) tiles() g.Node {
	if !v.Managed {
		return nil
	}
	tile := func(label, figure, note string) g.Node {
		return el("div", say("dt", label), el("dd", say("b", figure), say("span", note)))
	}
	standings, criteria := v.standings()
	standings["not verified"] = standings[""]
	tasks, findings := map[string]int{}, map[string]int{}
	for _, t := range v.TaskList {
		tasks[taskStatus(t)]++
	}
	raised := map[string]bool{}
	for _, round := range v.Rounds {
		for _, f := range round.Findings {
			if !raised[f.ID] {
				findings[findingStatus(f)]++
			}
			raised[f.ID] = true
		}
	}
	return el("dl.tiles",
		tile("Criteria proved", ratio(standings["proved"], criteria), tally(standings, "passes", "reported", "fails", "damaged", "not verified")),
		tile("Tasks done", ratio(v.Done, v.Tasks-v.Dropped), tally(tasks, "claimed", "dropped")),
		tile("Open findings", ratio(findings["open"], len(raised)), tally(findings, "fixed", "clarified", "wontfix")))
}

func ratio(some, all int) string {
	if all == 0 {
		return "None"
	}
	return fmt.Sprintf("%d of %d", some, all)
}

func tally(counts map[string]int, words ...string) string {
	var parts []string
	for _, word := range words {
		if counts[word] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[word], word))
		}
	}
	return joined(parts...)
}

func (v *view) notices() g.Node {
	notice := func(selector, title string, entries []g.Node) g.Node {
		return g.If(len(entries) > 0, el(selector, say("h2", title), folded("ul", 3, entries)))
	}
	problems, toDo := v.problems()
	attention := v.Attention
	if len(v.Awaited) > 0 {
		attention = append([]string{listed("Complete only once its pull request has these approvals:", v.Awaited)}, attention...)
	}
	title := count(len(problems), "problem", "problems")
	if v.refused() {
		title = "Refused: nothing that this item records is shown"
	}
	return g.Group{
		notice("section.notice.bad", title, g.Map(problems, v.finding)),
		notice("section.notice.warn", "Look first", g.Map(attention, func(point string) g.Node { return say("li", point) })),
		g.If(len(toDo) > 0, el("details.notice.info", say("summary", fmt.Sprintf("Still to do: %d", len(toDo))), el("ul", g.Map(toDo, v.finding)))),
	}
}

func (v *view) finding(f workflow.Finding) g.Node {
	return el("li", g.If(f.Level == workflow.LevelWarning, text("Warning: ")), text(f.Message),
		quote("small", f.Hint), say("code", fmt.Sprintf("%s:%d [%s]", strings.TrimPrefix(f.Path, v.Dir+"/"), f.Line, f.Rule)))
}
