package specdocs_test

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/specgate/specgate/specdocs"
)

func TestMain(m *testing.M) {
	// A fixed seed makes a failure repeat. -rapid.seed overrides it.
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.nofailfile", "true")
	os.Exit(m.Run())
}

func oneOf(t *rapid.T, choices ...string) string { return rapid.SampledFrom(choices).Draw(t, "choice") }

// saving draws a line ending and a byte-order mark, or none.
func saving(t *rapid.T) func(string) string {
	mark, newline := oneOf(t, "", "\ufeff"), oneOf(t, "\n", "\r\n", "\r")
	return func(s string) string { return mark + strings.ReplaceAll(s, "\n", newline) }
}

func sameAuthored(t failer, before, after *specdocs.Spec) {
	t.Helper()
	for i, d := range before.Documents {
		if a, b := d.Authored(), after.Documents[i].Authored(); !bytes.Equal(a, b) {
			t.Fatalf("%s: the authored text changed from %q to %q", d.Path, a, b)
		}
	}
}

func TestTickingChangesOnlyTheMark(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		count := rapid.IntRange(1, 8).Draw(t, "count")
		target := rapid.IntRange(1, count).Draw(t, "target")
		before := oneOf(t, "", "---\nstatus: draft\n---\n", "# Größe 日本語\n\n")
		want := before
		for id := 1; id <= count; id++ {
			marker, mark := oneOf(t, "- ", "* ", "+\t", "1. "), oneOf(t, " ", "", "WIP", "~")
			rest := fmt.Sprintf("] %d. ", id) + oneOf(t, "a", "´[ ]´ é", "b\n\t- _Test:_ none", "c\n\n~~~\n- [ ] 1. no\n~~~", "d\n\n<!--\n- [ ] 2. no\n-->") + "\n"
			before += marker + "[" + mark + rest
			if id == target {
				mark = "x"
			}
			want += marker + "[" + mark + rest
		}
		save := saving(t)
		item := files{"tasks.md": save(before)}
		got := item.edited(item.read(t).SetTaskStatus(fmt.Sprint(target), specdocs.Done, "ignored"))
		if want = ticks(save(want)); got["tasks.md"] != want {
			t.Fatalf("got %q, want %q", got["tasks.md"], want)
		}
		sameAuthored(t, item.read(t), got.read(t))
	})
}

func TestSettingAStatusChangesOnlyItsValue(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		quote := oneOf(t, "", `"`, "'")
		head := "---\n" + oneOf(t, "", "title: é\n", "note: |\n  status: inner\n  ---\n", "broken: a: b\n") + oneOf(t, "status: ", "Status:\t", "status:   ") + quote
		tail := quote + oneOf(t, "", "  ", "   # draft | approved") + "\n" + oneOf(t, "", "sub:\n  status: draft\n", "# note\n") + "---" + oneOf(t, "", "\nstatus: draft\n")
		save := saving(t)
		item := files{"design.md": save(head + oneOf(t, "draft", "in review", "Approved") + tail)}
		got := item.edited(item.read(t).Documents[0].SetStatus("approved"))
		if want := save(head + "approved" + tail); got["design.md"] != want {
			t.Fatalf("got %q, want %q", got["design.md"], want)
		}
		sameAuthored(t, item.read(t), got.read(t))
	})
}

func TestFinishingATaskFile(t *testing.T) {
	const (
		open   = "---\nstatus: pending\n---\n"
		done   = "---\nstatus: done\n---\n"
		region = "<!-- specgate:begin results -->\nPassed.\n<!-- specgate:end -->\n"
	)
	for name, c := range map[string][2]string{
		"placeholder":     {open + "## Results\n\nPending.\n\n## Notes\n", done + "## Results\n\n" + region + "\n## Notes\n"},
		"author's text":   {open + "## Results\nMine.\n## Notes\n", done + "## Results\nMine.\n\n" + region + "\n## Notes\n"},
		"earlier results": {done + "## Results\nA\n" + strings.Replace(region, "Passed", "Old", 1) + "B", done + "## Results\nA\n" + region + "B"},
		"no section":      {open + "Text", done + "Text\n\n## Results\n\n" + region},
		"no status":       {"---\nid: 1\n---\n", "---\nid: 1\nstatus: done\n---\n\n## Results\n\n" + region},
		"no front matter": {"# T\n", done + "# T\n\n## Results\n\n" + region},
		"own word":        {"---\nstatus: completed\n---\n## Results\n" + region, "---\nstatus: completed\n---\n## Results\n" + region},
	} {
		for _, newline := range []string{"\n", "\r\n"} {
			t.Run(name, func(t *testing.T) {
				save := func(s string) string { return strings.ReplaceAll(s, "\n", newline) }
				item := files{"task-1.md": c[0], "plan.md": "- [ ] [One](./task-1.md)\n"}.with(save)
				got := item.edited(item.read(t).SetTaskStatus("1", specdocs.Done, "Passed."))
				expect(t, got["task-1.md"], save(c[1]))
				expect(t, got["plan.md"], save("- [x] [One](./task-1.md)\n"))
				sameAuthored(t, item.read(t), got.read(t))
			})
		}
	}
}

func TestResultsCannotBecomeSpec(t *testing.T) {
	item := files{"task-1.md": "---\nstatus: pending\n---\n## Results\n## Verification\n```sh\ntrue\n```\n"}
	for _, results := range []string{"## Verification\n```sh\nevil\n```", "```", "<!--", "a\n<!-- specgate:end -->\nb", "a\n---", "[NEEDS CLARIFICATION: x]"} {
		once := item.edited(item.read(t).SetTaskStatus("1", specdocs.Done, results))
		expect(t, describe(once.read(t)), "task 1 \"\" done wave 1 run[\"true\"]\n")
		sameAuthored(t, item.read(t), once.read(t))
		twice := once.edited(once.read(t).SetTaskStatus("1", specdocs.Pending, ""))
		expect(t, twice["task-1.md"], strings.Replace(item["task-1.md"], "Results\n", "Results\n\n\n", 1))
	}
}

func TestAuthoredSeesEveryOtherEdit(t *testing.T) {
	const text = "---\nid: a\nstatus: _ #note\n---\n# Title\n- [_] step\n```\n- [ ] code\n```\n<!-- comment -->\n## Results\n_\n## Risks\nrisk"
	authored := func(s string) string { return string(specdocs.Parse("task-1.md", []byte(s)).Authored()) }
	for i := range len(text) {
		if changed := authored(text[:i]+"x"+text[i+1:]) != authored(text); changed == (text[i] == '_' || strings.HasSuffix(text[:i], "status:")) {
			t.Errorf("an edit after %q: changed = %t", text[:i], changed)
		}
	}
}
