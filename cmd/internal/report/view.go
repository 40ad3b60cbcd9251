package report

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	g "maragu.dev/gomponents"

	"github.com/specgate/specgate/workflow"
)

// view is a dossier with its place on the page.
type view struct {
	*workflow.Dossier
	id, order string
	// outputs finds an output by its place, and the first of a file's by the file's.
	outputs map[string]int
}

// viewsOf takes each id from the item's name, so that a link to an item outlives the report.
func viewsOf(items []workflow.Dossier) []*view {
	taken := map[string]bool{}
	views := make([]*view, len(items))
	for i := range items {
		v := &view{Dossier: &items[i], id: "item-" + slug(items[i].Item), outputs: map[string]int{}}
		for n := 2; taken[v.id]; n++ {
			v.id = fmt.Sprintf("item-%s_%d", slug(v.Item), n)
		}
		for at := len(v.Outputs) - 1; at >= 0; at-- {
			v.outputs[v.Outputs[at].Place], v.outputs[fileOf(v.Outputs[at].Place)] = at, at
		}
		v.order, views[i], taken[v.id] = padNumbers(v.Dir), v, true
	}
	slices.SortStableFunc(views, func(a, b *view) int { return strings.Compare(a.order, b.order) })
	return views
}

var number = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d+`) })

// padNumbers makes issue-9 sort before issue-10.
func padNumbers(name string) string {
	return number().ReplaceAllStringFunc(name, func(digits string) string { return fmt.Sprintf("%020s", digits) })
}

func slug(name string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), "-")
}

// fileOf drops the anchor from a place. A folder's name may hold a # too.
func fileOf(place string) string {
	if at := strings.LastIndex(place, ".md#"); at >= 0 && !strings.Contains(place[at:], "/") {
		return place[:at+len(".md")]
	}
	return place
}

// lazily builds the item's nodes only as they are written, so that only one item's are held at a time.
func (v *view) lazily() g.Node {
	return g.Group{g.Raw("\n"), g.NodeFunc(func(w io.Writer) error { return v.article().Render(w) })}
}

func (v *view) outputID(i int) string { return fmt.Sprintf("%s.o%d", v.id, i+1) }

// outputLink leads to the output at a place, or is nothing if the page does not have it.
func (v *view) outputLink(place string) g.Node {
	i, ok := v.outputAt(place)
	if !ok {
		return nil
	}
	if v.Outputs[i].Damage != "" {
		return link("a.bad", v.outputID(i), text("damaged output"))
	}
	return link("a", v.outputID(i), text("output"))
}

func (v *view) outputAt(place string) (int, bool) {
	if i, ok := v.outputs[place]; ok {
		return i, true
	}
	i, ok := v.outputs[fileOf(place)]
	return i, ok
}

// words is say for what a managed item's author typed as plain text, and quote for a foreign document.
func (v *view) words(selector, s string) g.Node {
	if v.Managed {
		return say(selector, s)
	}
	return quote(selector, s)
}

func (v *view) refused() bool { return v.Lane == "refused" }

// source says in a word how far the item can be believed.
func (v *view) source() string {
	switch {
	case v.refused():
		return "refused"
	case v.Managed:
		return "observed"
	}
	return "claimed"
}

func (v *view) damaged() bool {
	for _, o := range v.Outputs {
		if o.Damage != "" && o.Damage != "lost" {
			return true
		}
	}
	return false
}

// problems are the findings that are more than work still to do.
func (v *view) problems() (problems, toDo []workflow.Finding) {
	for _, f := range v.Findings {
		if f.Level == workflow.LevelNote {
			toDo = append(toDo, f)
		} else {
			problems = append(problems, f)
		}
	}
	return problems, toDo
}

// standings counts the criteria of each standing, and all of them.
func (v *view) standings() (counts map[string]int, total int) {
	counts = map[string]int{}
	for _, r := range v.requirements() {
		for _, c := range r.Criteria {
			counts[c.Standing]++
			total++
		}
	}
	return counts, total
}
