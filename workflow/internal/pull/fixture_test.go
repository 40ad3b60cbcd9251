package pull_test

import (
	"os"
	"testing"

	"github.com/specgate/specgate/workflow/internal/item"
	"github.com/specgate/specgate/workflow/internal/ledger"
	"github.com/specgate/specgate/workflow/internal/phase"
	"github.com/specgate/specgate/workflow/internal/repo/repotest"
)

const dir = "docs/specs/mean"

// TestMain takes away what would name a repository, as the variables of a GitHub Actions job do.
func TestMain(m *testing.M) {
	for _, name := range []string{"GH_REPO", "GH_HOST", "GITHUB_REPOSITORY", "GITHUB_SERVER_URL", "GITHUB_REF"} {
		os.Unsetenv(name)
	}
	m.Run()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, r *repotest.Repo) *item.Workspace {
	t.Helper()
	w, err := item.Open(r.Dir)
	must(t, err)
	t.Cleanup(w.Close)
	return w
}

func load(t *testing.T, r *repotest.Repo) *item.Item {
	t.Helper()
	it, err := open(t, r).Load(dir, item.Options{})
	must(t, err)
	return it
}

// withItem makes a repository with a policy on main, and is on a branch that has an item and a change, committed.
func withItem(t *testing.T, policy string, events ...ledger.Payload) *repotest.Repo {
	t.Helper()
	r := repotest.New(t)
	r.Write(".specgate/config.yaml", policy+"\n")
	r.Commit("Begin")
	r.Git("switch", "--quiet", "--create", "specgate/mean")
	created := ledger.Created{ID: "mean", Title: "Mean", Kind: phase.Feature, Base: "main"}
	tx, err := open(t, r).Create(t.Context(), dir, created, func() string { return "author" })
	must(t, err)
	defer tx.Close()
	for _, event := range events {
		tx.Record(event)
	}
	must(t, tx.Save())
	r.Write("mean.go", "package mean\n")
	r.Commit("Add the item")
	return r
}
