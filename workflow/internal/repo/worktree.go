package repo

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
)

const worktreePrefix = "specgate-worktree-"

// WasTempWorktree reports whether dir is named as a temporary worktree is, and is gone.
func WasTempWorktree(dir string) bool {
	_, err := os.Lstat(dir)
	return strings.HasPrefix(filepath.Base(dir), worktreePrefix) && os.IsNotExist(err)
}

// TempWorktree checks a commit out, detached and in full, in a temporary folder. No hook runs.
func (r *Repo) TempWorktree(ctx context.Context, commit string) (dir string, remove func(), err error) {
	id, err := r.resolve(commit)
	if err != nil {
		return "", nil, err
	}
	done := r.lockWorktrees()
	defer done()
	r.pruneWorktrees()
	home, err := os.MkdirTemp("", worktreePrefix)
	if err != nil {
		return "", nil, noTempFolder(err)
	}
	if resolved, err := filepath.EvalSymlinks(home); err == nil {
		home = resolved
	}
	// The lock ends with this process, which is how a later run tells a leftover from a worktree in use.
	inUse := flock.New(filepath.Join(home, "in-use"))
	name := filepath.Base(home)
	remove = func() {
		done := r.lockWorktrees()
		os.RemoveAll(filepath.Join(r.commonDir, "worktrees", name))
		done()
		inUse.Close()
		removeTree(home)
	}
	dir = filepath.Join(home, name)
	if err = inUse.Lock(); err == nil {
		_, err = r.run(ctx, call{
			args:   []string{"worktree", "add", "--quiet", "--detach", dir, id.String()},
			config: []string{"core.sparseCheckout=false"},
		})
	}
	if err != nil {
		done()
		remove()
		return "", nil, err
	}
	return dir, remove, nil
}

// lockWorktrees takes turns at the list of worktrees: `git worktree add` reads all of it, and fails on
// an entry that is half made or half removed. done may be called twice.
func (r *Repo) lockWorktrees() (done func()) {
	folder := filepath.Join(r.commonDir, "specgate")
	turn := flock.New(filepath.Join(folder, "worktrees"), flock.SetPermissions(0o666))
	if os.MkdirAll(folder, 0o777) == nil {
		_ = turn.Lock() // where that cannot be written, git says so next
	}
	return func() { turn.Close() }
}

func noTempFolder(err error) error {
	return &Error{Cause: fmt.Sprintf("cannot make a temporary folder: %v", err), Hint: "point TMPDIR at a writable one"}
}

// pruneWorktrees removes what killed runs left. `git worktree prune` would also forget the user's own
// worktrees on a drive that is not mounted.
func (r *Repo) pruneWorktrees() {
	entries, _ := os.ReadDir(filepath.Join(r.commonDir, "worktrees"))
	for _, entry := range entries {
		name := entry.Name()
		if !strings.HasPrefix(name, worktreePrefix) {
			continue
		}
		record := filepath.Join(r.commonDir, "worktrees", name)
		home := filepath.Join(os.TempDir(), name)
		if link := readPointer(filepath.Join(record, "gitdir"), ""); link != "" {
			home = filepath.Dir(filepath.Dir(link))
		}
		if filepath.Base(home) != name {
			continue
		}
		inUse := flock.New(filepath.Join(home, "in-use"))
		if abandoned, _ := inUse.TryLock(); abandoned || !exists(home) {
			inUse.Close()
			removeTree(home)
			os.RemoveAll(record)
		}
	}
}

// removeTree also removes read-only folders, such as those of a module cache.
func removeTree(dir string) {
	if os.RemoveAll(dir) == nil {
		return
	}
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	os.RemoveAll(dir)
}
