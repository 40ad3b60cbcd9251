// Package specfolder finds the spec folders of every layout in a tree, and visits them on all cores.
package specfolder

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/specgate/specgate/specdocs"
)

// homes are where the layouts keep their items, relative to a project.
var homes = []string{".specgate", ".kiro/specs", "openspec/changes", "docs/specs", "docs/plans", ".specify"}

// Top returns the folder to search from dir, which must be absolute: the root of the repository,
// or outside one the nearest folder upwards that keeps specs, or else dir itself.
func Top(dir string) (top string, repository bool) {
	if top, found := upwards(dir, ".git"); found {
		return top, true
	}
	top, _ = upwards(dir, homes...)
	return top, false
}

func upwards(dir string, names ...string) (string, bool) {
	for at := dir; ; at = filepath.Dir(at) {
		for _, name := range names {
			if _, err := os.Lstat(filepath.Join(at, name)); err == nil {
				return at, true
			}
		}
		if at == filepath.Dir(at) {
			return dir, false
		}
	}
}

// Finder looks for work items.
type Finder struct {
	FS fs.FS
	// Specs is the folder that the configuration names for the engine's own items.
	Specs string
	// OneRepository leaves out the repositories and worktrees that are nested in this one.
	OneRepository bool
}

// Find returns the items at or under dir in the order of their paths. A folder where items are
// kept and that cannot be listed is returned as one, so that reading it reports the fault.
func (f Finder) Find(dir string) []string {
	entries, err := fs.ReadDir(f.FS, dir)
	if err != nil {
		return []string{dir}
	}
	found := f.search(nil, dir, entries)
	if len(found) == 0 && f.isItem(dir, entries, true) {
		return []string{dir}
	}
	return found
}

func (f Finder) search(found []string, dir string, entries []fs.DirEntry) []string {
	if f.isItem(dir, entries, false) {
		return append(found, dir)
	}
	for _, e := range entries {
		child := path.Join(dir, e.Name())
		if e.Type()&fs.ModeSymlink != 0 && path.Ext(child) == "" && (f.holdsItems(dir) || f.holdsItems(child)) {
			// A link within the tree is passed over, as its target is found under its own name.
			if _, err := fs.Stat(f.FS, child); err != nil {
				found = append(found, child)
			}
		}
		if !e.IsDir() || f.skips(child) {
			continue
		}
		children, err := fs.ReadDir(f.FS, child)
		switch {
		case err != nil && (f.holdsItems(dir) || f.holdsItems(child)):
			found = append(found, child)
		case !f.OneRepository || !slices.Contains(names(children), ".git"):
			found = f.search(found, child, children)
		}
	}
	return found
}

func names(entries []fs.DirEntry) []string {
	list := make([]string, len(entries))
	for i, e := range entries {
		list[i] = e.Name()
	}
	return list
}

// skips is true of the folders that hold other people's specs, or only examples of them.
func (f Finder) skips(dir string) bool {
	name := path.Base(dir)
	if f.Specs == dir || strings.HasPrefix(f.Specs, dir+"/") || name == ".kiro" {
		return false
	}
	return strings.HasPrefix(name, ".") || name == "node_modules" ||
		!f.holdsItems(path.Dir(dir)) && slices.Contains([]string{"vendor", "testdata", "fixtures", "templates", "template"}, name)
}

func (f Finder) holdsItems(dir string) bool {
	return dir == f.Specs || slices.Contains([]string{"specs", "plans", "changes", "archive"}, strings.ToLower(path.Base(dir)))
}

// isItem asks more of a folder that lies outside the usual places, since a manual can have a page
// called tasks.md. A folder that the user named needs only to look like an item.
func (f Finder) isItem(dir string, entries []fs.DirEntry, named bool) bool {
	list := names(entries)
	layout, ok := specdocs.LayoutOf(dir, list)
	if !ok || named {
		return ok
	}
	if dir != "." && f.holdsItems(path.Dir(dir)) {
		return true
	}
	if dir == "." || f.holdsItems(dir) {
		return false
	}
	known, folders, index := 0, false, false
	for _, e := range entries {
		switch name := strings.ToLower(e.Name()); name {
		case "requirements.md", "bugfix.md", "spec.md", "proposal.md", "design.md", "testing-plan.md", "plan.md", "tasks.md", "execution-log.md":
			known++
		case "specs", "plans", "docs", "openspec", ".kiro":
			if name != "specs" || layout != specdocs.OpenSpec {
				return false
			}
		case "readme.md", "index.md":
			index = true
		default:
			folders = folders || e.IsDir()
		}
	}
	return known > 1 || known == 1 && (layout == specdocs.TaskFiles || !folders && !index && len(entries) <= 3)
}
