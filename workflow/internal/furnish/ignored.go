package furnish

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// These limit the search in an ignored folder of no known kind, and what is copied for each worktree.
const (
	maxDepth   = 4
	maxEntries = 1000
	maxFixture = 64 << 20
)

func (m *Room) bringIgnored(ctx context.Context, ignored []string) error {
	inhabited := map[string]bool{".": true}
	for _, file := range m.files {
		for dir := path.Dir(file); !inhabited[dir]; dir = path.Dir(dir) {
			inhabited[dir] = true
		}
	}
	seen := map[string]bool{}
	for _, file := range ignored {
		// With a rule such as dist/*, git lists what the folder holds.
		for !inhabited[path.Dir(file)] {
			file = path.Dir(file)
		}
		if seen[file] {
			continue
		}
		seen[file] = true
		if err := m.bring(ctx, file, 0); err != nil {
			return err
		}
	}
	return nil
}

func (m *Room) bring(ctx context.Context, file string, depth int) error {
	from, to := m.here(file), m.there(file)
	info, err := os.Stat(from)
	if err != nil {
		return nil // a link that leads nowhere
	}
	k := classify(file, info.IsDir(), func(other string) bool { return exists(m.here(other)) })
	if info.IsDir() && k == unknown {
		return m.search(ctx, file, depth)
	}
	if !m.wants(k, file, info) || exists(to) || resolve(to) != to {
		return nil
	}
	// A package that the worktree lacks gets no folder there, since tools would take that for the package.
	homeless := !exists(filepath.Dir(to)) && exists(filepath.Join(filepath.Dir(from), "package.json"))
	if homeless || os.MkdirAll(filepath.Dir(to), 0o777) != nil {
		return nil
	}
	m.placed = append(m.placed, file)
	if aim, ok := within(m.checkout, resolve(from)); ok && m.here(aim) != from && !m.repo.Ignored(aim) {
		return os.Symlink(m.there(aim), to)
	}
	if info.IsDir() {
		return cmp.Or(m.copyFolder(ctx, from, to), m.dropCredentials(file))
	}
	return m.moves.copyFile(from, to, k != fixture)
}

// search looks into an ignored folder of no known kind. Hidden ones belong to tools.
func (m *Room) search(ctx context.Context, dir string, depth int) error {
	hidden := strings.HasPrefix(path.Base(dir), ".") && path.Base(dir) != ".venvs"
	if depth >= maxDepth || hidden || resolve(m.here(dir)) != m.here(dir) {
		return nil
	}
	all := names(m.here(dir))
	for _, name := range all[:min(len(all), maxEntries)] {
		if err := m.bring(ctx, dir+"/"+name, depth+1); err != nil {
			return err
		}
	}
	return nil
}

func (m *Room) wants(k kind, file string, info fs.FileInfo) bool {
	plain := info.Mode().IsRegular()
	switch k {
	case dependencies:
		// Go copies a module that is replaced by a folder, and has its module cache to fall back on.
		mod, vendored := path.Join(path.Dir(file), "go.mod"), read(m.here(file+"/modules.txt"))
		return vendored == "" || !strings.Contains(vendored, "=> .") && read(m.here(mod)) == read(m.there(mod))
	case record:
		return plain
	case setting:
		return plain && !m.Worker && !m.derived(file)
	case stamp:
		return plain && info.Size() <= maxText && !strings.Contains(read(m.here(file)), "\x00") && !m.derived(file)
	case fixture:
		return plain && !m.Worker && info.Mode()&0o111 == 0 && info.Size() <= maxFixture && !m.derived(file)
	}
	return false
}

// derived reports whether a file may have been made from one that is not the same in the worktree, as
// version.js is from version.ts, and version.h from version.h.in.
func (m *Room) derived(file string) bool {
	stem := func(file string) string {
		stem, _, _ := strings.Cut(path.Base(file), ".")
		return stem
	}
	want := stem(file)
	return want != "" && slices.ContainsFunc(m.files, func(source string) bool {
		return stem(source) == want && !listed("*.example *.example.* *.sample *.dist", path.Base(source)) &&
			!listed("*.test.* *.spec.*", path.Base(source)) && read(m.here(source)) != read(m.there(source))
	})
}

// dropCredentials leaves a worker only those of Bundler's settings that say where the gems are.
func (m *Room) dropCredentials(dir string) error {
	config := m.there(dir + "/config")
	if !m.Worker || path.Base(dir) != ".bundle" || !exists(config) {
		return nil
	}
	lines := slices.DeleteFunc(strings.SplitAfter(read(config), "\n"), func(line string) bool {
		name, _, _ := strings.Cut(strings.TrimSpace(line), ":")
		return !listed("--- BUNDLE_PATH BUNDLE_WITH BUNDLE_WITHOUT BUNDLE_DEPLOYMENT BUNDLE_FROZEN BUNDLE_GEMFILE", name)
	})
	return replace(config, strings.Join(lines, ""))
}
