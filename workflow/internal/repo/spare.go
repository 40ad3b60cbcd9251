package repo

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// Copying a large folder of dependencies for each worktree is slow, and links would let a test damage the
// original. So a worktree's copy is kept as a spare when the worktree goes, and the next one takes it.

// spareLife is how long a spare that nobody takes is kept.
const spareLife = 14 * 24 * time.Hour

// spares is called what test runners pass over. Some, such as Jest 25, would collect the dependencies' tests from inside .git.
func (r *Repo) spares() string { return filepath.Join(r.Private("spare"), "node_modules") }

// borrowedList is beside the worktree, and has two fields for each folder: its spare's name and its place.
func borrowedList(dir string) string { return filepath.Join(filepath.Dir(dir), "borrowed") }

// TakeSpare moves an earlier copy of the folder source, if there is one, to target. It may be in any state.
// What is at target when the temporary worktree dir is removed becomes the next spare.
func (r *Repo) TakeSpare(dir, source, target string) {
	name := fmt.Sprintf("%.8x", sha256.Sum256([]byte(source)))
	_ = os.Rename(filepath.Join(r.spares(), name), target) // without one, the caller copies all
	if list, err := os.OpenFile(borrowedList(dir), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o666); err == nil {
		fmt.Fprint(list, joinNUL([]string{name, target}))
		list.Close()
	}
}

// keepSpares can only move a folder within one file system. What it cannot move goes with the worktree.
func (r *Repo) keepSpares(dir string) {
	list, _ := os.ReadFile(borrowedList(dir))
	for fields := splitNUL(string(list)); len(fields) >= 2; fields = fields[2:] {
		spare := filepath.Join(r.spares(), filepath.Base(fields[0]))
		// A test may have put a link to the checkout in the place of the folder, or of one above it.
		folder, err := filepath.EvalSymlinks(fields[1])
		if err != nil || folder != fields[1] || !strings.HasPrefix(folder, filepath.Dir(dir)+string(filepath.Separator)) {
			continue
		}
		if os.MkdirAll(r.spares(), 0o777) == nil && os.Chtimes(folder, time.Time{}, time.Now()) == nil {
			_ = os.Rename(folder, spare)
		}
	}
	sweep(r.spares(), func(info os.FileInfo) bool { return time.Since(info.ModTime()) > spareLife })
	sweep(filepath.Dir(r.spares()), func(info os.FileInfo) bool { return info.Name() != filepath.Base(r.spares()) })
}

func sweep(dir string, unwanted func(os.FileInfo) bool) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && unwanted(info) {
			RemoveTree(filepath.Join(dir, entry.Name()))
		}
	}
}
