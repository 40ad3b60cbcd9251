package item_test

import (
	"errors"
	"testing"

	"github.com/specgate/specgate/workflow/internal/item"
	"github.com/specgate/specgate/workflow/internal/ledger"
	"github.com/specgate/specgate/workflow/internal/refusal"
)

// locates expects a folder, or the text of a refusal.
func (c checkout) locates(id, want string) {
	c.t.Helper()
	got, err := c.open().Locate(id)
	if err != nil {
		got = refusal.Text(err)
	}
	if got != want {
		c.t.Errorf("Locate(%q):\n got %s\nwant %s", id, got, want)
	}
}

func TestLocateByName(t *testing.T) {
	t.Parallel()
	c := start(t, "")
	c.create("plans/old", "sum", "")
	c.Write("docs/specs/draft/requirements.md", "# Draft\n")
	c.locates("mean", "docs/specs/mean")
	c.locates("plans/old/", "plans/old")
	c.locates("sum", "plans/old")
	c.locates("draft",
		"there is no work item \"draft\"; that folder has no ledger; `specgate adopt docs/specs/draft` brings it under the engine")
	if got, err := c.open().Locate("../mean"); !errors.Is(err, item.ErrNoItem) {
		t.Errorf("a path out of the checkout gave %q, %v", got, err)
	}
}

func TestLocateTheBranchsItem(t *testing.T) {
	t.Parallel()
	c := start(t, "")
	c.Commit("Add the item")
	c.locates("", "docs/specs/mean")

	c.Remove(dir)
	c.locates("", "docs/specs/mean") // so that loading it says what is missing
	c.Git("restore", ".")

	c.Git("switch", "--quiet", "--detach")
	c.locates("", "docs/specs/mean") // the one that main lacks

	c.Git("switch", "--quiet", "--create", "work")
	c.create("docs/specs/sum", "sum", "")
	c.locates("", "this branch has several work items: docs/specs/mean, docs/specs/sum; name one with --item")

	c.record(ledger.Abandoned{Reason: "not wanted"})
	c.locates("", "docs/specs/sum") // the one that is open

	c.create("docs/specs/max", "max", "work")
	c.locates("", "docs/specs/max") // the one that began here

	c.open().Remember("work", "docs/specs/sum")
	c.locates("", "docs/specs/sum")
}

func TestAMergedItemIsNotTheNextBranchs(t *testing.T) {
	t.Parallel()
	c := start(t, "")
	c.Commit("Add the item")
	c.Git("branch", "--force", "main")
	c.Git("switch", "--quiet", "--create", "next")
	c.Write("books/ledger.jsonl", "{}\n")
	if got, err := c.open().Locate(""); !errors.Is(err, item.ErrNoItem) {
		t.Errorf("got %q, %v", got, err)
	}
}
