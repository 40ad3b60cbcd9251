// Package trace leads from a criterion, through its tasks and tests, to the evidence.
package trace

import (
	"fmt"
	"path"
	"slices"

	"github.com/specgate/specgate/specdocs"
	"github.com/specgate/specgate/workflow/internal/ledger"
	"github.com/specgate/specgate/workflow/internal/phase"
	"github.com/specgate/specgate/workflow/internal/specfolder"
)

// Criterion is workflow.TracedCriterion, which describes its fields.
type Criterion struct {
	ID, Text        string
	Tasks, Tests    []string
	Standing, Proof string
	Evidence, Holes []string
	specdocs.Position
}

// Links holds what leads on from each criterion, by its id.
type Links struct {
	folder       specfolder.Folder
	tasks, tests map[string][]string
	proofs       map[string]ledger.Proof
	// outputs are the evidence of each row that was run, and claims the log's lines that name an id.
	outputs, claims map[string][]string
	// Untraced are the tasks that cover nothing.
	Untraced []string
}

// Of gathers a folder's links.
func Of(f specfolder.Folder) *Links {
	l := &Links{folder: f, tasks: map[string][]string{}, tests: map[string][]string{}, Untraced: []string{}}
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
			l.Untraced = append(l.Untraced, task.ID)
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

func (l *Links) readObserved() {
	it := l.folder.Item
	if it == nil || it.Snapshot.State.Verification == nil {
		return
	}
	// Away from its branch there is no code to compare with, so the last assessment stands.
	proofs := it.Snapshot.State.Assessment.Criteria
	if it.Measured {
		proofs = it.Snapshot.Proofs()
	}
	l.proofs, l.outputs = map[string]ledger.Proof{}, map[string][]string{}
	for _, proof := range proofs {
		if proof.Standing != ledger.Untried {
			l.proofs[proof.ID] = proof
		}
	}
	verified := it.Snapshot.State.Verification.Data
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

func (l *Links) readClaims() {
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

// Follow says what stands behind one criterion.
func (l *Links) Follow(c specdocs.Criterion) Criterion {
	t := Criterion{ID: c.ID, Text: c.Text, Position: c.Position, Standing: string(l.proofs[c.ID].Standing), Holes: []string{},
		Tasks: append([]string{}, l.tasks[c.ID]...), Tests: append([]string{}, l.tests[c.ID]...), Evidence: append([]string{}, l.claims[c.ID]...)}
	t.Path = l.folder.Shown(t.Path)
	for _, row := range t.Tests {
		if len(t.Evidence) == 0 {
			t.Evidence = append(t.Evidence, l.claims[row]...)
		}
	}
	if len(t.Evidence) > 0 {
		t.Standing = "claimed"
	}
	for _, row := range l.proofs[c.ID].Rows {
		t.Evidence = append(t.Evidence, l.outputs[row]...)
	}
	if it := l.folder.Item; len(t.Tasks) == 0 && (it == nil || it.Snapshot.Route.Takes(phase.Tasks)) {
		t.Holes = append(t.Holes, "no-task")
	}
	if it := l.folder.Item; it != nil {
		t.Proof = string(it.Snapshot.State.GroundOf(l.proofs[c.ID]))
	}
	if len(t.Tests) == 0 {
		t.Holes = append(t.Holes, "no-test")
	}
	if len(t.Evidence) == 0 {
		t.Holes = append(t.Holes, "no-evidence")
	}
	return t
}
