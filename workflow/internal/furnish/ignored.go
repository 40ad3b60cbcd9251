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

// maxDepth limits the search in an ignored folder of no known kind.
const maxDepth = 3

func (m *Room) bringIgnored(ctx context.Context, ignored []string) error {
	// A virtual environment may ignore itself from within, and git then lists what it holds.
	for _, file := range ignored {
		if dir := path.Dir(file); dir != "." && path.Base(file) == ".gitignore" && strings.Contains(read(m.here(file)), "*") &&
			!slices.ContainsFunc(m.files, func(f string) bool { return strings.HasPrefix(f, dir+"/") }) {
			ignored = append(slices.DeleteFunc(slices.Clone(ignored), func(f string) bool { return strings.HasPrefix(f, dir+"/") }), dir)
		}
	}
	for _, file := range ignored {
		if err := m.bring(ctx, file, 0); err != nil {
			return err
		}
	}
	return nil
}

func (m *Room) bring(ctx context.Context, file string, depth int) error {
	from, to := m.here(file), m.there(file)
	info, err := os.Stat(from)
	if err != nil || resolve(to) != to {
		return nil
	}
	k := classify(file, info.IsDir(), func(other string) bool { return exists(m.here(other)) })
	// A package that the worktree lacks gets no folder there, since tools would take that for the package.
	homeless := !exists(filepath.Dir(to)) && exists(filepath.Join(filepath.Dir(from), "package.json"))
	switch {
	case info.IsDir() && k == unknown:
		return m.search(ctx, file, depth)
	case exists(to) || homeless || !m.wants(k, file, info):
		return nil
	}
	if os.MkdirAll(filepath.Dir(to), 0o777) != nil {
		return nil // the worktree has a file in that place
	}
	m.placed = append(m.placed, file)
	if info.IsDir() {
		return cmp.Or(m.copyFolder(ctx, from, to), m.dropCredentials(file))
	}
	return m.moves.copyFile(from, to, k != fixture)
}

// search looks into an ignored folder of no known kind. Hidden ones belong to tools.
func (m *Room) search(ctx context.Context, dir string, depth int) error {
	if depth >= maxDepth || strings.HasPrefix(path.Base(dir), ".") && path.Base(dir) != ".venvs" {
		return nil
	}
	for _, name := range names(m.here(dir)) {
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
		return true
	case record:
		return plain
	case setting:
		return plain && !m.Worker && !m.derived(file)
	case stamp:
		return plain && info.Size() <= maxText && !strings.Contains(read(m.here(file)), "\x00") && !m.derived(file)
	case fixture:
		return plain && !m.Worker && info.Mode()&0o111 == 0 && !m.derived(file)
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
