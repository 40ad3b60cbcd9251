package item

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"syscall"

	"github.com/specgate/specgate/workflow/internal/ledger"
	"github.com/specgate/specgate/workflow/internal/runner"
)

// Baseline describes the current code, for a red.
func (it *Item) Baseline() *ledger.Baseline {
	scope, isTest := it.Scope(), it.TestFiles()
	b := &ledger.Baseline{Source: it.sourceDigest(isTest), On: it.Base.MergeBase}
	for _, f := range it.Diff.Files {
		if _, inline := splitInline(f.Path, f.New()); isTest(f.Path) || inline != nil {
			content, _ := fs.ReadFile(it.FS, f.Path) // a deleted file is marked as empty
			content = testText(f.Path, content, isTest)
			b.Tests = append(b.Tests, ledger.FileMark{Path: f.Path, Size: len(content), Hash: ledger.Hash(content)})
		}
		if !isTest(f.Path) && scope.Code(f.Path) {
			b.On = ""
		}
	}
	return b
}

func (it *Item) sourceDigest(isTest func(string) bool) string {
	scope := it.Scope()
	return it.Tree.Digest(func(file string) bool { return scope.Code(file) && !isTest(file) })
}

// Red returns the recorded failure of a command if it still says something: the code has changed
// since, and the tests have not. Other tests that were added, as a file or at the end of one, are no edit.
func (it *Item) Red(command string) (red ledger.Red, lapsed bool) {
	red, ok := it.State.Reds[ledger.Key(command)]
	if !ok {
		return ledger.Red{}, false
	}
	isTest := it.TestFiles()
	if it.State.Lost[red.Evidence] || red.Source == it.sourceDigest(isTest) {
		return ledger.Red{}, true
	}
	for _, mark := range red.Tests {
		content, _ := fs.ReadFile(it.FS, mark.Path) // a deleted file is empty
		content = testText(mark.Path, content, isTest)
		if len(content) < mark.Size || ledger.Hash(content[:mark.Size]) != mark.Hash || !onlyAddsTests(mark.Path, content[:mark.Size], content) {
			return ledger.Red{}, true
		}
	}
	for _, f := range it.Diff.Files {
		marked := slices.ContainsFunc(red.Tests, func(m ledger.FileMark) bool { return m.Path == f.Path })
		old, now := testText(f.Path, f.Old(), isTest), testText(f.Path, f.New(), isTest)
		if !marked && f.OldMode != 0 && (f.Binary && isTest(f.Path) || !onlyAddsTests(f.Path, old, now)) {
			return ledger.Red{}, true
		}
	}
	return red, false
}

// onlyAddsTests reports whether a file is as it was, but for new tests at its end. Any other line
// there can change a verdict: a script's last line is its exit code, and a second def replaces the first.
func onlyAddsTests(file string, old, now []byte) bool {
	if bytes.Equal(old, now) {
		return true
	}
	had, _ := runner.TestChanges(file, old, nil)
	come, _ := runner.TestChanges(file, now, old)
	return bytes.HasPrefix(now, old) && len(come) > 0 && !slices.ContainsFunc(come, func(name string) bool { return slices.Contains(had, name) })
}

// Overlay makes the changed files for which include holds the same in dir as they are in the checkout.
func (it *Item) Overlay(dir string, include func(file string) bool) error {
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
		if err := copyFile(it.root, target, file); err != nil {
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
