package item_test

import (
	"testing"

	"github.com/specgate/specgate/workflow/internal/item"
	"github.com/specgate/specgate/workflow/internal/ledger"
	"github.com/specgate/specgate/workflow/internal/phase"
	"github.com/specgate/specgate/workflow/internal/repo/repotest"
)

const (
	dir        = "docs/specs/mean"
	policyFile = ".specgate/config.yaml"
)

type checkout struct {
	*repotest.Repo
	t *testing.T
}

// start makes a repository whose main has a source file and, unless it is empty, the policy. It is on
// the branch of the item mean, which it has.
func start(t *testing.T, policy string) checkout {
	t.Helper()
	c := checkout{repotest.New(t), t}
	c.Write("mean.go", "package mean\n")
	if policy != "" {
		c.Write(policyFile, policy)
	}
	c.Commit("Begin")
	c.Git("switch", "--quiet", "--create", "specgate/mean")
	c.create(dir, "mean", "specgate/mean")
	return c
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func author() string { return "author" }

// open makes a new workspace, as each command does.
func (c checkout) open() *item.Workspace {
	c.t.Helper()
	w, err := item.Open(c.Dir)
	must(c.t, err)
	c.t.Cleanup(w.Close)
	return w
}

func (c checkout) create(dir, id, branch string) {
	c.t.Helper()
	created := ledger.Created{ID: id, Title: id, Kind: phase.Feature, Branch: branch, Base: "main"}
	tx, err := c.open().Create(c.t.Context(), dir, created, author)
	must(c.t, err)
	defer tx.Close()
	must(c.t, tx.Save())
}

func (c checkout) begin() *item.Tx {
	c.t.Helper()
	tx, err := c.open().Begin(c.t.Context(), dir, item.Options{}, author)
	must(c.t, err)
	c.t.Cleanup(tx.Close)
	return tx
}

// record is another command that stores an event.
func (c checkout) record(event ledger.Payload) {
	c.t.Helper()
	tx := c.begin()
	defer tx.Close()
	tx.Record(event)
	must(c.t, tx.Save())
}

func (c checkout) load() *item.Item {
	c.t.Helper()
	it, err := c.open().Load(dir, item.Options{})
	must(c.t, err)
	return it
}
