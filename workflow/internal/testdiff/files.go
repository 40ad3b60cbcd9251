// Package testdiff tells a branch's tests from its code, and says what the branch has done to them.
package testdiff

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"syscall"

	"github.com/specgate/specgate/workflow/internal/item"
	"github.com/specgate/specgate/workflow/internal/repo"
	"github.com/specgate/specgate/workflow/internal/runner"
)

// Files returns the function that tells the item's tests from its code: what tests.files
// matches, and any script that a test command runs and whose name says that it is a test.
func Files(it *item.Item) func(file string) bool {
	scripts := map[string]bool{}
	for _, test := range it.Snapshot.AllTests() {
		for _, script := range runner.CallsOf(test.Command).Scripts {
			name := strings.ToLower(path.Base(script))
			scripts[script] = slices.ContainsFunc([]string{"test", "check", "spec", "verify", "repro", "smoke"}, func(word string) bool {
				return slices.Contains(strings.FieldsFunc(name, func(r rune) bool { return r < 'a' || r > 'z' }), word)
			})
		}
	}
	scope := it.Scope()
	return func(file string) bool { return scripts[file] || scope.Test(file) }
}

// Changes names the tests that the branch deletes, and those that it newly skips.
func Changes(it *item.Item) (deleted, skipped []string) {
	isTest := Files(it)
	added := map[string]int{}
	for _, f := range it.Diff.Files {
		gone, off := runner.TestChanges(f.Path, f.Old(), f.New())
		if len(gone) == 0 && f.NewMode == 0 && isTest(f.Path) {
			gone = []string{f.Path}
		}
		deleted, skipped = append(deleted, gone...), append(skipped, off...)
		for _, name := range newTests(f, isTest) {
			added[name]++
		}
	}
	// A test that went to another file is not deleted.
	return slices.DeleteFunc(deleted, func(name string) bool { added[name]--; return added[name] >= 0 }), skipped
}

// newTests names the tests that a file gains, if it is one in which they will be found and run.
func newTests(f repo.FileChange, isTest func(string) bool) []string {
	hidden := strings.Contains("/"+f.Path, "/testdata/") || strings.HasPrefix(path.Base(f.Path), "_")
	if hidden || !isTest(f.Path) && path.Ext(f.Path) != ".rs" {
		return nil
	}
	come, _ := runner.TestChanges(f.Path, f.New(), f.Old())
	return come
}

// OnlyAdds reports whether a file is as it was, but for new tests at its end. Any other line
// there can change a verdict: a script's last line is its exit code, and a second def replaces the first.
func OnlyAdds(file string, old, now []byte) bool {
	if bytes.Equal(old, now) {
		return true
	}
	had, _ := runner.TestChanges(file, old, nil)
	come, _ := runner.TestChanges(file, now, old)
	return bytes.HasPrefix(now, old) && len(come) > 0 && !slices.ContainsFunc(come, func(name string) bool { return slices.Contains(had, name) })
}

// OverlayAll gives dir, which holds the merge base, the whole change.
func OverlayAll(it *item.Item, dir string) error {
	return overlay(it, dir, func(string) bool { return true })
}

// overlay makes the changed files for which include holds the same in dir as they are in the checkout.
func overlay(it *item.Item, dir string, include func(file string) bool) error {
	target, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer target.Close()
	var files []string
	for _, f := range it.Diff.Files {
		if !include(f.Path) {
			continue
		}
		if err := target.RemoveAll(f.Path); err != nil && !errors.Is(err, syscall.ENOTDIR) {
			return err
		}
		if f.NewMode != 0 {
			files = append(files, f.Path)
		}
	}
	for _, file := range files {
		if err := copyFile(it.Workspace.Root, target, file); err != nil {
			return err
		}
	}
	return nil
}

func copyFile(from, to *os.Root, file string) error {
	info, err := from.Lstat(file)
	if err != nil || info.IsDir() {
		return err
	}
	if err := to.MkdirAll(path.Dir(file), 0o777); err != nil {
		return err
	}
	if info.Mode()&fs.ModeSymlink != 0 {
		link, err := from.Readlink(file)
		if err != nil {
			return err
		}
		return to.Symlink(link, file)
	}
	data, err := from.ReadFile(file)
	if err != nil {
		return err
	}
	return to.WriteFile(file, data, info.Mode().Perm())
}

// splitInline parts a Rust source file from the test module at its end. Other files have none.
func splitInline(file string, content []byte) (code, tests []byte) {
	const marker = "\n#[cfg(test)]"
	if i := bytes.LastIndex(content, []byte(marker)); path.Ext(file) == ".rs" && i >= 0 {
		if bytes.HasPrefix(bytes.TrimSpace(content[i+len(marker):]), []byte("mod ")) {
			return content[:i], content[i:]
		}
	}
	return content, nil
}

// Text returns the part of a file that is tests, in a form that a new test only adds to.
func Text(file string, content []byte, isTest func(string) bool) []byte {
	if isTest(file) {
		return content
	}
	_, tests := splitInline(file, content)
	return bytes.TrimSuffix(bytes.TrimSpace(tests), []byte("}"))
}

// OverlayTests gives dir, which holds the merge base, the branch's tests and none of its other code.
func OverlayTests(it *item.Item, dir string) error {
	isTest := Files(it)
	if err := overlay(it, dir, isTest); err != nil {
		return err
	}
	target, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer target.Close()
	for _, f := range it.Diff.Files {
		if _, tests := splitInline(f.Path, f.New()); tests != nil && f.OldMode == f.NewMode && !isTest(f.Path) {
			code, _ := splitInline(f.Path, f.Old())
			if err := target.WriteFile(f.Path, append(bytes.Clone(code), tests...), 0o666); err != nil {
				return err
			}
		}
	}
	return nil
}
