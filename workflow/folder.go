package workflow

import (
	"path/filepath"
	"slices"

	"github.com/specgate/specgate/specdocs"
	"github.com/specgate/specgate/workflow/internal/gate"
	"github.com/specgate/specgate/workflow/internal/item"
	"github.com/specgate/specgate/workflow/internal/lint"
	"github.com/specgate/specgate/workflow/internal/specfolder"
)

// folderGroup is the folders that were found in one tree.
type folderGroup struct {
	tree *specfolder.Tree
	dirs []string
}

func findFolders(trees *specfolder.Trees, paths []string) ([]folderGroup, error) {
	if len(paths) == 0 {
		here, err := trees.At(".")
		if err != nil {
			return nil, err
		}
		return []folderGroup{{here.Tree, here.Find(here.Top)}}, nil
	}
	var groups []folderGroup
	for _, name := range paths {
		place, err := placeOf(trees, name)
		if err != nil {
			return nil, err
		}
		dirs := place.Items()
		if len(dirs) == 0 {
			return nil, refuse(CodeUsage, "name a folder with requirements.md, spec.md, proposal.md, tasks.md or task files", "there is no spec folder at %s", name)
		}
		i := slices.IndexFunc(groups, func(g folderGroup) bool { return g.tree == place.Tree })
		if i < 0 {
			i, groups = len(groups), append(groups, folderGroup{tree: place.Tree})
		}
		groups[i].dirs = append(groups[i].dirs, dirs...)
	}
	for i, g := range groups {
		groups[i].dirs = slices.Compact(slices.Sorted(slices.Values(g.dirs)))
	}
	return groups, nil
}

// placeOf takes a path, or else the name of a spec folder anywhere in the repository.
func placeOf(trees *specfolder.Trees, name string) (specfolder.Place, error) {
	place, missing := trees.At(name)
	here, err := trees.At(".")
	if missing == nil || err != nil || filepath.Base(name) != name {
		return place, missing
	}
	switch dirs := here.Named(name); len(dirs) {
	case 0:
		return place, missing
	case 1:
		return specfolder.Place{Tree: here.Tree, Path: dirs[0], IsDir: true}, nil
	default:
		return place, refuse(CodeUsage, "give its path", "several folders are called %s: %s", name, gate.List(dirs))
	}
}

// branchItem returns the folder of the current branch's item, or "".
func branchItem(tree *specfolder.Tree) string {
	w, err := item.Open(tree.Root)
	if err != nil {
		return ""
	}
	defer w.Close()
	dir, _ := w.Locate("") // a branch without an item has none to measure
	return dir
}

// measured loads the branch's own item in full, since the checkout's change belongs to it.
func measured(f specfolder.Folder, own func() string, use func(specfolder.Folder)) {
	if f.Item != nil && !f.Item.Phase().Ended() && f.OneRepository && own() == f.Dir {
		w, err := item.Open(f.Root)
		if f.Item, f.Err = nil, err; err == nil {
			defer w.Close()
			if it, err := w.Load(f.Dir, item.Options{}); err != nil {
				f.Err = err
			} else {
				f.Item = it
			}
		}
	}
	use(f)
}

// viewFolder is view for a folder of any layout. name is an item's id, a path or a folder's name; with
// none, the folder is the one that the engine works in, or else the current branch's item.
func viewFolder[T any](e *Engine, name string, options item.Options, op func(specfolder.Folder) *T) (result *T, err error) {
	trees := &specfolder.Trees{Dir: e.dir}
	defer trees.Close()
	place, err := e.subject(trees, name)
	if err != nil {
		return nil, publicError(err)
	}
	f, err := readFolder(place)
	if err != nil {
		return nil, publicError(err)
	}
	if options.DocumentsOnly {
		return op(f), nil
	}
	measured(f, func() string { return branchItem(f.Tree) }, func(f specfolder.Folder) { result = op(f) })
	return result, nil
}

// readFolder reads the folder that a place lies in, unless it only holds spec folders.
func readFolder(place specfolder.Place) (specfolder.Folder, error) {
	dir, isItem := place.Folder()
	f, err := place.Read(dir)
	if err != nil || isItem || slices.ContainsFunc(f.Spec.Documents, func(d *specdocs.Document) bool { return d.Role != specdocs.RoleOther }) {
		return f, err
	}
	if dirs := place.Find(dir); len(dirs) > 0 && dirs[0] != dir {
		for i := range dirs {
			dirs[i] = f.Shown(dirs[i])
		}
		return f, refuse(CodeUsage, "name one of them: "+gate.List(dirs), "%s is not a spec folder, though it holds some", f.Shown(dir))
	}
	return f, nil
}

// unreadFindings say what is missing from a reading of the folder.
func unreadFindings(f specfolder.Folder) []Finding {
	var findings []Finding
	for _, found := range lint.Unread(f.Spec) {
		findings = append(findings, Finding{Rule: found.Rule, Path: f.Shown(found.Path), Line: found.Line, Column: found.Column,
			Message: found.Message, Hint: found.Hint, Level: LevelError})
	}
	return findings
}

// viewReadable is viewFolder for an operation that has no findings in which to report a broken ledger.
func viewReadable[T any](e *Engine, name string, options item.Options, op func(specfolder.Folder) *T) (*T, error) {
	var broken error
	result, err := viewFolder(e, name, options, func(f specfolder.Folder) *T {
		broken = f.Err
		return op(f)
	})
	if broken != nil {
		return nil, publicError(broken)
	}
	return result, err
}

func folderID(f specfolder.Folder) string {
	if f.Item != nil {
		return f.Item.State.Item.ID
	}
	return filepath.Base(filepath.Join(f.Root, f.Dir))
}

func (e *Engine) subject(trees *specfolder.Trees, name string) (specfolder.Place, error) {
	place, missing := trees.At(name)
	if missing == nil {
		if _, isItem := place.Folder(); isItem {
			return place, nil
		}
	}
	// An item's id goes before a folder of the same name that is no spec.
	dir, err := inWorkspace(e, func(w *item.Workspace) (*string, error) {
		dir, err := w.Locate(name)
		dir = w.Abs(dir)
		return &dir, err
	})
	switch {
	case err == nil:
		return trees.At(*dir)
	case name == "":
		return place, err
	}
	return placeOf(trees, name)
}

// folderFindings holds a managed item to its gates and its ledger, and a foreign folder to the
// structural rules at the levels that the config sets.
func folderFindings(f specfolder.Folder) []Finding {
	findings := []Finding{}
	switch {
	case f.Err != nil:
		refusal := publicError(f.Err)
		if findings = refusal.Findings; len(findings) == 0 {
			findings = []Finding{{Rule: "unreadable", Path: f.Dir, Line: 1, Column: 1, Message: refusal.Error(), Hint: refusal.Hint, Level: LevelError}}
		}
	case f.Item != nil && f.Item.Measured:
		findings = checkItem(f.Item)
	case f.Item != nil:
		findings = publicFindings(append(f.Item.Integrity(), specfolder.DocumentFindings(f.Item)...))
	default:
		for _, found := range lint.Foreign(f.Spec) {
			level := LevelError
			switch f.Config.Rules[found.Rule] {
			case "off":
				continue
			case "warning":
				level = LevelWarning
			}
			findings = append(findings, Finding{Rule: found.Rule, Path: found.Path, Line: found.Line, Column: found.Column, Message: found.Message, Hint: found.Hint, Level: level})
		}
	}
	for i := range findings {
		findings[i].Path = f.Shown(findings[i].Path)
	}
	return findings
}
