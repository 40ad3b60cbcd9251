package repo_test

import (
	"errors"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/specgate/specgate/workflow/internal/refusal"
	"github.com/specgate/specgate/workflow/internal/repo"
	"github.com/specgate/specgate/workflow/internal/repo/repotest"
)

// checkout is a real repository with the package's view of it.
type checkout struct {
	*repotest.Repo
	t *testing.T
}

func newCheckout(t *testing.T, initArgs ...string) checkout {
	t.Helper()
	c := checkout{repotest.New(t, initArgs...), t}
	c.Write(".gitignore", "*.log\n")
	c.Write("src/staged.txt", "one\n")
	c.Write("src/edited.txt", "one\n")
	c.Write("other/kept.txt", "one\n")
	c.Write("docs/item/old.md", "old\n")
	c.Commit("Start")
	return c
}

func (c checkout) with(r *repotest.Repo) checkout { return checkout{r, c.t} }

func (c checkout) open() *repo.Repo {
	c.t.Helper()
	r, err := repo.Open(c.Dir)
	check(c.t, err)
	c.t.Cleanup(r.Close)
	return r
}

func (c checkout) scan() *repo.Tree {
	c.t.Helper()
	tree, err := c.open().Scan()
	check(c.t, err)
	return tree
}

func (c checkout) treeAt(commit string) *repo.Tree {
	c.t.Helper()
	tree, err := c.open().TreeAt(commit)
	check(c.t, err)
	return tree
}

func (c checkout) diff(from string) *repo.Change {
	c.t.Helper()
	change, err := c.open().Diff(from, c.scan(), nil)
	check(c.t, err)
	return change
}

func (c checkout) wantUncommitted(paths string) {
	c.t.Helper()
	equal(c.t, "uncommitted", strings.Join(c.scan().Uncommitted(), " "), paths)
}

// wantScanAsGitAdds has git commit everything, and compares that with the scan before it.
func (c checkout) wantScanAsGitAdds() {
	c.t.Helper()
	scanned := c.scan()
	committed := c.treeAt(c.Commit("Everything"))
	equal(c.t, "paths that git stored differently", strings.Join(scanned.Differences(committed), " "), "")
	equal(c.t, "digest of the commit", committed.Digest(nil), scanned.Digest(nil))
	equal(c.t, "digest after committing", c.scan().Digest(nil), scanned.Digest(nil))
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got: %v\nwant: %v", what, got, want)
	}
}

// wantError also requires what every expected failure has: a next step.
func wantError(t *testing.T, err, kind error, text string) {
	t.Helper()
	var known *refusal.Error
	if !errors.As(err, &known) || known.Hint == "" || !strings.Contains(refusal.Text(err), text) || kind != nil && !errors.Is(err, kind) {
		t.Errorf("got the error %v, want %v with %q and a hint", err, kind, text)
	}
}

func needUnix(t *testing.T) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("needs Unix file modes and names")
	}
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
