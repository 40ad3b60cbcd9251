package workflow

import (
	"context"
	"fmt"
	"path"
	"slices"

	"github.com/specgate/specgate/specdocs"
	"github.com/specgate/specgate/workflow/internal/item"
	"github.com/specgate/specgate/workflow/internal/ledger"
	"github.com/specgate/specgate/workflow/internal/phase"
	"github.com/specgate/specgate/workflow/internal/specfolder"
)

// Trace leads from each requirement, through its criteria, tasks and tests, to the evidence.
type Trace struct {
	Item         string              `json:"item"`
	Requirements []TracedRequirement `json:"requirements"`
	AbuseCases   []TracedCriterion   `json:"abuseCases"`
	// Untraced are the tasks that cover nothing, leaving out those that only group others.
	Untraced []string `json:"untraced"`
	// Findings say what could not be read, and so may be missing here.
	Findings []Finding `json:"findings,omitempty"`
}

// TracedRequirement is a requirement with the trace of each of its criteria.
type TracedRequirement struct {
	ID       string            `json:"id"`
	Title    string            `json:"title"`
	Criteria []TracedCriterion `json:"criteria"`
}

// TracedCriterion is what stands behind one criterion or abuse case.
type TracedCriterion struct {
	ID    string   `json:"id"`
	Text  string   `json:"text"`
	Tasks []string `json:"tasks"`
	// Tests are ids of rows, or of the criterion or task that has its own command.
	Tests []string `json:"tests"`
	// Standing is "proved", "passes", "fails" or "reported" after a verify of the current code,
	// "claimed" if only a hand-kept log speaks of it, and otherwise "".
	Standing string `json:"standing"`
	// Evidence are the places that the standing rests on.
	Evidence []string `json:"evidence"`
	// Holes are any of "no-task", "no-test" and "no-evidence".
	Holes []string `json:"holes"`
	specdocs.Position
}

const standingClaimed = "claimed"

// Trace follows an item's criteria to their evidence, and shows the holes. Item may also name a
// folder that the engine does not manage.
func (e *Engine) Trace(_ context.Context, req ItemRequest) (*Trace, error) {
	return viewReadable(e, req.Item, item.Options{}, traceOf)
}

func traceOf(f specfolder.Folder) *Trace {
	links := linksOf(f)
	t := &Trace{Item: folderID(f), Requirements: []TracedRequirement{}, AbuseCases: links.traceAll(f.Spec.AbuseCases), Untraced: links.untraced}
	t.Findings = unreadFindings(f)
	for _, r := range f.Spec.Requirements {
		t.Requirements = append(t.Requirements, TracedRequirement{r.ID, r.Title, links.traceAll(r.Criteria)})
	}
	return t
}

// traceLinks holds what leads on from each criterion, by its id.
type traceLinks struct {
	folder       specfolder.Folder
	tasks, tests map[string][]string
	proofs       map[string]ledger.Proof
	// outputs are the evidence of each row that was run, and claims the log's lines that name an id.
	outputs, claims map[string][]string
	untraced        []string
}

func linksOf(f specfolder.Folder) *traceLinks {
	l := &traceLinks{folder: f, tasks: map[string][]string{}, tests: map[string][]string{}, untraced: []string{}}
	snapshot := f.Snapshot()
	for _, row := range snapshot.Rows() {
		for _, id := range row.Covers {
			if !row.Excused {
				l.tests[id] = append(l.tests[id], row.ID)
			}
		}
	}
	for _, task := range snapshot.Tasks() {
		refs := slices.Concat(task.Covers, task.Mentions)
		if len(refs) == 0 && !task.Group {
			l.untraced = append(l.untraced, task.ID)
		}
		for _, id := range f.Spec.Covered(refs) {
			if task.Observed != specdocs.Dropped {
				l.tasks[id] = append(l.tasks[id], task.ID)
			}
			// Other tools tie a row to a criterion only through the task that runs it.
			if f.Item == nil && len(l.tests[id]) == 0 {
				l.tests[id] = slices.Clone(task.Test.Rows)
			}
		}
	}
	l.readObserved()
	l.readClaims()
	return l
}

func (l *traceLinks) readObserved() {
	it := l.folder.Item
	if it == nil || it.State.Verification == nil {
		return
	}
	// Away from its branch there is no code to compare with, so the last assessment stands.
	proofs := it.State.Assessment.Criteria
	if it.Measured {
		proofs = it.Proofs()
	}
	l.proofs, l.outputs = map[string]ledger.Proof{}, map[string][]string{}
	for _, proof := range proofs {
		l.proofs[proof.ID] = proof
	}
	verified := it.State.Verification.Data
	add := func(row, link string) {
		if link != "" {
			l.outputs[row] = append(l.outputs[row], l.folder.Shown(path.Join(it.Dir, link)))
		}
	}
	for _, run := range verified.Rows {
		add(run.Name, run.Without)
		add(run.Name, run.Link)
	}
	for _, report := range verified.Reports {
		add(report.Row, verified.Evidence.Path)
	}
}

func (l *traceLinks) readClaims() {
	log := l.folder.Spec.Log
	if log == nil {
		return
	}
	l.claims = map[string][]string{}
	for _, e := range log.Evidence {
		place := fmt.Sprintf("%s:%d", l.folder.Shown(e.Path), e.Line)
		for _, id := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(e.Mentions, l.folder.Spec.Covered(e.Mentions))))) {
			l.claims[id] = append(l.claims[id], place)
		}
	}
}

func (l *traceLinks) traceAll(criteria []specdocs.Criterion) []TracedCriterion {
	traced := []TracedCriterion{}
	for _, c := range criteria {
		traced = append(traced, l.trace(c))
	}
	return traced
}

func (l *traceLinks) trace(c specdocs.Criterion) TracedCriterion {
	t := TracedCriterion{ID: c.ID, Text: c.Text, Position: c.Position, Standing: string(l.proofs[c.ID].Standing), Holes: []string{},
		Tasks: append([]string{}, l.tasks[c.ID]...), Tests: append([]string{}, l.tests[c.ID]...), Evidence: append([]string{}, l.claims[c.ID]...)}
	t.Path = l.folder.Shown(t.Path)
	for _, row := range t.Tests {
		if len(t.Evidence) == 0 {
			t.Evidence = append(t.Evidence, l.claims[row]...)
		}
	}
	if len(t.Evidence) > 0 {
		t.Standing = standingClaimed
	}
	for _, row := range l.proofs[c.ID].Rows {
		t.Evidence = append(t.Evidence, l.outputs[row]...)
	}
	if it := l.folder.Item; len(t.Tasks) == 0 && (it == nil || it.Route.Takes(phase.Tasks)) {
		t.Holes = append(t.Holes, "no-task")
	}
	if len(t.Tests) == 0 {
		t.Holes = append(t.Holes, "no-test")
	}
	if len(t.Evidence) == 0 {
		t.Holes = append(t.Holes, "no-evidence")
	}
	return t
}
