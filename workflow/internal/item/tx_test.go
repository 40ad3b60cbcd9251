package item_test

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/specgate/specgate/workflow/internal/item"
	"github.com/specgate/specgate/workflow/internal/ledger"
	"github.com/specgate/specgate/workflow/internal/refusal"
)

const ledgerFile = dir + "/ledger.jsonl"

func TestUnlockedSeesWhatChangedMeanwhile(t *testing.T) {
	t.Parallel()
	c := start(t, "artifacts: [out]\n")
	c.Write(".gitignore", "*.tmp\n")
	c.Write(dir+"/design.md", "# Design\n")
	note := func() { c.record(ledger.Noted{Title: "Meanwhile"}) }
	tx := c.begin()
	for _, step := range []struct {
		name string
		act  func()
		want string
	}{
		{"nothing", func() {}, ""},
		{"an edit and a new file", func() { c.Append("mean.go", "// more\n"); c.Write("sum.go", "") }, "mean.go sum.go"},
		{"a removal", func() { c.Remove("sum.go") }, "sum.go"},
		{"an artifact and an ignored file", func() { c.Write("out/a", ""); c.Write("a.tmp", "") }, ""},
		{"the spec", func() { c.Append(dir+"/design.md", "\nMore.\n") }, "docs/specs/mean/design.md"},
		{"another command on the item", note, ""},
		{"that, beside an edit to the spec", func() { c.Append(dir+"/design.md", "\nMore.\n"); note() },
			"docs/specs/mean/design.md docs/specs/mean/execution-log.md docs/specs/mean/ledger.jsonl"},
		{"a new item", func() { c.create("docs/specs/sum", "sum", "") }, ""},
		{"the log, with no event", func() { c.Append(dir+"/execution-log.md", "\nMine.\n") },
			"docs/specs/mean/execution-log.md"},
	} {
		changed, err := tx.Unlocked(t.Context(), func() error { step.act(); return nil })
		if got := strings.Join(changed, " "); got != step.want || err != nil {
			t.Errorf("%s: got %q and %v, want %q", step.name, got, err, step.want)
		}
	}
	if notes := tx.State().Notes; len(notes) != 2 {
		t.Errorf("the other commands' notes were not loaded: %+v", notes)
	}
}

func TestUnlockedStoresWhatIsPendingAndRefusesAnItemThatEnded(t *testing.T) {
	t.Parallel()
	c := start(t, "")
	tx := c.begin()
	tx.Record(ledger.DocsNoted{Changed: "the manual"})
	_, err := tx.Unlocked(t.Context(), func() error { c.record(ledger.Abandoned{Reason: "not wanted"}); return nil })
	if err == nil || err.Error() != "the item became abandoned while this ran, so nothing was recorded" {
		t.Errorf("got %v", err)
	}
	if got := c.load().Snapshot.State.Docs; got != "the manual" {
		t.Errorf("the pending event left %q", got)
	}
}

// prepare gives a transaction an event, its evidence and a document to write.
func prepare(tx *item.Tx) {
	evidence := tx.Attach(tx.Transcript("verify", "Verification", "On some code."))
	tx.Record(ledger.Verified{Evidence: evidence})
	tx.Write(dir+"/design.md", []byte("# Design\n"))
}

func TestNothingIsWrittenBeforeSave(t *testing.T) {
	t.Parallel()
	c := start(t, "")
	c.Commit("Add the item")
	tx := c.begin()
	prepare(tx)
	if status := c.Status(); status != "" {
		t.Errorf("before Save:\n%s", status)
	}
	must(t, tx.Save())
	const want = " M docs/specs/mean/execution-log.md\n M docs/specs/mean/ledger.jsonl\n" +
		"?? docs/specs/mean/design.md\n?? docs/specs/mean/evidence/01-verify.md"
	if status, findings := c.Status(), c.load().Integrity(); status != want || findings != nil {
		t.Errorf("after Save, with the findings %v:\n%s", findings, status)
	}
}

func TestAFailedSaveLeavesNothing(t *testing.T) {
	t.Parallel()
	for name, obstruct := range map[string]func(checkout) (undo func()){
		"the evidence cannot be written": func(c checkout) func() {
			c.Write(dir+"/evidence/01-verify.md/in-the-way", "")
			return func() { c.Remove(dir + "/evidence/01-verify.md") }
		},
		"the ledger cannot be appended to": func(c checkout) func() {
			must(c.t, os.Rename(c.Path(ledgerFile), c.Path("aside")))
			return func() { must(c.t, os.Rename(c.Path("aside"), c.Path(ledgerFile))) }
		},
	} {
		t.Run(name, func(t *testing.T) {
			c := start(t, "")
			c.Commit("Add the item")
			tx := c.begin()
			prepare(tx)
			undo := obstruct(c)
			err := tx.Save()
			undo()
			if err == nil || !strings.HasPrefix(err.Error(), "nothing was recorded: ") || refusal.From(err).Code != refusal.Environment {
				t.Errorf("got %v", err)
			}
			if status := c.Status(); status != "" {
				t.Errorf("it left:\n%s", status)
			}
		})
	}
}

func TestALedgerThatLostEvents(t *testing.T) {
	t.Parallel()
	c := start(t, "")
	earlier := c.Read(ledgerFile)
	c.record(ledger.Selected{Tier: 5, Reason: "billing"})
	later := c.Read(ledgerFile)

	c.Write(ledgerFile, earlier)
	tx := c.begin()
	if got := tx.Snapshot().Tier().Level; got != 5 {
		t.Errorf("rolling back left tier %d, with the warnings %q", got, tx.Warnings)
	}
	tx.Close()

	c.Write(ledgerFile, later)
	c.Commit("Select the tier")
	c.Write(ledgerFile, earlier)
	if _, err := c.open().Load(dir, item.Options{}); !errors.Is(err, ledger.ErrBroken) {
		t.Errorf("with fewer events than HEAD has, got %v", err)
	}
}
