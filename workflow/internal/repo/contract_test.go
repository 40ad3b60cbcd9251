package repo_test

import (
	"context"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// setups are the kinds of repository that go-git alone misreads or damages.
var setups = map[string]func(c checkout) checkout{
	"plain":           func(c checkout) checkout { return c },
	"packed":          after([]string{"gc", "--quiet"}),
	"linked worktree": func(c checkout) checkout { return c.with(c.Worktree("linked")) },
	"worktree config": after([]string{"config", "extensions.worktreeConfig", "true"}, []string{"config", "--worktree", "core.abbrev", "9"}),
	"sparse checkout": after([]string{"sparse-checkout", "set", "src", "docs"}),
	"sparse index":    after([]string{"sparse-checkout", "set", "--sparse-index", "src", "docs"}),
	"split index":     after([]string{"config", "core.splitIndex", "true"}, []string{"update-index", "--split-index"}),
	"index version 4": after([]string{"config", "feature.manyFiles", "true"}, []string{"update-index", "--index-version", "4"}),
	"index.skipHash": func(c checkout) checkout {
		c.Git("config", "index.skipHash", "true")
		index := c.Read(".git/index") // an older git ignores the setting
		c.Write(".git/index", index[:len(index)-20]+strings.Repeat("\x00", 20))
		return c
	},
	"SHA-256": func(c checkout) checkout {
		return after([]string{"gc", "--quiet"})(newCheckout(c.t, "--object-format=sha256"))
	},
	"reftable": func(c checkout) checkout {
		if help, _ := c.TryGit("init", "-h"); !strings.Contains(help, "ref-format") {
			c.t.Skip("this git has no reftable")
		}
		return newCheckout(c.t, "--ref-format=reftable")
	},
	"absolute alternates": func(c checkout) checkout { return c.with(c.Clone("--reference", c.Dir)) },
	"maintenance packs":   after([]string{"maintenance", "run", "--task=loose-objects"}, []string{"prune-packed"}),
	"partial clone": func(c checkout) checkout {
		c.Git("config", "uploadpack.allowFilter", "true")
		return c.with(c.Clone("--filter=blob:none"))
	},
	"config that go-git rejects": func(c checkout) checkout {
		c.Append(".git/config", "[remote \"origin\"]\nurl = ../none\nfetch = ^refs/heads/wip\n"+
			"[branch \"main\"]\nremote = origin\nmerge = refs/pull/1/head\nrebase = merges\n")
		return c
	},
	"shared repository": after([]string{"config", "core.sharedRepository", "group"}),
	"case ignored":      after([]string{"config", "core.ignoreCase", "true"}),
	"commit hook": func(c checkout) checkout {
		c.Script(".git/hooks/pre-commit", "exit 0")
		return c
	},
}

func after(commands ...[]string) func(checkout) checkout {
	return func(c checkout) checkout {
		for _, args := range commands {
			c.Git(args...)
		}
		return c
	}
}

const usersStatus = " M src/edited.txt\n A src/intended.txt\nMM src/staged.txt\n?? src/untracked.txt"

func (c checkout) startUsersWork() {
	c.Write("src/staged.txt", "two\n")
	c.Write("src/intended.txt", "intended\n")
	c.Git("add", "src/staged.txt")
	c.Git("add", "--intent-to-add", "src/intended.txt")
	c.Write("src/staged.txt", "three\n")
	c.Write("src/edited.txt", "two\n")
	c.Write("src/untracked.txt", "untracked\n")
	c.Write("docs/item/ignored.log", "ignored\n")
}

func (c checkout) wantUsersWork() {
	c.t.Helper()
	equal(c.t, "status", c.Status(), usersStatus)
	equal(c.t, "staged content", c.Git("show", ":src/staged.txt"), "two")
	onDisk := c.Read("src/staged.txt") + c.Read("src/edited.txt") + c.Read("src/untracked.txt") + c.Read("docs/item/ignored.log")
	equal(c.t, "files on disk", onDisk, "three\ntwo\nuntracked\nignored\n")
	c.Fsck()
}

func TestContract(t *testing.T) {
	for name, setUp := range setups {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := setUp(newCheckout(t))
			c.wantUncommitted("")
			start := c.Git("rev-parse", "HEAD")
			c.startUsersWork()
			r := c.open()

			check(t, r.CreateBranch(t.Context(), "feature/x"))
			c.Write("docs/item/deep/new.md", "new\n")
			c.Remove("docs/item/old.md")
			commit, err := r.Commit(t.Context(), []string{"docs/item"}, "Add the item\n\n# Why")
			check(t, err)

			c.wantUsersWork()
			equal(t, "commit", c.Git("show", "--name-status", "--no-renames", "--format=%H %P %an <%ae>%n%B", "feature/x"),
				commit+" "+start+" Author <author@example.com>\nAdd the item\n\n# Why\n\n\nA\tdocs/item/deep/new.md\nD\tdocs/item/old.md")
			equal(t, "reflog", c.Git("reflog", "--format=%gs", "feature/x"), "commit: Add the item\nbranch: Created from HEAD")
			equal(t, "HEAD before", c.Git("rev-parse", "HEAD@{1}"), start)
			head, err := r.Head()
			check(t, err)
			equal(t, "head", head.Branch+" "+head.Commit, "feature/x "+commit)
			base, err := r.Base("main")
			check(t, err)
			equal(t, "merge base", base.MergeBase, start)
			old, err := fs.ReadFile(r.FS(base.Tip), "other/kept.txt")
			check(t, err)
			equal(t, "file at the base", string(old), "one\n")
			equal(t, "files changed", len(c.diff(start).Files), 6)
			c.wantUncommitted("src/edited.txt src/intended.txt src/staged.txt src/untracked.txt")
			c.wantScanAsGitAdds()
		})
	}
}

