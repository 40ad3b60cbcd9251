// Package testdiff tells a branch's tests from its code, and says what the branch has done to them.
package testdiff

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/specgate/specgate/workflow/internal/gate"
	"github.com/specgate/specgate/workflow/internal/item"
	"github.com/specgate/specgate/workflow/internal/repo"
	"github.com/specgate/specgate/workflow/internal/runner"
)

// Files returns the function that tells the item's tests from its code: what tests.files
// matches, and any script that a test or a check runs and whose name says that it is a test.
func Files(it *item.Item) func(file string) bool {
	scripts := map[string]bool{}
	for _, command := range commandsOf(it.Snapshot) {
		for _, script := range runner.CallsOf(command).Scripts {
			name := strings.ToLower(path.Base(script))
			scripts[script] = slices.ContainsFunc([]string{"test", "check", "spec", "verify", "repro", "smoke"}, func(word string) bool {
				return slices.Contains(strings.FieldsFunc(name, func(r rune) bool { return r < 'a' || r > 'z' }), word)
			})
		}
	}
	scope := it.Scope()
	return func(file string) bool { return scripts[file] || scope.Test(file) }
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

func commandsOf(s *gate.Snapshot) (commands []string) {
	for _, test := range s.AllTests() {
		commands = append(commands, test.Command)
	}
	for _, check := range s.Checks() {
		commands = append(commands, check.Run)
	}
	return commands
}

// Changes names the tests that the branch deletes, and those that it newly skips.
func Changes(it *item.Item) (deleted, skipped []string) {
	isTest, renames := Files(it), Renames(it)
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
	// A test that went to another file, or only has another name, is not deleted.
	return slices.DeleteFunc(deleted, func(name string) bool {
		if added[name] <= 0 {
			name = renames[name]
		}
		added[name]--
		return added[name] >= 0
	}), skipped
}

// Renames pairs the name of each test that left a file with that of one which came to a file, and is
// the same but for its name.
func Renames(it *item.Item) map[string]string {
	isTest := Files(it)
	// bodies gives the tests that one side of a file has and the other lacks, by their text less the name.
	bodies := func(into map[string][]string, file string, side, other []byte) {
		kept := runner.Blocks(file, Text(file, other, isTest))
		for _, b := range runner.Blocks(file, Text(file, side, isTest)) {
			if b.Test && !slices.ContainsFunc(kept, func(k runner.Block) bool { return k.Test && k.Name == b.Name }) {
				body := strings.ReplaceAll(strings.Join(b.Lines, "\n"), b.Name, "")
				into[body] = append(into[body], b.Name)
			}
		}
	}
	left, came := map[string][]string{}, map[string][]string{}
	for _, f := range it.Diff.Files {
		bodies(left, f.Path, f.Old(), f.New())
		bodies(came, f.Path, f.New(), f.Old())
	}
	renames := map[string]string{}
	for body, names := range left {
		for i, name := range names[:min(len(names), len(came[body]))] {
			renames[name] = came[body][i]
		}
	}
	return renames
}
