package item

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/specgate/specgate/specdocs"
	"github.com/specgate/specgate/workflow/internal/gate"
	"github.com/specgate/specgate/workflow/internal/ledger"
	"github.com/specgate/specgate/workflow/internal/living"
	"github.com/specgate/specgate/workflow/internal/md"
	"github.com/specgate/specgate/workflow/internal/phase"
)

// DecisionTemplate is the template of a decision record.
const DecisionTemplate = "decision.md"

// FillDecision puts into a template what only a decision has. Fill does the rest.
func FillDecision(template string, number int, spec, decider string) string {
	return strings.NewReplacer(
		"{{number}}", fmt.Sprintf("%03d", number), "{{date}}", time.Now().UTC().Format(time.DateOnly),
		"{{spec}}", md.Path(spec)+"/", "{{decider}}", md.Text(decider),
	).Replace(template)
}

func (it *Item) blankDecision(number int, title, decider string) ([]byte, error) {
	template, err := Template(it.FS, DecisionTemplate)
	text := FillDecision(template, number, living.Relative(it.Policy.Decisions, it.Dir), decider)
	return []byte(Fill(text, ledger.Created{ID: it.State.Item.ID, Title: title})), err
}

// OwnDecisions returns the records that the item made or that the branch adds, by number.
func (it *Item) OwnDecisions() []living.Decision {
	return it.ownDecisions(func(name string) ([]byte, error) { return fs.ReadFile(it.FS, name) })
}

func (it *Item) ownDecisions(read func(string) ([]byte, error)) []living.Decision {
	var names []string
	for _, d := range it.State.Decisions {
		names = append(names, d.Path)
	}
	if it.Measured && (!it.Phase().Ended() || !it.Merged()) {
		for _, f := range it.Diff.Files {
			if _, ok := living.DecisionNumber(f.Path); ok && f.OldMode == 0 && Under(it.Policy.Decisions, f.Path) {
				names = append(names, f.Path)
			}
		}
	}
	slices.Sort(names)
	var records []living.Decision
	for _, name := range slices.Compact(names) {
		src, _ := read(name) // a record that was deleted is no longer the item's
		if d := living.ParseDecision(name, src); len(src) > 0 && (d.Item == "" || d.Item == it.State.Item.ID || !it.claims(name)) {
			records = append(records, d)
		}
	}
	return records
}

func (it *Item) claims(name string) bool {
	return slices.ContainsFunc(it.State.Decisions, func(d ledger.Decided) bool { return d.Path == name })
}

func (it *Item) collisions() ([]living.Collision, error) {
	trees := living.Trees{Head: it.FS, Fork: it.Repo.FS(it.Base.MergeBase), Base: it.Repo.FS(it.Base.Tip)}
	changed := slices.DeleteFunc(it.ChangedPaths(), func(file string) bool { return !Under(it.Policy.Decisions, file) })
	if len(changed)+len(it.State.Decisions) == 0 {
		return nil, nil
	}
	// What an earlier pull request of the item delivered is the base's own by now.
	var delivered []ledger.Decided
	if l, _, err := ReadLedger(trees.Base, it.Dir); err == nil {
		delivered = l.State.Decisions
	}
	var claims []living.Claim
	for _, d := range it.State.Decisions {
		if !slices.ContainsFunc(delivered, func(old ledger.Decided) bool { return old.Path == d.Path }) {
			claims = append(claims, living.Claim{Path: d.Path, Item: it.State.Item.ID})
		}
	}
	return living.Collisions(trees, it.Policy.Decisions, changed, claims)
}

func (it *Item) decisions() (facts gate.Decisions) {
	collisions, err := it.collisions()
	if err != nil {
		facts.Problem = err.Error()
	}
	for _, c := range collisions {
		facts.Collisions = append(facts.Collisions, gate.Collision{Path: c.Ours.Path, Number: c.Ours.Number, Theirs: c.Theirs.PlainTitle()})
	}
	for _, d := range it.OwnDecisions() {
		if !it.claims(d.Path) {
			continue
		}
		blank, _ := it.blankDecision(d.Number, "", "") // `template check` reports one that cannot be read
		doc, template := specdocs.Parse(d.Path, d.Source), specdocs.Parse(d.Path, blank)
		for _, title := range []string{"Context", "Decision"} {
			s, was := section(doc, title), section(template, title)
			if !gate.Says(s.Text) || s.Text == was.Text {
				facts.Unfilled = append(facts.Unfilled, s)
			}
		}
	}
	facts.DeadLinks = it.deadLinks()
	return facts
}

func (it *Item) deadLinks() (links []gate.DeadLink) {
	files := []string{path.Join(it.Policy.Decisions, living.DecisionIndex)}
	for _, c := range it.State.Capabilities {
		files = append(files, c.Path)
	}
	for _, d := range it.State.Decisions {
		if it.Exists(d.Path) {
			continue
		}
		for _, file := range files {
			src, _ := fs.ReadFile(it.FS, file) // a file that is gone links to nothing
			if before, _, found := strings.Cut(string(src), "]("+md.Path(living.Relative(path.Dir(file), d.Path))+")"); found {
				links = append(links, gate.DeadLink{Position: specdocs.Position{Path: file, Line: strings.Count(before, "\n") + 1}, Target: d.Path})
			}
		}
	}
	return links
}

// section finds a heading below the title, which begins with "Decision" too.
func section(doc *specdocs.Document, title string) specdocs.Section {
	for _, s := range doc.Sections {
		if s.Level > 1 && strings.HasPrefix(strings.ToLower(s.Title), strings.ToLower(title)) {
			return s
		}
	}
	return specdocs.Section{Title: title, Position: specdocs.Position{Path: doc.Path}}
}

// CollisionFindings reports a collision in the phases whose gate does not, a complete item's included.
func (it *Item) CollisionFindings() []gate.Finding {
	if it.options.DocumentsOnly || it.Phase() == phase.Review || it.Phase() == phase.Abandoned {
		return nil
	}
	if !it.Measured && len(it.State.Decisions) == 0 {
		return nil // a complete item is not measured without need
	}
	thawed, err := it.Thawed()
	if err != nil || thawed.Merged() {
		return nil // an item that has ended may outlive its base
	}
	return thawed.Decisions().Findings(thawed.Snapshot)
}

func (t *Tx) nextDecision() (int, error) {
	number, err := living.NextNumber(t.Policy.Decisions, t.FS, t.Repo.FS(t.Base.Tip))
	for _, f := range t.writes {
		if pending, ok := living.DecisionNumber(f.path); ok {
			number = max(number, pending+1)
		}
	}
	return number, err
}

// NewDecision writes a record with the next free number, and returns its path.
func (t *Tx) NewDecision(title string) (string, error) {
	number, err := t.nextDecision()
	if err != nil {
		return "", err
	}
	src, err := t.blankDecision(number, title, t.actor())
	if err != nil {
		return "", err
	}
	event := ledger.Decided{Path: living.DecisionPath(t.Policy.Decisions, number), Title: title}
	t.Write(event.Path, src)
	return event.Path, t.index(event, src)
}

// index records a decision, and gives it its row in the index and its links in the History rows.
func (t *Tx) index(event ledger.Decided, src []byte) error {
	event.Index = path.Join(t.Policy.Decisions, living.DecisionIndex)
	d := living.ParseDecision(event.Path, src)
	d.Title = cmp.Or(d.Title, md.Text(event.Title))
	if _, err := t.edit(event.Index, func(index []byte) []byte { return living.IndexDecision(index, d) }); err != nil {
		return err
	}
	t.Record(event)
	return t.writeHistory()
}
