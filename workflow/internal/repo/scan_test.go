package repo_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/specgate/specgate/workflow/internal/repo/repotest"
)

// sneak edits a file in place, keeping its size and its modification time.
func (c checkout) sneak(path, content string) {
	c.t.Helper()
	before, err := os.Stat(c.Path(path))
	check(c.t, err)
	equal(c.t, "size", int64(len(content)), before.Size())
	c.Write(path, content)
	check(c.t, os.Chtimes(c.Path(path), before.ModTime(), before.ModTime()))
}

func TestNoCacheHidesAnEdit(t *testing.T) {
	const path = "src/edited.txt"
	for name, setUp := range map[string]func(checkout) checkout{
		"by default":       setups["plain"],
		"split index":      setups["split index"],
		"trustctime":       after([]string{"config", "core.trustctime", "false"}),
		"checkStat":        after([]string{"config", "core.checkStat", "minimal"}),
		"assume-unchanged": after([]string{"update-index", "--assume-unchanged", path}),
		"skip-worktree":    after([]string{"update-index", "--skip-worktree", path}),
		"fsmonitor": func(c checkout) checkout {
			c.Script(".git/monitor", `printf 'token\0'`)
			return after([]string{"config", "core.fsmonitor", ".git/monitor"}, []string{"config", "core.untrackedCache", "true"})(c)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := newCheckout(t)
			// An old file, and an index that is newer than its change time, leave git with no doubt.
			long := time.Now().Add(-time.Hour)
			check(t, os.Chtimes(c.Path(path), long, long))
			time.Sleep(20 * time.Millisecond)
			c.Git("status")
			setUp(c).Git("status")
			before := c.scan().Digest(nil)

			c.sneak(path, "two\n")
			time.Sleep(20 * time.Millisecond)
			c.Git("update-index", "--force-write-index")
			c.wantUncommitted(path)
			equal(t, "digest kept", c.scan().Digest(nil) == before, false)
			c.Remove(path)
			c.Write("src/new.txt", "new\n")
			c.wantUncommitted(path + " src/new.txt")
		})
	}
}

