package specdocs_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/specgate/specgate/specdocs"
)

// form is a file in testdata: its first line gives the folder and its layout, and its last part,
// "want", what the other parts say.
type form struct {
	name, dir, layout, want string
	files                   files
}

func forms(t testing.TB) []form {
	names, _ := filepath.Glob("testdata/*.txtar")
	if len(names) == 0 {
		t.Fatal("no forms in testdata")
	}
	var all []form
	for _, name := range names {
		data, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		archive := txtar.Parse([]byte(strings.ReplaceAll(string(data), "\r\n", "\n")))
		head := strings.Fields(string(archive.Comment))
		f := form{name: filepath.Base(name), dir: head[0], layout: head[1], files: files{}}
		for _, file := range archive.Files {
			f.files[file.Name] = string(file.Data)
		}
		f.want = f.files["want"]
		delete(f.files, "want")
		all = append(all, f)
	}
	return all
}

func TestForms(t *testing.T) {
	for _, f := range forms(t) {
		t.Run(f.name, func(t *testing.T) {
			s := f.files.readIn(t, f.dir)
			expect(t, string(s.Layout), f.layout)
			expect(t, describe(s), f.want)
		})
	}
}

var (
	nestedItem   = regexp.MustCompile(`(?m)^(  )+`)
	headingOrKey = regexp.MustCompile(`(?m)^#+ .*|_[A-Z][a-z ]+:|\[[xX]\]|^status:.*`)
	otherSavings = map[string]func(string) string{
		"CRLF":             func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
		"CR":               func(s string) string { return strings.ReplaceAll(s, "\n", "\r") },
		"byte-order mark":  func(s string) string { return "\ufeff" + s },
		"no final newline": func(s string) string { return strings.TrimRight(s, "\n") },
		"trailing spaces":  func(s string) string { return regexp.MustCompile(`(?m)^([-#|].*)$`).ReplaceAllString(s, "$1  ") },
		"tabs": func(s string) string {
			return nestedItem.ReplaceAllStringFunc(s, func(m string) string { return strings.ReplaceAll(m, "  ", "\t") })
		},
		"no-break spaces": func(s string) string {
			return regexp.MustCompile(`(?m)^(###+|[-*+]|\d\.) `).ReplaceAllString(s, "$1\u00a0")
		},
		"upper case": func(s string) string { return headingOrKey.ReplaceAllStringFunc(s, strings.ToUpper) },
		"lower case": func(s string) string { return headingOrKey.ReplaceAllStringFunc(s, strings.ToLower) },
	}
)

func TestFormsReadTheSameHoweverTheyAreSaved(t *testing.T) {
	for _, f := range forms(t) {
		for name, save := range otherSavings {
			t.Run(f.name+"/"+name, func(t *testing.T) {
				got, want := describe(f.files.with(save).readIn(t, f.dir)), f.want
				if strings.HasSuffix(name, "case") {
					got, want = strings.ToLower(got), strings.ToLower(want)
				}
				expect(t, got, want)
			})
		}
	}
}

func TestTaskAcceptsTheUsualSpellings(t *testing.T) {
	const front = "---\nstatus: pending\n---\n"
	inFiles := files{"task-01-rows.md": front, "task-02-a.md": front, "task-02-b.md": front}.read(t)
	inList := files{"tasks.md": "- [ ] T001 a\n- [ ] T002 b\n- [ ] T002 c\n- [ ] T010 d\n"}.read(t)
	for _, c := range []struct {
		spec        *specdocs.Spec
		asked, want string
	}{
		{inFiles, "1", "01-rows"}, {inFiles, "01", "01-rows"}, {inFiles, "task-01-rows.md", "01-rows"}, {inFiles, "T1", "01-rows"},
		{inFiles, "02-b", "02-b"}, {inFiles, "2", ""}, {inFiles, "01-other", ""}, {inFiles, "", ""},
		{inList, "1", "T001"}, {inList, "t1", "T001"}, {inList, "10.", "T010"}, {inList, "T002", ""}, {inList, "2", ""}, {inList, "3", ""},
	} {
		got := ""
		if task := c.spec.Task(c.asked); task != nil {
			got = task.ID
		}
		if got != c.want {
			t.Errorf("Task(%q) = %q, want %q", c.asked, got, c.want)
		}
	}
}

func TestCoveredExpandsRequirements(t *testing.T) {
	s := files{"requirements.md": "## Requirement 1\n1. a\n2. b\n## Requirement 2\n1. c\n2. d\n## Abuse cases\n- e\n"}.read(t)
	expect(t, strings.Join(s.Covered([]string{"A1", "R2.2", "R1", "R9"}), " "), "R1.1 R1.2 R2.2 A1")
}

func TestPositionsCountCharactersFromOne(t *testing.T) {
	s := files{"tasks.md": "\ufeff# T\r\n\r\n- [ ] 1. a\r\n\t- [ ] 1.1 größe [NEEDS CLARIFICATION: wie?]\r\n"}.read(t)
	if got, want := s.Tasks[1].Position, (specdocs.Position{Path: "item/tasks.md", Line: 4, Column: 2}); got != want {
		t.Errorf("task at %v, want %v", got, want)
	}
	if got := s.Clarifications[0].Column; got != 18 {
		t.Errorf("marker in column %d, want 18", got)
	}
}

const handKeptLog = `---
phase: needs-review   # a comment
status: complete
---
## Phase transitions
| Phase | Entered | Reviewed/approved by | Notes |
|---|---|---|---|
| design | 2026-01-02 | — | ´design.md´ |
| | | | |
## Pull requests
| Repository | PR | Status |
|---|---|---|
| shop | [#7](https://example.com/7) | open |
## Progress entries
### 2026-01-03 09:30 — 2 fixes
- **Did:** both
<!-- specgate:begin progress -->
### 2026-01-04 — by the engine
<!-- specgate:end -->
## Review cycles
| Round | Kind | Reviewer | Findings |
|---|---|---|---|
| 1 | self | agent | **zero** |
## Final validation evidence
- 12 tests pass
`

func TestHandKeptLog(t *testing.T) {
	l := files{"execution-log.md": handKeptLog}.read(t).Log
	if len(l.Transitions) != 1 || len(l.PullRequests) != 1 || len(l.Entries) != 1 || len(l.Reviews) != 1 || len(l.Evidence) != 1 || !l.Complete() || l.Line != 3 {
		t.Fatalf("log = %+v", l)
	}
	tr, pr, e, r := l.Transitions[0], l.PullRequests[0], l.Entries[0], l.Reviews[0]
	expect(t, strings.Join([]string{l.Phase, tr.Phase, tr.Entered, tr.By, tr.Notes, pr.Name, pr.Status, e.Date, e.Title, e.Text, r.Type, r.Outcome, l.Evidence[0].Text}, "|"),
		"needs-review|design|2026-01-02||`design.md`|#7|open|2026-01-03 09:30|2 fixes|**Did:** both|self|zero|12 tests pass")
}

func TestLogBesideALedgerIsReadOnlyOnRequest(t *testing.T) {
	item := files{"execution-log.md": handKeptLog, "ledger.jsonl": "", "evidence/01.md": "```"}
	s := item.read(t)
	if s.Log != nil || len(s.Documents) != 0 {
		t.Errorf("Read gave log %v and documents %v", s.Log, s.Documents)
	}
	if l := s.ReadLog(item.fs("item")); l == nil || len(l.Entries) != 1 || l.Status != "" {
		t.Errorf("ReadLog = %+v", l)
	}
}
