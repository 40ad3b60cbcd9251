package repo_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/specgate/specgate/workflow/internal/repo"
)

func TestBenchesComeAndGoSideBySide(t *testing.T) {
	c := newCheckout(t)
	r := c.open()
	var all sync.WaitGroup
	for range 8 {
		all.Go(func() {
			for range 3 {
				worktree, err := r.NewWorktree(t.Context(), "HEAD")
				if err != nil {
					t.Error(err)
					return
				}
				worktree.Remove()
			}
		})
	}
	all.Wait()
	equal(t, "worktrees", strings.Count(c.Git("worktree", "list", "--porcelain"), "worktree "), 1)
}

// drafted returns a commit on HEAD that edits "kept" and adds "new/[x] y", and leaves out an edit to "spare".
func drafted(t *testing.T, c checkout) (from repo.Head, commit string) {
	c.Write("kept", "old\n")
	c.Write("spare", "old\n")
	c.Commit("Two files")
	r := c.open()
	from, err := r.Head()
	check(t, err)
	worktree, err := r.NewWorktree(t.Context(), from.Commit)
	check(t, err)
	defer worktree.Remove()
	check(t, os.Mkdir(filepath.Join(worktree.Dir, "new"), 0o777))
	for _, name := range []string{"kept", "spare", "new/[x] y"} {
		check(t, os.WriteFile(filepath.Join(worktree.Dir, name), []byte("worker's\n"), 0o666))
	}
	changed, err := worktree.Changes(t.Context(), from.Commit)
	check(t, err)
	equal(t, "changes", strings.Join(changed, ","), "kept,new/[x] y,spare")
	draft, err := worktree.Draft(t.Context(), from.Commit, []string{"spare"})
	check(t, err)
	_, err = worktree.Merge(t.Context(), from.Commit, draft)
	check(t, err)
	commit, err = worktree.Commit(t.Context(), "Work")
	check(t, err)
	return from, commit
}

func TestFastForwardKeepsOtherUncommittedWork(t *testing.T) {
	c := newCheckout(t)
	from, commit := drafted(t, c)
	c.Write("spare", "staged\n")
	c.Git("add", "spare")
	c.Write("spare", "unstaged\n")
	c.Git("config", "branch."+from.Branch+".mergeOptions", "--no-ff")
	check(t, c.open().FastForward(from, commit))
	equal(t, "HEAD", strings.TrimSpace(c.Git("rev-parse", "HEAD")), commit)
	equal(t, "files", c.Read("kept")+c.Read("new/[x] y")+c.Read("spare"), "worker's\nworker's\nunstaged\n")
	equal(t, "index", strings.TrimSpace(c.Git("show", ":spare")), "staged")
	if err := c.open().FastForward(from, commit); !errors.Is(err, repo.ErrHeadMoved) {
		t.Errorf("from an old HEAD: %v", err)
	}
	c.Fsck()
}

func TestFastForwardRefusesToOverwrite(t *testing.T) {
	for name, work := range map[string]func(checkout){
		"an edit":                    func(c checkout) { c.Write("kept", "mine\n") },
		"a deletion":                 func(c checkout) { c.Remove("kept") },
		"an untracked file":          func(c checkout) { c.Write("new/[x] y", "mine\n") },
		"a file in a folder's place": func(c checkout) { c.Write("new", "mine\n") },
		"an ignored file": func(c checkout) {
			c.Write(".git/info/exclude", "new/\n")
			c.Write("new/[x] y", "mine\n")
		},
		"an edit that is only staged": func(c checkout) {
			c.Write("kept", "mine\n")
			c.Git("add", "kept")
			c.Write("kept", "old\n")
		},
	} {
		t.Run(name, func(t *testing.T) {
			c := newCheckout(t)
			from, commit := drafted(t, c)
			work(c)
			before := c.Status()
			if err := c.open().FastForward(from, commit); !errors.Is(err, repo.ErrInTheWay) {
				t.Errorf("got %v", err)
			}
			equal(t, "status", c.Status(), before)
			equal(t, "HEAD", strings.TrimSpace(c.Git("rev-parse", "HEAD")), from.Commit)
		})
	}
}
