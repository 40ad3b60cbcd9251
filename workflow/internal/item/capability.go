package item

import (
	"bytes"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/specgate/specgate/specdocs"
	"github.com/specgate/specgate/workflow/internal/gate"
	"github.com/specgate/specgate/workflow/internal/ledger"
	"github.com/specgate/specgate/workflow/internal/living"
	"github.com/specgate/specgate/workflow/internal/md"
	"github.com/specgate/specgate/workflow/internal/refusal"
)

// CapabilityTemplate is the template of a capability doc.
const CapabilityTemplate = "capability.md"

// CapabilityPath is where the doc with that name lies.
func (it *Item) CapabilityPath(name string) string {
	return path.Join(it.Policy.Capabilities, name+".md")
}

// ChangedPaths lists the files of the change.
func (it *Item) ChangedPaths() []string {
	var paths []string
	for _, f := range it.facts.Change {
		if !f.Artifact {
			paths = append(paths, f.Path)
		}
	}
	return paths
}

// capabilityDocs compares each capability doc with the one that the branch began with.
func (it *Item) capabilityDocs() []gate.CapabilityDoc {
	dir := it.facts.Policy.Capabilities
	docs, err := living.Capabilities(it.FS, dir)
	if err != nil {
		return []gate.CapabilityDoc{{Position: specdocs.Position{Path: dir}, Problem: "the capability docs cannot be read: " + err.Error()}}
	}
	changed, id := it.ChangedPaths(), it.State.Item.ID
	code := slices.DeleteFunc(slices.Clone(changed), func(file string) bool { return !it.Scope().Code(file) })
	var all []gate.CapabilityDoc
	for _, now := range docs {
		d := gate.CapabilityDoc{Name: now.Name, Position: specdocs.Position{Path: now.Path}, HasHistory: now.HasHistory(id)}
		was := now
		if slices.Contains(changed, now.Path) {
			src, err := fs.ReadFile(it.Repo.FS(it.Base.MergeBase), now.Path)
			if d.New = err != nil; d.New {
				src, _ = it.blankCapability(now.Name) // `template check` reports one that cannot be read
			}
			was = living.ParseCapability(now.Path, src)
			// The base's paths count too, so that a branch cannot take its own files off the list.
			now.Paths = slices.Concat(now.Paths, was.Paths)
		}
		d.Behaviour, d.Line = now.Behaviour()
		d.Before, _ = was.Behaviour()
		d.Described, d.Delivered = now.Describes(code), !d.New && was.HasHistory(id)
		if now.Problem != "" {
			d.Problem = "the front matter cannot be read: " + now.Problem
		}
		all = append(all, d)
	}
	return all
}

func (it *Item) blankCapability(name string) ([]byte, error) {
	template, err := Template(it.FS, CapabilityTemplate)
	return []byte(Fill(template, ledger.Created{ID: it.State.Item.ID, Title: name})), err
}

// RelevantCapabilities returns the paths of the few docs that bear most on the item.
func (it *Item) RelevantCapabilities() (paths []string, total int) {
	docs, _ := living.Capabilities(it.FS, it.Policy.Capabilities) // the review gate reports what cannot be read
	text := it.State.Item.Title
	if doc := it.Spec.Document(specdocs.RoleRequirements); doc != nil {
		text += "\n" + doc.Prose()
	}
	for _, c := range living.Relevant(docs, text, it.ChangedPaths(), 3) {
		paths = append(paths, c.Path)
	}
	return paths, len(docs)
}

// read returns a file as it will be after Save, and nil if there will be none.
func (t *Tx) read(name string) ([]byte, error) {
	for _, f := range slices.Backward(t.writes) {
		if f.path == name {
			return f.data, nil
		}
	}
	if _, err := t.Confine(name); err != nil {
		return nil, err
	}
	data, err := fs.ReadFile(t.FS, name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

// edit has Save write what f makes of a file, and reports whether that differs.
func (t *Tx) edit(name string, f func([]byte) []byte) (bool, error) {
	old, err := t.read(name)
	if err != nil {
		return false, err
	}
	now := f(old)
	if !bytes.Equal(now, old) {
		t.Write(name, now)
	}
	return !bytes.Equal(now, old), nil
}

// NoteCapability records what changed in a capability, and writes its History row and its row in the
// index. A doc that does not exist is made from the template.
func (t *Tx) NoteCapability(name, changed string) error {
	event := ledger.CapabilityNoted{Name: name, Text: changed, Path: t.CapabilityPath(name)}
	event.Link = md.Path(living.Relative(t.Dir, event.Path))
	if !t.Exists(event.Path) {
		blank, err := t.blankCapability(name)
		if _, outside := t.Confine(event.Path); err != nil || outside != nil {
			return errors.Join(err, outside)
		}
		t.Write(event.Path, blank)
	}
	index := path.Join(t.Policy.Capabilities, living.CapabilityIndex)
	indexed, err := t.edit(index, func(src []byte) []byte { return living.IndexCapability(src, name, changed) })
	if err != nil {
		return err
	}
	if indexed {
		event.Index = index
	}
	t.Record(event)
	return t.writeHistory()
}

// NoteNoCapability records why no further capability changed. It takes back what was noted of a doc
// that has no real edit.
func (t *Tx) NoteNoCapability(reason string) error {
	event, docs := ledger.CapabilityNoted{Text: reason}, t.CapabilityDocs()
	for _, c := range t.State.Capabilities {
		i := slices.IndexFunc(docs, func(d gate.CapabilityDoc) bool { return d.Name == c.Name })
		var err error
		switch {
		case i < 0:
			_, err = t.edit(path.Join(t.Policy.Capabilities, living.CapabilityIndex), func(src []byte) []byte { return living.UnindexCapability(src, c.Name) })
		case docs[i].Edited() || docs[i].Delivered:
			continue
		case docs[i].New:
			return refusal.New(refusal.Usage, "fill it in, or delete the file and run this again",
				"%s is new, and Current behaviour is not filled in", c.Path)
		default:
			_, err = t.edit(c.Path, func(src []byte) []byte { return living.ParseCapability(c.Path, src).WithoutHistory(t.State.Item.ID) })
			if docs[i].Asked() {
				event.Excused = append(event.Excused, c.Name)
			}
		}
		if err != nil {
			return err
		}
		event.Withdrawn = append(event.Withdrawn, c.Name)
	}
	for _, d := range t.Unnoted() {
		event.Excused = append(event.Excused, d.Name)
	}
	t.Record(event)
	return nil
}

// writeHistory brings the item's row in each doc that it has noted up to date.
func (t *Tx) writeHistory() error {
	row := living.HistoryRow{Item: t.State.Item.ID, Spec: t.Dir}
	for _, d := range t.ownDecisions(t.read) {
		row.Decisions = append(row.Decisions, d.Path)
	}
	for _, c := range t.State.Capabilities {
		row.Changed = c.Text
		if _, err := t.edit(c.Path, func(src []byte) []byte {
			if src == nil {
				return nil
			}
			return living.ParseCapability(c.Path, src).WithHistory(row)
		}); err != nil {
			return err
		}
	}
	return nil
}

// SaveAndReload saves, and measures the change again for files that Save wrote outside the item's folder.
func (t *Tx) SaveAndReload() error {
	if err := t.Save(); err != nil {
		return err
	}
	return t.reload()
}

// CapabilityName reads a doc's name from what a user typed, which may be its file's name or path.
func (it *Item) CapabilityName(typed string) string {
	return strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(typed, "./"), it.Policy.Capabilities+"/"), ".md")
}
