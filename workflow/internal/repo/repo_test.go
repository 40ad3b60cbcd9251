package repo_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/specgate/specgate/workflow/internal/repo"
	"github.com/specgate/specgate/workflow/internal/repo/repotest"
)

func TestOpen(t *testing.T) {
	t.Parallel()
	c := newCheckout(t)
	linked := c.Worktree("linked")
	r, err := repo.Open(linked.Path("docs/item"))
	check(t, err)
	equal(t, "root", r.Root(), linked.Dir)
	equal(t, "git directory", filepath.ToSlash(r.GitDir()), linked.Git("rev-parse", "--absolute-git-dir"))
	equal(t, "common directory", r.CommonDir(), c.Path(".git"))

	_, err = repo.Open(t.TempDir())
	wantError(t, err, repo.ErrNotRepository, "git init")
	_, err = repo.Open(c.Path("missing"))
	wantError(t, err, nil, "cannot open the folder")
	c.Remove(".git/worktrees")
	_, err = repo.Open(linked.Dir)
	wantError(t, err, repo.ErrNotRepository, "git worktree repair")
}

func TestNoCommits(t *testing.T) {
	t.Parallel()
	c := checkout{repotest.New(t), t}
	head, err := c.open().Head()
	wantError(t, err, repo.ErrNoCommits, "git commit")
	equal(t, "branch", head.Branch, "main")
	wantError(t, c.open().CreateBranch(t.Context(), "x"), repo.ErrNoCommits, "no commits")
	wantError(t, c.tryCommitItem(), repo.ErrNoCommits, "no commits")
	c.wantUncommitted("docs/item/new.md")
}

func TestDamageIsAnErrorAndNeverAPanic(t *testing.T) {
	t.Parallel()
	c := newCheckout(t)
	whole, index := c.scan().Digest(nil), c.Read(".git/index")
	for size := 0; size < len(index); size += 23 {
		c.Write(".git/index", index[:size])
		if tree, err := c.open().Scan(); err == nil {
			equal(t, "digest", tree.Digest(nil), whole)
		}
	}
	c.Write(".git/refs/heads/main", "")
	_, err := c.open().Head()
	wantError(t, err, nil, "refs/heads/main is damaged")
}

func TestTempWorktree(t *testing.T) {
	t.Parallel()
	c := setups["sparse checkout"](newCheckout(t))
	c.startUsersWork()
	c.Script(".git/hooks/post-checkout", "touch "+filepath.ToSlash(c.Path("hook-ran")))
	r := c.open()
	first, err := r.NewWorktree(t.Context(), "main")
	check(t, err)
	dir := first.Dir
	equal(t, "checked out in full", repotest.At(t, dir).Read("other/kept.txt"), "one\n")

	// A killed run leaves a worktree that nobody holds, and the user may have one on a drive that is away.
	name := "specgate-worktree-killed"
	killed := filepath.Join(t.TempDir(), name, name)
	c.Git("-c", "core.hooksPath="+os.DevNull, "worktree", "add", "--quiet", "--detach", killed)
	away := filepath.Join(t.TempDir(), "away")
	c.Git("-c", "core.hooksPath="+os.DevNull, "worktree", "add", "--quiet", "--detach", away)
	check(t, os.RemoveAll(away))
	second, err := r.NewWorktree(t.Context(), "main")
	check(t, err)
	equal(t, "the one in use is kept", exists(dir), true)
	first.Remove()
	second.Remove()
	equal(t, "left on disk", exists(dir) || exists(killed), false)
	equal(t, "worktrees", strings.Count(c.Git("worktree", "list"), "\n")+1, 2)
	c.wantUsersWork()
}
