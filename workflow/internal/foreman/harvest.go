package foreman

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/specgate/specgate/specdocs"
	"github.com/specgate/specgate/workflow/internal/config"
	"github.com/specgate/specgate/workflow/internal/gate"
	"github.com/specgate/specgate/workflow/internal/item"
	"github.com/specgate/specgate/workflow/internal/ledger"
	"github.com/specgate/specgate/workflow/internal/phase"
)

// harvest is what is taken from a worker's worktree, and what is not.
type harvest struct {
	files []string
	draft string
	// statements are the events in its copy of the ledger that are an author's word in any case.
	statements []ledger.Payload
	// blockers is what one of its notes says that it needs of a human.
	blockers string
	// ignored names its other events. Overstepped is what a reviewer should hear of.
	ignored, overstepped []string
}

// gather reads a worktree after its worker.
func (s *shift) gather(ctx context.Context) (h harvest, err error) {
	start := s.it.Head.Commit
	changed, err := s.worktree.Changes(ctx, start)
	if err != nil {
		return harvest{}, fmt.Errorf("its worktree cannot be read: %w", err)
	}
	root, err := os.OpenRoot(s.worktree.Dir)
	if err != nil {
		return harvest{}, err
	}
	defer root.Close()
	name := path.Join(s.Dir, ledger.FileName)
	original, _ := fs.ReadFile(s.it.Repo.FS(start), name) // with none, nothing counts as added
	copied, _ := fs.ReadFile(root.FS(), name)             // a missing one is not intact
	events, intact := ledger.Added(copied, original)
	if original != nil {
		s.sortEvents(&h, events)
	}
	if !intact && slices.Contains(changed, name) {
		h.overstepped = append(h.overstepped, "edited the ledger")
	}
	leaveOut := s.sortFiles(&h, changed, root.FS(), len(events) > 0)
	if len(h.files) > 0 {
		if h.draft, err = s.worktree.Draft(ctx, start, leaveOut); err != nil {
			return harvest{}, fmt.Errorf("its edits cannot be stored: %w", err)
		}
	}
	return h, nil
}

func (s *shift) sortEvents(h *harvest, events []ledger.Payload) {
	for _, event := range events {
		if note, ok := event.(*ledger.Noted); ok && gate.Blocked(note.Blockers) {
			h.blockers = note.Blockers
		}
		if s.mayState(event) {
			h.statements = append(h.statements, event)
			continue
		}
		switch e := event.(type) {
		case *ledger.Assessed, *ledger.Scaffolded:
			continue
		case *ledger.TaskDropped:
			h.overstepped = append(h.overstepped, "dropped task "+e.Task)
		case *ledger.Consent:
			h.overstepped = append(h.overstepped, "recorded a human's verdict")
		case *ledger.Selected, *ledger.Reopened, *ledger.Abandoned:
			h.overstepped = append(h.overstepped, "changed the item's course ("+e.Type()+")")
		}
		if !slices.Contains(h.ignored, event.Type()) {
			h.ignored = append(h.ignored, event.Type())
		}
	}
}

// mayState reports whether an event is one that the engine would take on anyone's word. What the
// engine observes, it observes for itself, and what a human decides never comes from here.
func (s *shift) mayState(event ledger.Payload) bool {
	switch e := event.(type) {
	case *ledger.Noted:
		return true
	case *ledger.Selected:
		return s.phase == phase.Selection
	case *ledger.CapabilityNoted, *ledger.DocsNoted:
		return s.code
	case *ledger.Decided:
		return s.code || s.spec
	case *ledger.Resolved:
		// A finding that the worker raised itself may get another number here.
		return s.task == nil && s.it.State.Finding(e.Finding) != nil
	case *ledger.Reviewed:
		return s.code && s.task == nil && len(e.Reports) == 1 && e.Reports[0].Reported && (e.Kind == ledger.SelfReview || e.Kind == ledger.SecurityReview)
	case *ledger.Verified:
		return s.code && s.task == nil && len(e.Reports) > 0
	}
	return false
}

// sortFiles keeps the edits that were the worker's to make, and returns the rest. If it used the
// engine in its worktree, edits to the engine's files and to boxes are that engine's.
func (s *shift) sortFiles(h *harvest, changed []string, worktree fs.FS, usedEngine bool) (leaveOut []string) {
	var documents, others []string
	scope := s.it.Scope()
	for _, file := range changed {
		inItem := item.Under(s.Dir, file)
		living := item.Under(scope.Policy.Decisions, file) || item.Under(scope.Policy.Capabilities, file)
		switch {
		case file == path.Join(s.Dir, ledger.FileName), scope.Artifact(file):
		case file == s.it.LogPath(), item.Under(path.Join(s.Dir, "evidence"), file):
			if !usedEngine {
				others = append(others, file)
			}
		case item.Under(path.Dir(config.Path), strings.ToLower(file)), scope.Own(file) && !inItem:
			others = append(others, file)
		case scope.Own(file) && !s.spec:
			documents = append(documents, file)
		case s.code, s.spec && (inItem || living):
			h.files = append(h.files, file)
			continue
		default:
			others = append(others, file)
		}
		leaveOut = append(leaveOut, file)
	}
	switch {
	case len(documents) == 0, usedEngine && s.phase == phase.Selection: // select scaffolds and removes documents
	case specDigest(worktree, s.Dir) != specDigest(s.it.Repo.FS(s.it.Head.Commit), s.Dir):
		h.overstepped = append(h.overstepped, "edited the spec in "+gate.List(documents))
	case !usedEngine:
		h.overstepped = append(h.overstepped, "ticked boxes or set a status in "+gate.List(documents))
	}
	if len(others) > 0 {
		h.overstepped = append(h.overstepped, "edited "+gate.List(others))
	}
	return leaveOut
}

func specDigest(fsys fs.FS, dir string) string {
	spec, err := specdocs.Read(fsys, dir)
	if err != nil {
		return ""
	}
	return item.SpecDigest(spec)
}
