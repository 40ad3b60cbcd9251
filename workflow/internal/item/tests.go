package item

import (
	"path"
	"slices"
	"strings"

	"github.com/specgate/specgate/workflow/internal/repo"
	"github.com/specgate/specgate/workflow/internal/runner"
)

// TestFiles returns the function that tells the item's tests from its code: what tests.files
// matches, and any script that a test command runs and whose name says that it is a test.
func (it *Item) TestFiles() func(file string) bool {
	scripts := map[string]bool{}
	for _, test := range it.AllTests() {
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

// TestChanges names the tests that the branch deletes, and those that it newly skips.
func (it *Item) TestChanges() (deleted, skipped []string) {
	isTest := it.TestFiles()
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
