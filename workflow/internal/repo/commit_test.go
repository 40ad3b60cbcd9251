package repo_test

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/specgate/specgate/workflow/internal/repo"
)

func TestAnImpossibleCommitChangesNothing(t *testing.T) {
	for cause, block := range map[string]func(checkout){
		"HEAD is detached":  func(c checkout) { c.Git("switch", "--quiet", "--detach") },
		"index.lock":        func(c checkout) { c.Write(".git/index.lock", "theirs") },
		"main.lock":         func(c checkout) { c.Write(".git/refs/heads/main.lock", "theirs") },
		"who you are":       func(c checkout) { c.Git("config", "--unset", "user.email") },
		"lint says no":      func(c checkout) { c.Script(".git/hooks/pre-commit", "echo lint says no; exit 1") },
		"the git directory": func(c checkout) { c.Write(".git/specgate-transactions", "in the way, even for root") },
	} {
		t.Run(cause, func(t *testing.T) {
			t.Parallel()
			c := newCheckout(t)
			c.startUsersWork()
			block(c)
			index, head := c.Read(".git/index"), c.Git("rev-parse", "HEAD")
			wantError(t, c.tryCommitItem(), repo.ErrCannotCommit, cause)
			c.open().Recover()
			equal(t, "index unchanged", c.Read(".git/index") == index, true)
			equal(t, "HEAD", c.Git("rev-parse", "HEAD"), head)
			equal(t, "index.lock exists", exists(c.Path(".git/index.lock")), cause == "index.lock")
			c.Remove("docs/item/new.md")
			c.wantUsersWork()
		})
	}
}

func TestNothingIsWrittenDuringAnOperation(t *testing.T) {
	for operation, start := range map[string][]string{
		"merge":       {"merge", "side"},
		"rebase":      {"rebase", "side"},
		"cherry-pick": {"cherry-pick", "side"},
		"revert":      {"revert", "HEAD~"},
		"am":          {"am", ".git/side.patch"},
		"conflict":    {"cherry-pick", "--no-commit", "side"},
	} {
		t.Run(operation, func(t *testing.T) {
			t.Parallel()
			c := newCheckout(t)
			c.Git("switch", "--quiet", "--create", "side")
			c.Write("src/edited.txt", "side\n")
			c.Commit("Side")
			c.Write(".git/side.patch", c.Git("format-patch", "-1", "--stdout"))
			c.Git("switch", "--quiet", "main")
			for _, text := range []string{"first\n", "second\n"} {
				c.Write("src/edited.txt", text)
				c.Commit("Edit")
			}
			equal(t, "operation before", c.open().Operation(), "")
			if _, err := c.TryGit(start...); err == nil {
				t.Fatal("git did not stop")
			}
			r := c.open()
			equal(t, "operation", r.Operation(), operation)
			head, err := r.Head()
			check(t, err)
			equal(t, "branch", head.Branch, "main")
			wantError(t, c.tryCommitItem(), nil, operation)
			wantError(t, r.CreateBranch(t.Context(), "x"), nil, operation)
			c.wantScanAsGitAdds()
		})
	}
}

func TestCommitTakesPathsLiterally(t *testing.T) {
	needUnix(t)
	for _, route := range []string{"plain", "commit hook"} {
		t.Run(route, func(t *testing.T) {
			t.Parallel()
			c := setups[route](newCheckout(t))
			names := []string{"*", "--all", ":(top)x", "a\nb", `back\slash`, "docs/item/é ü.md"}
			for _, name := range append(names, "x", "docs/item-2/a.md") {
				c.Write(name, "text\n")
			}
			_, err := c.open().Commit(t.Context(), append(names[:5:5], "docs/item/", "missing"), "--amend")
			check(t, err)
			equal(t, "commit", c.Git("show", "-z", "--name-only", "--format=%s"), "--amend\x00\n"+strings.Join(names, "\x00")+"\x00")
			equal(t, "status", c.Status(), "?? docs/item-2/a.md\n?? x")
			_, err = c.open().Commit(t.Context(), []string{"../x"}, "Escape")
			wantError(t, err, nil, "not a path inside")
		})
	}
}