func TestCommitTakesItsIdentityFromIncludes(t *testing.T) {
	t.Parallel()
	c := newCheckout(t)
	c.Write(".git/name", "[user]\nname = Maintainer\n")
	c.Write(".git/email", "[user]\nemail = maintainer@example.com\n")
	c.Append(".git/config", "[include]\npath = name\n[includeIf \"onbranch:main\"]\npath = email\n")
	c.commitItem()
	equal(t, "identity", c.Git("log", "-1", "--format=%an %ae, %cn %ce"), "Maintainer maintainer@example.com, Maintainer maintainer@example.com")
	who, err := c.open().Identity()
	check(t, err)
	equal(t, "Identity", who.Name+" "+who.Email, "Maintainer maintainer@example.com")
}

func (c checkout) tryCommitItem() error {
	c.Write("docs/item/new.md", "new\r\n")
	_, err := c.open().Commit(context.Background(), []string{"docs/item"}, "Add the item")
	return err
}

func (c checkout) commitItem() {
	c.t.Helper()
	check(c.t, c.tryCommitItem())
}

func TestCommitConvertsLineEnds(t *testing.T) {
	t.Parallel()
	for _, setUp := range []func(checkout){
		func(c checkout) { c.Git("config", "core.autocrlf", "true") },
		func(c checkout) { c.Write(".git/info/attributes", "*.md text\n") },
	} {
		c := newCheckout(t)
		setUp(c)
		c.commitItem()
		equal(t, "stored", c.Git("show", "HEAD:docs/item/new.md"), "new")
		equal(t, "on disk", c.Read("docs/item/new.md"), "new\r\n")
		equal(t, "status", c.Status(), "")
	}
}

func TestCommitRunsHooks(t *testing.T) {
	t.Parallel()
	for _, folder := range []string{".git/hooks", ".git/elsewhere"} {
		c := newCheckout(t)
		if folder != ".git/hooks" {
			c.Git("config", "core.hooksPath", folder)
		}
		c.Script(folder+"/commit-msg", `echo "Hooked: yes" >>"$1"`)
		c.commitItem()
		equal(t, "message", c.Git("log", "-1", "--format=%B"), "Add the item\nHooked: yes\n")
	}
}

func TestCommitSigns(t *testing.T) {
	t.Parallel()
	key := filepath.Join(t.TempDir(), "key")
	if err := exec.Command("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key).Run(); err != nil {
		t.Skip("needs ssh-keygen")
	}
	c := newCheckout(t)
	public, err := os.ReadFile(key + ".pub")
	check(t, err)
	c.Write(".git/signers", "author@example.com "+string(public))
	c.Append(".git/config", "[commit]\ngpgSign\n[gpg]\nformat = ssh\n[gpg \"ssh\"]\nallowedSignersFile = .git/signers\n")
	c.Git("config", "user.signingKey", key)
	c.commitItem()
	c.Git("verify-commit", "HEAD")
}
