package item_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/specgate/specgate/workflow/internal/config"
	"github.com/specgate/specgate/workflow/internal/gate"
	"github.com/specgate/specgate/workflow/internal/item"
	"github.com/specgate/specgate/workflow/internal/ledger"
)

func TestScope(t *testing.T) {
	scope := item.Scope{Dir: dir, Policy: config.Default()}
	scope.Policy.Artifacts = config.Globs{"out", "**/*.yaml"}
	for file, want := range map[string]string{
		"mean.go":                              "code",
		"README.md":                            "code",
		"mean_test.go":                         "code test",
		"out/report.txt":                       "artifact",
		".specgate/config.yaml":                "code",
		"docs/specs/mean/design.md":            "own",
		"docs/specs/mean/ledger.jsonl":         "own",
		"docs/specs/mean/helper.sh":            "code",
		"docs/specs/meant/design.md":           "",
		"docs/specs/sum/execution-log.md":      "own",
		"docs/specs/sum/evidence/01-verify.md": "own",
		"docs/specs/sum/evidence/notes.md":     "",
		"docs/capabilities/stats.md":           "",
		"docs/decisions/tool.py":               "code",
		"books/ledger.jsonl":                   "code",
	} {
		var got []string
		for word, is := range map[string]func(string) bool{"artifact": scope.Artifact, "code": scope.Code, "own": scope.Own, "test": scope.Test} {
			if is(file) {
				got = append(got, word)
			}
		}
		if slices.Sort(got); strings.Join(got, " ") != want {
			t.Errorf("%s is %q, want %q", file, got, want)
		}
	}
}

func TestWhatMovesEachDigest(t *testing.T) {
	t.Parallel()
	c := start(t, "artifacts: [out]\n")
	before := c.load().Snapshot.Digests
	for _, step := range []struct {
		name  string
		do    func()
		moved string
	}{
		{"a document", func() { c.Write(dir+"/tasks.md", "- [ ] 1. Cap it\n") }, "spec"},
		{"a ticked box", func() { c.Write(dir+"/tasks.md", "- [x] 1. Cap it\n") }, ""},
		{"an event", func() { c.record(ledger.Noted{Title: "Halfway"}) }, ""},
		{"an artifact", func() { c.Write("out/report.txt", "ok\n") }, ""},
		{"an untracked file", func() { c.Write("sum.go", "package mean\n") }, "code change"},
		{"a commit", func() { c.Commit("Add sum") }, ""},
		{"a capability doc", func() { c.Write("docs/capabilities/stats.md", "# Stats\n") }, "change"},
	} {
		step.do()
		now, moved := c.load().Snapshot.Digests, ""
		for _, d := range [][3]string{{"spec ", before.Spec, now.Spec}, {"code ", before.Code, now.Code}, {"change", before.Change, now.Change}} {
			if d[1] != d[2] {
				moved += d[0]
			}
		}
		if before = now; strings.TrimSpace(moved) != step.moved {
			t.Errorf("%s moved %q, want %q", step.name, moved, step.moved)
		}
	}
	s := c.load().Snapshot
	want := []gate.ChangedFile{
		{Path: "docs/capabilities/stats.md", Lines: 1, New: true}, {Path: "sum.go", Lines: 1, New: true},
		{Path: "out/report.txt", Artifact: true, Committed: true},
	}
	if !slices.Equal(s.Change, want) || !slices.Equal(s.Uncommitted, []string{"docs/capabilities/stats.md"}) {
		t.Errorf("the change is %+v, with %q uncommitted", s.Change, s.Uncommitted)
	}
}
