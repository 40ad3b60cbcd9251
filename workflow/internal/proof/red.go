package proof

import (
	"io/fs"
	"slices"

	"github.com/specgate/specgate/workflow/internal/item"
	"github.com/specgate/specgate/workflow/internal/ledger"
	"github.com/specgate/specgate/workflow/internal/testdiff"
)

// Baseline describes the current code, for a red.
func Baseline(it *item.Item) *ledger.Baseline {
	scope, isTest := it.Scope(), testdiff.Files(it)
	b := &ledger.Baseline{Source: sourceDigest(it, isTest), On: it.Base.MergeBase}
	for _, f := range it.Diff.Files {
		if isTest(f.Path) || len(testdiff.Text(f.Path, f.New(), isTest)) > 0 {
			content, _ := fs.ReadFile(it.Workspace.FS, f.Path) // a deleted file is marked as empty
			content = testdiff.Text(f.Path, content, isTest)
			b.Tests = append(b.Tests, ledger.FileMark{Path: f.Path, Size: len(content), Hash: ledger.Hash(content)})
		}
		if !isTest(f.Path) && scope.Code(f.Path) {
			b.On = ""
		}
	}
	return b
}

func sourceDigest(it *item.Item, isTest func(string) bool) string {
	scope := it.Scope()
	return it.Tree.Digest(func(file string) bool { return scope.Code(file) && !isTest(file) })
}

// redOf returns the recorded failure of a command if it still says something: the code has changed
// since, and the tests have not. Other tests that were added, as a file or at the end of one, are no edit.
func redOf(it *item.Item, command string) (red ledger.Red, lapsed bool) {
	red, ok := it.Snapshot.State.Reds[ledger.Key(command)]
	if !ok {
		return ledger.Red{}, false
	}
	isTest := testdiff.Files(it)
	if it.Snapshot.State.Lost[red.Evidence] || red.Source == sourceDigest(it, isTest) {
		return ledger.Red{}, true
	}
	for _, mark := range red.Tests {
		content, _ := fs.ReadFile(it.Workspace.FS, mark.Path) // a deleted file is empty
		content = testdiff.Text(mark.Path, content, isTest)
		if len(content) < mark.Size || ledger.Hash(content[:mark.Size]) != mark.Hash || !testdiff.OnlyAdds(mark.Path, content[:mark.Size], content) {
			return ledger.Red{}, true
		}
	}
	for _, f := range it.Diff.Files {
		marked := slices.ContainsFunc(red.Tests, func(m ledger.FileMark) bool { return m.Path == f.Path })
		old, now := testdiff.Text(f.Path, f.Old(), isTest), testdiff.Text(f.Path, f.New(), isTest)
		if !marked && f.OldMode != 0 && (f.Binary && isTest(f.Path) || !testdiff.OnlyAdds(f.Path, old, now)) {
			return ledger.Red{}, true
		}
	}
	return red, false
}
