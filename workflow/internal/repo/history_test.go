package repo_test

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/specgate/specgate/workflow/internal/refusal"
	"github.com/specgate/specgate/workflow/internal/repo"
	"github.com/specgate/specgate/workflow/internal/repo/repotest"
)

func (c checkout) wantBase(ref, tip, mergeBase string) {
	c.t.Helper()
	base, err := c.open().Base(ref)
	check(c.t, err)
	equal(c.t, "base "+ref, base, repo.Base{Ref: ref, Tip: tip, MergeBase: mergeBase})
}

func TestBaseTakesTheNearerOfLocalAndRemote(t *testing.T) {
	t.Parallel()
	origin := newCheckout(t)
	c := origin.with(origin.Clone())
	first, second := c.Git("rev-parse", "HEAD"), origin.Commit("Second")
	check(t, c.open().Fetch(t.Context(), "origin", "main"))
	c.Git("switch", "--quiet", "--create", "work", "origin/main")
	third := c.Commit("Third")
	c.wantBase("main", second, second)

	c.Git("branch", "--force", "main", third)
	c.Git("tag", "--annotate", "--message=One", "v1", first)
	c.Git("branch", "origin/main", third)
	fourth := c.Commit("Fourth")
	c.wantBase("main", third, third)
	c.wantBase("origin/main", second, second)
	c.wantBase("v1", first, first)
	c.wantBase(first, first, first)
	for _, ref := range []string{"nowhere", "--all", "", "../../config", "main..work"} {
		_, err := c.open().Base(ref)
		wantError(t, err, nil, "no branch, tag or commit")
	}

	check(t, c.open().Push(t.Context(), "origin", "work"))
	equal(t, "pushed", origin.Git("rev-parse", "work"), fourth)
	wantError(t, c.open().Push(t.Context(), "--mirror", "work"), nil, "no remote named")
	wantError(t, c.open().Fetch(t.Context(), "origin", "main:main"), nil, "not a valid branch")
}

func TestAShallowCloneGetsTheFetchThatMendsIt(t *testing.T) {
	t.Parallel()
	origin := newCheckout(t)
	start := origin.Git("rev-parse", "HEAD")
	tip := origin.Commit("Main")
	origin.Git("switch", "--quiet", "--create", "work", start)
	origin.Commit("Work")
	for _, branches := range []string{"--single-branch", "--no-single-branch"} {
		c := origin.with(origin.Clone("--depth=1", branches))
		_, err := c.open().Base("main")
		wantError(t, err, nil, "shallow clone")
		c.Git(strings.Fields(strings.Split(refusal.Text(err), "`")[1])[1:]...)
		c.wantBase("main", tip, start)
	}
}

func TestDefaultBase(t *testing.T) {
	t.Parallel()
	c := newCheckout(t)
	for _, name := range []string{"main", "master"} {
		c.Git("branch", "-M", name)
		got, err := c.open().DefaultBase()
		check(t, err)
		equal(t, "base", got, name)
	}
	c.Git("branch", "-M", "release/next")
	_, err := c.open().DefaultBase()
	wantError(t, err, nil, "--base")
	got, err := c.with(c.Clone()).open().DefaultBase()
	check(t, err)
	equal(t, "base of a clone", got, "release/next")
}

// tangle imports merges with wrong clocks, and a file that grows, which git packs as chains of deltas.
func tangle(t *testing.T, commits int) checkout {
	c, random := checkout{repotest.New(t), t}, rand.New(rand.NewPCG(5, 6))
	var stream, text strings.Builder
	for n := 1; n <= commits; n++ {
		fmt.Fprintf(&text, "line %d\n", n)
		fmt.Fprintf(&stream, "commit refs/heads/c%d\nmark :%d\ncommitter A <a@example.com> %d +0000\ndata 0\n", n, n, 1000+n+random.IntN(8))
		for _, link := range []string{"from", "merge"}[:min(n-1, 1+random.IntN(2))] {
			fmt.Fprintf(&stream, "%s :%d\n", link, n-1-random.IntN(min(n-1, 6)))
		}
		fmt.Fprintf(&stream, "M 644 inline file\ndata %d\n%s\n", text.Len(), text.String())
	}
	cmd := exec.Command("git", "-c", "fastimport.unpackLimit=0", "fast-import", "--quiet")
	cmd.Dir, cmd.Stdin = c.Dir, strings.NewReader(stream.String())
	check(t, cmd.Run())
	return c
}

func TestMergeBasesAgreeWithGit(t *testing.T) {
	t.Parallel()
	c := tangle(t, 60)
	r, ids := c.open(), strings.Fields(c.Git("rev-list", "--all"))
	for i, a := range ids {
		b := ids[(i+1+i%9)%len(ids)]
		got, err := r.MergeBase(a, b)
		check(t, err)
		want := c.Git("merge-base", a, b)
		equal(t, "merge base", got, want)
		below, err := r.IsAncestor(b, a)
		check(t, err)
		equal(t, "is ancestor", below, want == b)
	}
}

func TestPacksAreReadWithoutGit(t *testing.T) {
	c := tangle(t, 60)
	ids := strings.Fields(c.Git("for-each-ref", "--sort=version:refname", "--format=%(objectname)"))
	for _, offsets := range []string{"true", "false"} {
		c.Git("-c", "repack.useDeltaBaseOffset="+offsets, "repack", "-adfq")
		t.Run("offsets "+offsets, func(t *testing.T) {
			t.Setenv("PATH", "")
			r, want := c.open(), ""
			for n, id := range ids {
				want += fmt.Sprintf("line %d\n", n+1)
				got, err := fs.ReadFile(r.FS(id), "file")
				check(t, err)
				equal(t, "content", string(got), want)
			}
		})
	}
}

func TestFS(t *testing.T) {
	needUnix(t)
	t.Parallel()
	c := newCheckout(t)
	c.Write("src.txt", "sorts between src and src/\n")
	check(t, fstest.TestFS(c.open().FS(c.Commit("More")), "src/staged.txt", "src.txt", "docs/item/old.md"))

	for link, target := range map[string]string{"docs/link": "../src", "out": "../x", "loop": "loop"} {
		check(t, os.Symlink(target, c.Path(link)))
	}
	files := c.open().FS(c.Commit("Links"))
	data, err := fs.ReadFile(files, "docs/link/edited.txt")
	check(t, err)
	equal(t, "through a link", string(data), "one\n")
	for path, absent := range map[string]bool{"none": true, "src.txt/x": true, "out": false, "loop": false, "src": false} {
		_, err := fs.ReadFile(files, path)
		equal(t, path+" fails", err != nil, true)
		equal(t, path+" is absent", errors.Is(err, fs.ErrNotExist), absent)
	}
	_, err = fs.ReadFile(c.open().FS(strings.Repeat("1", 40)), "src.txt")
	equal(t, "an unknown commit is not an absent file", err != nil && !errors.Is(err, fs.ErrNotExist), true)
}

func TestStartsWith(t *testing.T) {
	t.Parallel()
	c := tangle(t, 60)
	c.Git("repack", "-adfq")
	text := []byte(c.Git("show", "c55:file") + "\n")
	for commit, want := range map[string]bool{"c1": true, "c54": true, "c55": true, "c56": false} {
		equal(t, commit, c.open().StartsWith(text, commit, "file"), want)
	}
	equal(t, "edited", c.open().StartsWith(append([]byte("L"), text[1:]...), "c54", "file"), false)
	equal(t, "absent", c.open().StartsWith(text, "c54", "none"), false)
}
