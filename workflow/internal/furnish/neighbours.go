package furnish

import (
	"os"
	"path"
	"path/filepath"
	"strings"

	"golang.org/x/mod/modfile"
)

// goWorkspace gives the worktree its own copy of a go.work that lies outside the checkout.
func (m *Room) goWorkspace() error {
	file := m.getenv("GOWORK")
	_, inside := within(m.dir, file)
	if inside || file == "off" || file == "" && (exists(m.there("go.work")) || len(m.named("go.mod")) == 0) {
		return nil
	}
	for _, dir := range ancestors(m.checkout) {
		if above := filepath.Join(dir, "go.work"); file == "" && exists(above) {
			file = above
		}
	}
	work, err := modfile.ParseWork(file, []byte(read(file)), nil)
	if err != nil || len(work.Use) == 0 {
		return nil // go says what is wrong with it
	}
	relocate := func(line *modfile.Line, dir string) {
		if !filepath.IsAbs(dir) {
			dir = filepath.Join(filepath.Dir(file), dir)
		}
		dir, _ = m.moves.path(dir)
		line.Token[len(line.Token)-1] = modfile.AutoQuote(dir)
	}
	for _, use := range work.Use {
		relocate(use.Syntax, use.Path)
	}
	for _, r := range work.Replace {
		if r.New.Version == "" {
			relocate(r.Syntax, r.New.Path)
		}
	}
	own := filepath.Join(m.home, "workspace.work")
	m.setenv("GOWORK", own)
	if err := m.moves.copyFile(file+".sum", own+".sum", false); err != nil {
		return err
	}
	return replace(own, string(modfile.Format(work.Syntax)))
}

// linkNeighbours lets a dependency on a folder beside the checkout, such as ../shared, be found from the
// worktree. The checkout's own name leads to the worktree.
func (m *Room) linkNeighbours() error {
	manifests := m.named("go.mod", "Cargo.toml", "package.json", "pyproject.toml", "Gemfile", "composer.json", "mix.exs", "pubspec.yaml")
	for _, file := range append(manifests, "go.work") {
		words := strings.FieldsFunc(read(m.there(file)), func(r rune) bool { return strings.ContainsRune(" \t\r\n\"'`:=,", r) })
		for _, word := range words {
			rest, outside := strings.CutPrefix(path.Join(path.Dir(file), word), "../")
			name, _, _ := strings.Cut(rest, "/")
			neighbour, link := filepath.Join(filepath.Dir(m.checkout), name), filepath.Join(m.home, name)
			// A script in a manifest may name a build folder, which is not to be shared.
			built := listed(outputFolders, name) && !exists(filepath.Join(filepath.Dir(m.checkout), rest, path.Base(file)))
			if !strings.HasPrefix(word, "../") || !outside || built || !isDir(neighbour) || exists(link) {
				continue
			}
			neighbour, _ = m.moves.path(neighbour)
			_ = os.Symlink(neighbour, link) // where links are not allowed, the build says what it lacks
		}
	}
	return nil
}
