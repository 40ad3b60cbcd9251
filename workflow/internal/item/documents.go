package item

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/specgate/specgate/specdocs"
	"github.com/specgate/specgate/workflow/internal/gate"
	"github.com/specgate/specgate/workflow/internal/logdoc"
	"github.com/specgate/specgate/workflow/internal/md"
	"github.com/specgate/specgate/workflow/internal/phase"
)

// writeDocuments makes the pending writes, and ticks the boxes and sets the statuses that the state
// calls for. Working these out afresh each time is what mends them after a crash.
func (t *Tx) writeDocuments() error {
	var err error
	for _, f := range t.writes {
		if f.data == nil {
			err = errors.Join(err, t.root.Remove(f.path))
		} else {
			err = errors.Join(err, t.WriteFile(f.path, f.data))
		}
	}
	wrote := len(t.writes) > 0
	t.writes = nil
	if t.Measured && t.Phase() != phase.Abandoned {
		edits := append(t.statusEdits(), t.taskEdits()...)
		wrote = wrote || len(edits) > 0
		err = errors.Join(err, t.apply(edits))
	}
	if err != nil || !wrote {
		return err
	}
	return t.readSpec()
}

func (t *Tx) apply(edits []specdocs.Edit) error {
	byPath := map[string][]specdocs.Edit{}
	for _, e := range edits {
		byPath[e.Path] = append(byPath[e.Path], e)
	}
	var err error
	for _, doc := range t.facts.Spec.Documents {
		if len(byPath[doc.Path]) == 0 {
			continue
		}
		// If the author has just saved the file, the next command makes the edit.
		edited := specdocs.Apply(doc.Source, byPath[doc.Path]...)
		if now, _ := fs.ReadFile(t.FS, doc.Path); bytes.Equal(now, doc.Source) && !bytes.Equal(now, edited) {
			err = errors.Join(err, t.WriteFile(doc.Path, edited))
		}
	}
	return err
}

func (t *Tx) statusEdits() []specdocs.Edit {
	var edits []specdocs.Edit
	for _, p := range t.Route.Through(phase.Implementation) {
		doc := t.Document(p)
		if p.Document == "" || doc == nil {
			continue
		}
		status := strings.ToLower(doc.Status)
		switch passed := t.Route.Before(p.Name, t.Phase()); {
		case passed && (status == "draft" || status != "approved" && !t.State.Item.Adopted):
			edits = append(edits, doc.SetStatus("approved")...)
		case !passed && status == "approved" && t.reopening:
			edits = append(edits, doc.SetStatus("draft")...)
		}
	}
	return edits
}

// Redraft has Save set the documents of the phases that are ahead again back to draft.
func (t *Tx) Redraft() { t.reopening = true }

func (t *Tx) taskEdits() []specdocs.Edit {
	var edits []specdocs.Edit
	for _, task := range t.Tasks() {
		justRun := t.State.Tasks[task.ID] != nil && t.State.Tasks[task.ID].Done != nil && t.State.Tasks[task.ID].Done.Seq > t.loaded
		boxStaysOpen := task.Observed == specdocs.Dropped && !task.OwnFile && task.Status != specdocs.Done
		if task.Closed() && !task.Claimed && !boxStaysOpen && (task.Status != task.Observed || justRun) {
			edits = append(edits, t.Spec.SetTaskStatus(task.ID, task.Observed, t.results(task))...)
		}
	}
	return edits
}

// results is the text for a task file's Results section.
func (t *Tx) results(task gate.TaskState) string {
	record := t.State.Tasks[task.ID]
	switch {
	case record == nil:
		return ""
	case record.Dropped != "":
		return "Dropped: " + md.Text(record.Dropped)
	case record.Done == nil:
		return ""
	case record.Done.Data.Untested != "":
		return "Done on the author's word, with no test: " + md.Text(record.Done.Data.Untested)
	}
	var lines []string
	for _, run := range record.Done.Data.Runs {
		lines = append(lines, fmt.Sprintf("- %s: %s (%s)", md.Text(run.Name), logdoc.Outcome(run), md.Link("output", run.Link)))
	}
	return strings.Join(lines, "\n")
}

func (t *Tx) writeLog(log logdoc.Log) error {
	old, err := fs.ReadFile(t.FS, t.LogPath())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if text := log.Into(old); !bytes.Equal(text, old) {
		return t.WriteFile(t.LogPath(), text)
	}
	return nil
}
