package specfolder

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/specgate/specgate/workflow/internal/config"
	"github.com/specgate/specgate/workflow/internal/gate"
	"github.com/specgate/specgate/workflow/internal/item"
	"github.com/specgate/specgate/workflow/internal/ledger"
	"github.com/specgate/specgate/workflow/internal/refusal"
)

// Tree is a repository or a plain folder that is open for reading. Its paths start at Root.
type Tree struct {
	Finder
	Root string
	// Top is the folder that a search of everything starts from.
	Top    string
	Config *config.Config
	// ConfigErr is why Config is the default one, if the tree's own could not be read.
	ConfigErr error

	// base is the folder that shown paths start from. With absolute, those outside it are shown whole.
	base     string
	absolute bool
	root     *os.Root
}

// Trees opens each tree once, however many paths lead into it. It must be closed.
type Trees struct {
	// Dir is where relative paths start.
	Dir  string
	open map[string]*Tree
}

// Place is a file or a folder in a tree.
type Place struct {
	*Tree
	Path  string
	IsDir bool
}

// At returns the place that a user's path names.
func (ts *Trees) At(name string) (Place, error) {
	from, err := realPath(ts.Dir)
	if err != nil {
		return Place{}, err
	}
	full := name
	if !filepath.IsAbs(name) {
		full = filepath.Join(from, name)
	}
	dir, file := full, ""
	info, err := os.Stat(full)
	if err != nil || !info.IsDir() {
		// A link to a file, broken or not, is taken where it lies, and reported there.
		dir, file = filepath.Split(filepath.Clean(full))
		_, err = os.Lstat(full)
	}
	if err == nil {
		dir, err = realPath(dir)
	}
	var t *Tree
	if err == nil {
		t, err = ts.tree(from, dir, filepath.IsAbs(name))
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return Place{}, refusal.New(refusal.Usage, "`specgate status --all` lists the spec folders", "cannot read %s: %v", name, pathErr.Err)
	} else if err != nil {
		return Place{}, err
	}
	return Place{t, path.Join(t.relative(dir), file), file == ""}, nil
}

func realPath(name string) (string, error) {
	name, err := filepath.Abs(name)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(name)
}

func (ts *Trees) tree(from, dir string, absolute bool) (*Tree, error) {
	top, repository := Top(dir)
	if t := ts.open[top]; t != nil {
		return t, nil
	}
	t := &Tree{Root: top, base: from, absolute: absolute}
	if base, inRepository := Top(from); inRepository {
		t.base = base
	}
	var err error
	if t.root, err = os.OpenRoot(top); err != nil {
		return nil, err
	}
	if t.Config, t.ConfigErr = item.ReadConfig(t.root.FS()); t.ConfigErr != nil {
		t.Config = config.Default()
	}
	// A folder that stands alone is read from above, since its name and its parent's tell its layout.
	if _, home := upwards(top, homes...); !repository && !home {
		if above, err := os.OpenRoot(filepath.Dir(filepath.Dir(top))); err == nil {
			_ = t.root.Close()
			t.Root, t.root = above.Name(), above
		}
	}
	t.Top, t.Finder = t.relative(top), Finder{FS: t.root.FS(), Specs: t.Config.Specs, OneRepository: repository}
	if ts.open == nil {
		ts.open = map[string]*Tree{}
	}
	ts.open[top] = t
	return t, nil
}

// Close releases the trees.
func (ts *Trees) Close() {
	for _, t := range ts.open {
		_ = t.root.Close()
	}
}

func (t *Tree) relative(dir string) string {
	rel, _ := filepath.Rel(t.Root, dir) // both are absolute, and one holds the other
	return filepath.ToSlash(rel)
}

// Shown returns a path as the user should see it: from the root of the repository that they are in,
// or outside one, from where they are.
func (t *Tree) Shown(name string) string {
	if t.base == t.Root {
		return name
	}
	full := filepath.Join(t.Root, filepath.FromSlash(name))
	if rel, err := filepath.Rel(t.base, full); err == nil && (!t.absolute || filepath.IsLocal(rel)) {
		full = rel
	}
	return filepath.ToSlash(full)
}

// Managed reports whether a folder is one of the engine's items. Another program's ledger.jsonl makes none.
func (t *Tree) Managed(dir string) bool {
	exists := func(name string) bool {
		_, err := fs.Lstat(t.FS, path.Join(dir, name))
		return err == nil
	}
	return exists(ledger.FileName) && (path.Dir(dir) == t.Specs || exists(gate.LogName))
}

// Folder returns the item that a place lies in, or else the place's own folder.
func (p Place) Folder() (dir string, isItem bool) {
	own := p.Path
	if !p.IsDir {
		own = path.Dir(own)
	}
	for at := 0; at <= len(own); at++ {
		if at < len(own) && own[at] != '/' {
			continue
		}
		if entries, err := fs.ReadDir(p.FS, own[:at]); err == nil && !p.holdsItems(own[:at]) && p.isItem(own[:at], entries, false) {
			return own[:at], true
		}
	}
	return own, false
}

// Items returns the item that a place lies in, or else the items under it.
func (p Place) Items() []string {
	dir, isItem := p.Folder()
	if isItem {
		return []string{dir}
	}
	found := p.Find(dir)
	if !p.IsDir && (len(found) != 1 || found[0] != dir) {
		return nil
	}
	return found
}

// Named returns the items whose folder has that name.
func (t *Tree) Named(name string) (found []string) {
	for _, dir := range t.Find(t.Top) {
		if strings.EqualFold(path.Base(dir), name) {
			found = append(found, dir)
		}
	}
	return found
}
