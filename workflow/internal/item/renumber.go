package item

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"slices"

	"github.com/specgate/specgate/workflow/internal/ledger"
	"github.com/specgate/specgate/workflow/internal/living"
)

// reflogDepth is how far back a record that a rebase dropped is looked for.
const reflogDepth = 100

// Move tells of one decision that got a new number.
type Move struct {
	From, To int
	Path     string
	// References are the places, as path:line, at which a reference moved with it.
	References []string
	// Rebased is set if the branch already holds the base's record.
	Rebased bool
}

// Renumber gives each of the branch's decisions that collides with the base the next free number.
func (t *Tx) Renumber() ([]Move, error) {
	collisions, err := t.collisions()
	if err != nil {
		return nil, err
	}
	var moves []Move
	for _, c := range collisions {
		move, err := t.renumber(c)
		if err != nil {
			return nil, err
		}
		moves = append(moves, move)
	}
	return moves, nil
}

func (t *Tx) renumber(c living.Collision) (Move, error) {
	fork, old := t.Repo.FS(t.Base.MergeBase), c.Ours.Path
	to, err := t.nextDecision()
	if err != nil {
		return Move{}, err
	}
	move := Move{From: c.Ours.Number, To: to, Path: living.Renumbered(old, to)}
	_, err = fs.Stat(fork, c.Theirs.Path)
	move.Rebased = err == nil
	event := ledger.Decided{Path: move.Path, From: old, Title: t.Redactor().String(c.Ours.PlainTitle())}
	if i := slices.IndexFunc(t.State.Decisions, func(d ledger.Decided) bool { return d.Path == old }); i >= 0 {
		event.Title = t.State.Decisions[i].Title
	}
	src, err := t.ourRecord(c, event.Title)
	if err != nil {
		return Move{}, err
	}
	// The new file is written first, so that a crash cannot lose the record.
	t.Write(move.Path, src)
	if theirs, err := fs.ReadFile(fork, old); err == nil {
		t.Write(old, theirs)
	} else {
		t.Remove(old)
	}
	index := path.Join(t.Policy.Decisions, living.DecisionIndex)
	theirIndex, _ := fs.ReadFile(fork, index) // the base may have none
	if _, err := t.edit(index, func(src []byte) []byte { return living.RestoreRow(src, theirIndex, move.From) }); err != nil {
		return Move{}, err
	}
	if event.Edited, err = t.moveReferences(&move, fork); err != nil {
		return Move{}, err
	}
	t.Record(ledger.Noticed{What: fmt.Sprintf("This item's decision %03d became %03d, because %s took the number", move.From, move.To, t.State.Base())})
	src, _ = t.read(move.Path)
	return move, t.index(event, src)
}

// ourRecord returns the branch's record. If resolving a conflict dropped it, it comes from where the
// branch was before, and failing that from the template.
func (t *Tx) ourRecord(c living.Collision, title string) ([]byte, error) {
	if c.Ours.Source != nil {
		return t.read(c.Ours.Path)
	}
	at := func(rev string) (src []byte, exists bool) {
		commit, err := t.Repo.Resolve(rev)
		if err != nil {
			return nil, false
		}
		src, err = fs.ReadFile(t.Repo.FS(commit), c.Ours.Path)
		if d := living.ParseDecision(c.Ours.Path, src); err != nil || living.Conflicted(src) || d.Same(c.Theirs) || cmp.Or(d.Item, c.Ours.Item) != c.Ours.Item {
			return nil, true
		}
		return src, true
	}
	for back, more := 0, true; more && back < reflogDepth; back++ {
		var src []byte
		if src, more = at(fmt.Sprintf("%s@{%d}", cmp.Or(t.Head.Branch, "HEAD"), back)); src != nil {
			return src, nil
		}
	}
	for _, rev := range []string{"ORIG_HEAD", "@{upstream}"} {
		if src, _ := at(rev); src != nil {
			return src, nil
		}
	}
	t.Warnings = append(t.Warnings, fmt.Sprintf("no earlier commit here has the text of this branch's decision %03d, so it has to be written again", c.Ours.Number))
	return t.blankDecision(c.Ours.Number, title, t.actor())
}

// moveReferences rewrites what the branch added, and returns the living docs among those files. The
// ledger and the evidence are history, and keep the old number.
func (t *Tx) moveReferences(move *Move, fork fs.FS) (docs []string, err error) {
	const regularFile = 0o100000
	names := []string{move.Path, t.LogPath()}
	for _, f := range t.Diff.Files {
		if !f.Binary && cmp.Or(f.NewMode, f.OldMode)&^0o777 == regularFile {
			names = append(names, f.Path)
		}
	}
	for _, doc := range t.facts.Spec.Documents {
		names = append(names, doc.Path)
	}
	for _, f := range t.writes {
		names = append(names, f.path)
	}
	slices.Sort(names)
	var changes []living.Change
	for _, name := range slices.Compact(names) {
		change := living.Change{Path: name}
		change.Old, _ = fs.ReadFile(fork, name) // a new file has no old side
		if change.New, err = t.read(name); err != nil {
			return nil, err
		}
		changes = append(changes, change)
	}
	for _, r := range living.MoveReferences(changes, move.From, move.To) {
		t.Write(r.Path, r.Content)
		if r.Path != move.Path && r.Path != t.LogPath() {
			for _, line := range r.Lines {
				move.References = append(move.References, fmt.Sprintf("%s:%d", r.Path, line))
			}
		}
		if paperwork(r.Path) && (Under(t.Policy.Capabilities, r.Path) || Under(t.Policy.Decisions, r.Path)) {
			docs = append(docs, r.Path)
		}
	}
	for _, c := range slices.Clone(t.State.Capabilities) {
		for _, r := range living.MoveReferences([]living.Change{{New: []byte(c.Text)}}, move.From, move.To) {
			c.Text = string(r.Content)
			t.Record(c)
		}
	}
	return docs, nil
}
