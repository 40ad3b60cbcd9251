package item

import (
	"io/fs"
	"maps"
	"path"
	"slices"

	"github.com/specgate/specgate/workflow/internal/config"
	"github.com/specgate/specgate/workflow/internal/gate"
	"github.com/specgate/specgate/workflow/internal/ledger"
	"github.com/specgate/specgate/workflow/internal/repo"
)

// Proposal is what merging the checkout into a base would bring, as CI sees it: with no branch
// name, and with nothing taken from the branch that could say what to look at.
type Proposal struct {
	*Workspace
	Base repo.Base
	// Policy is the base's. Where the base has none, it is the branch's own, for its checks.
	Policy *config.Config
	Tree   *repo.Tree
	// Dirs are the folders, here or on the base, of the items in which anything changes.
	Dirs []string
	// Code lists the changed files beside the documents and ledgers.
	Code []string

	start fs.FS
}

// Propose compares the checkout with a base.
func (w *Workspace) Propose(ref string) (p *Proposal, err error) {
	p = &Proposal{Workspace: w}
	if p.Base, err = w.Repo.Base(ref); err != nil {
		return nil, err
	}
	policy, found, err := readConfig(w.Repo.FS(p.Base.Tip), ref+":"+config.Path)
	if err != nil {
		return nil, err
	}
	if p.Policy = policy; !found {
		p.Policy = w.Local
	}
	before, err := w.Repo.TreeAt(p.Base.MergeBase)
	if err != nil {
		return nil, err
	}
	if p.Tree, err = w.Repo.Scan(); err != nil {
		return nil, err
	}
	p.start = w.Repo.FS(p.Base.MergeBase)
	p.sort(p.Tree.Differences(before), slices.Concat(p.Tree.Paths(), before.Paths()))
	return p, nil
}

// sort puts each changed file down to an item, or to the code.
func (p *Proposal) sort(changed, all []string) {
	ledgers, touched := map[string]bool{}, map[string]bool{}
	for _, file := range all {
		if path.Base(file) == ledger.FileName {
			ledgers[path.Dir(file)] = true
		}
	}
	for _, file := range changed {
		scope := Scope{Policy: p.Policy}
		for dir := path.Dir(file); dir != "." && scope.Dir == ""; dir = path.Dir(dir) {
			if ledgers[dir] && (touched[dir] || p.isItem(dir)) {
				scope.Dir, touched[dir] = dir, true
			}
		}
		// An artifact is part of the change once it is committed.
		if scope.Code(file) || scope.Artifact(file) && !slices.Contains(p.Tree.Uncommitted(), file) {
			p.Code = append(p.Code, file)
		}
	}
	p.Dirs = slices.Sorted(maps.Keys(touched))
}

// isItem tells an item from a folder in which another program keeps a file of the ledger's name.
func (p *Proposal) isItem(dir string) bool {
	if parent := path.Dir(dir); parent == p.Policy.Specs || parent == p.Local.Specs {
		return true
	}
	_, err := fs.Stat(p.start, path.Join(dir, gate.LogName))
	return err == nil || p.Exists(path.Join(dir, gate.LogName))
}

// Inherited returns the ledger of dir as the branch got it from the base, or nil. That of an item
// that was moved is found in its old folder.
func (p *Proposal) Inherited(dir string) (data []byte, from string) {
	if data, err := fs.ReadFile(p.start, path.Join(dir, ledger.FileName)); err == nil {
		return data, dir
	}
	for _, old := range p.Dirs {
		if p.MovedTo(old) == dir {
			data, _ = fs.ReadFile(p.start, path.Join(old, ledger.FileName)) // MovedTo has read it
			return data, old
		}
	}
	return nil, ""
}

// MovedTo returns the new folder of an item whose ledger is gone from dir, or "".
func (p *Proposal) MovedTo(dir string) string {
	if p.Managed(dir) {
		return ""
	}
	old, _ := fs.ReadFile(p.start, path.Join(dir, ledger.FileName)) // what cannot be read has not moved
	if _, ok := ledger.First(old); !ok {
		return ""
	}
	for _, other := range p.Dirs {
		if now, err := fs.ReadFile(p.FS, path.Join(other, ledger.FileName)); err == nil && ledger.Extends(now, old) {
			return other
		}
	}
	return ""
}

// AsCompleted makes the snapshot of a thawed item that of the code on which it was completed. The
// base may have moved since, which changes the code digest and is no fault of the item's.
func (it *Item) AsCompleted() {
	it.facts.Digests.Code = it.State.Completion.Digests.Code
	it.refresh()
}