func TestScanAgreesWithGitAdd(t *testing.T) {
	needUnix(t)
	for name, edit := range map[string]func(checkout){
		"ignore rules": func(c checkout) {
			c.Write(".git/info/exclude", "local*\n")
			c.Write(".git/global", "*.swp\n")
			c.Git("config", "core.excludesFile", c.Path(".git/global"))
			c.Write(".gitignore", "*.log\n!keep.log\n/build/\nout/**/x\n\\#hash\ntrail\\ \n[[:digit:]]*\nother\n")
			c.Write("src/.gitignore", "!a.log\n")
			for _, path := range []string{"a.log", "keep.log", "src/a.log", "build/keep.log", "src/build/a", "out/a/b/x", "out/y", "#hash", "trail ", "1st", "local.env", "a.swp", "other/new", "other/kept.txt"} {
				c.Write(path, "text\n")
			}
		},
		"many unknown files": func(c checkout) {
			for i := range 250 {
				c.Write(fmt.Sprintf("src/%d.log", i), "")
			}
			c.Write("src/new.txt", "")
		},
		"enough files to share out": func(c checkout) {
			name := func(i int) string { return fmt.Sprintf("many/%d%s", i/3, []string{".txt", "/a", "/b"}[i%3]) }
			for i := range 600 {
				c.Write(name(i), "one\n")
			}
			c.Commit("Many")
			for i := 0; i < 600; i += 41 {
				c.Write(name(i), "two\n")
				c.Remove(name(i + 1))
				c.Write(name(i+2)+".new", "new\n")
			}
		},
		"order and odd names": func(c checkout) {
			for _, path := range []string{"src.txt", "src-a/b", "src0", "*", ":!x", "new\nline", "\xff", strings.Repeat("long/", 100) + "x"} {
				c.Write(path, path)
			}
		},
		"modes and links": func(c checkout) {
			c.Script("src/edited.txt", "")
			check(c.t, os.Symlink("nowhere", c.Path("link")))
			check(c.t, os.Rename(c.Path("other"), c.Path("moved")))
			check(c.t, os.Symlink("moved", c.Path("other")))
		},
		"no executable bit": func(c checkout) {
			c.Git("update-index", "--chmod=+x", "src/staged.txt")
			c.Git("config", "core.fileMode", "false")
			c.Script("src/edited.txt", "")
			c.Script("new.sh", "")
		},
		"files and folders swapped": func(c checkout) {
			c.Remove("other")
			c.Write("other", "file\n")
			c.Remove("src/edited.txt")
			c.Write("src/edited.txt/inner", "text\n")
		},
		"filters": func(c checkout) {
			c.Git("config", "filter.upper.clean", "tr a-z A-Z")
			c.Write(".gitattributes", "*.up filter=upper\n*.id ident\n*.txt eol=crlf\n")
			c.Write("a.up", "text\n")
			c.Write("a.id", "$Id: old $\n")
			c.Write("src/edited.txt", "one\r\ntwo\r\n")
			c.Write("raw.dat", "one\r\n")
		},
		"committed with CRLF": func(c checkout) {
			c.Write("dos.txt", "one\r\n")
			c.Commit("DOS")
			c.Git("config", "core.autocrlf", "input")
			c.Write("dos.txt", "one\r\ntwo\r\n")
			c.Write("new.txt", "one\r\n")
		},
		"huge and empty": func(c checkout) {
			c.Write("huge", strings.Repeat("x", 8<<20+1))
			c.Write("src/edited.txt", "")
		},
		"a repository inside a tracked folder": func(c checkout) {
			c.Git("init", "--quiet", "src")
			c.Write("src/new.txt", "text\n")
		},
		"no index": func(c checkout) { c.Remove(".git/index") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := newCheckout(t)
			edit(c)
			before := listing(t, c.Path(".git"))
			c.scan()
			equal(t, "the git directory", listing(t, c.Path(".git")), before)
			c.wantScanAsGitAdds()
		})
	}
}

func listing(t *testing.T, dir string) string {
	var out strings.Builder
	check(t, filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			fmt.Fprintln(&out, path, info.Size())
		}
		return err
	}))
	return out.String()
}

func TestSubmodules(t *testing.T) {
	t.Parallel()
	c := newCheckout(t)
	c.Git("-c", "protocol.file.allow=always", "submodule", "--quiet", "add", newCheckout(t).Dir, "lib")
	c.wantScanAsGitAdds()
	c.with(c.Clone()).wantUncommitted("")

	sub, seen := repotest.At(t, c.Path("lib")), map[string]bool{c.scan().Digest(nil): true}
	for _, text := range []string{"two\n", "three\n"} {
		sub.Write("src/edited.txt", text)
		c.wantUncommitted("lib")
		seen[c.scan().Digest(nil)] = true
	}
	equal(t, "distinct digests", len(seen), 3)
	sub.Git("-c", "user.name=Author", "-c", "user.email=author@example.com", "commit", "--quiet", "--all", "--message=Edit")
	equal(t, "compared by id", c.diff("HEAD").Files[0].Binary, true)
	c.wantScanAsGitAdds()
}

// The digest was worked out outside this code, from the documented form and git hash-object.
func TestTreeDigestIsPinned(t *testing.T) {
	t.Parallel()
	c := newCheckout(t)
	inSource := func(path string) bool { return strings.HasPrefix(path, "src/") }
	equal(t, "digest", c.scan().Digest(inSource), "deb5b6fdfddee41875573091a3ffa5daf3e99cdd8e6ce5df3c01233e05d43a52")
}

func TestIgnored(t *testing.T) {
	t.Parallel()
	c := newCheckout(t)
	c.Write("tracked.log", "")
	c.Git("add", "--force", "tracked.log")
	for path, want := range map[string]bool{"docs/new/a.log": true, "a.md": false, "tracked.log": false, ":!a.log": true, "--x.log": true} {
		equal(t, path, c.open().Ignored(path), want)
	}
}