func TestCommitSwapsFilesAndFolders(t *testing.T) {
	t.Parallel()
	c := newCheckout(t)
	r := c.open()
	for _, step := range []struct{ remove, write, want string }{
		{"docs/item/old.md", "docs/item/old.md/inner", "docs/item/old.md/inner"},
		{"docs/item", "docs/item", "docs/item"},
		{"docs", "", ""},
	} {
		c.Remove(step.remove)
		if step.write != "" {
			c.Write(step.write, "text\n")
		}
		_, err := r.Commit(t.Context(), []string{"docs"}, "Swap")
		check(t, err)
		equal(t, "files", c.Git("ls-tree", "-r", "--name-only", "HEAD", "docs"), step.want)
		equal(t, "status", c.Status(), "")
	}
	equal(t, "top level", c.Git("ls-tree", "--name-only", "HEAD"), ".gitignore\nother\nsrc")
	commit, err := r.Commit(t.Context(), []string{"docs"}, "Nothing")
	check(t, err)
	equal(t, "commit of no change", commit, "")
	c.Fsck()
}

func TestCommitSeesAHiddenEdit(t *testing.T) {
	t.Parallel()
	for _, route := range []string{"plain", "commit hook"} {
		c := setups[route](newCheckout(t))
		c.Git("update-index", "--assume-unchanged", "docs/item/old.md")
		c.sneak("docs/item/old.md", "new\n")
		c.commitItem()
		equal(t, route, c.Git("show", "HEAD:docs/item/old.md"), "new")
	}
}

func TestCommitsAtOnceAreAllKept(t *testing.T) {
	t.Parallel()
	c := newCheckout(t)
	var commits sync.WaitGroup
	for i := range 6 {
		path, r := fmt.Sprintf("docs/%d.md", i), c.open()
		c.Write(path, "text\n")
		commits.Go(func() {
			if _, err := r.Commit(t.Context(), []string{path}, path); err != nil {
				t.Error(err)
			}
		})
	}
	commits.Wait()
	equal(t, "commits", c.Git("rev-list", "--count", "HEAD"), "7")
	equal(t, "status", c.Status(), "")
}

func TestAHooksEnvironmentIsNotInherited(t *testing.T) {
	c, outer := newCheckout(t), newCheckout(t)
	t.Run("inside the hook", func(t *testing.T) {
		t.Setenv("GIT_DIR", outer.Path(".git"))
		t.Setenv("GIT_INDEX_FILE", outer.Path(".git/index"))
		t.Setenv("GIT_LITERAL_PATHSPECS", "1")
		c.commitItem()
	})
	equal(t, "commits", c.Git("rev-list", "--count", "HEAD")+" "+outer.Git("rev-list", "--count", "HEAD"), "2 1")
	equal(t, "status", c.Status()+outer.Status(), "")
}

func TestBranchNames(t *testing.T) {
	t.Parallel()
	c := newCheckout(t)
	c.Git("branch", "a")
	c.Git("branch", "b/c")
	c.Git("pack-refs", "--all")
	r := c.open()
	for name, cause := range map[string]string{"a": "already exists", "a/b": "beside", "b": "beside"} {
		wantError(t, r.CreateBranch(t.Context(), name), nil, cause)
	}
	for _, name := range []string{"", "-x", "../x", "a..b", "a b", "x.lock", "x/", ".x", "x.", "HEAD", "@", "a@{1}", "a:b", "a\x1b", strings.Repeat("x", 300)} {
		wantError(t, r.CreateBranch(t.Context(), name), nil, "not a valid branch name")
	}
	equal(t, "branches", c.Git("branch", "--format=%(refname:short)"), "a\nb/c\nmain")

	check(t, os.MkdirAll(c.Path(".git/refs/heads/größe"), 0o777))
	check(t, r.CreateBranch(t.Context(), "größe"))
	c.Git("switch", "--quiet", "-")
	equal(t, "previous branch", c.Git("branch", "--show-current"), "main")
}
