package specdocs_test

import (
	"strings"
	"testing"

	"github.com/specgate/specgate/specdocs"
)

func seed(f *testing.F) {
	for _, form := range forms(f) {
		for _, text := range form.files {
			f.Add(text)
		}
	}
	f.Add(handKeptLog)
	f.Add(aliasBomb())
	f.Add("---\n a: 1\n0\n---")
}

func FuzzParse(f *testing.F) {
	seed(f)
	f.Fuzz(func(t *testing.T, text string) {
		d := specdocs.Parse("task-1.md", []byte(text))
		for _, s := range d.Sections {
			if s.Start > s.End || s.End > len(text) || s.Line < 1 {
				t.Fatalf("section %q spans %d to %d of %d bytes", s.Title, s.Start, s.End, len(text))
			}
		}
		for _, table := range d.Tables() {
			for _, row := range table.Rows {
				if row.Start < table.BodyStart || row.Start >= row.End || row.End > len(text) || len(row.Cells) != len(table.Header) {
					t.Fatalf("row %+v of table %+v", row, table)
				}
			}
		}
	})
}

// FuzzRead gives the text to every reader of every layout.
func FuzzRead(f *testing.F) {
	seed(f)
	f.Fuzz(func(t *testing.T, text string) {
		for _, item := range []files{
			{"requirements.md": text, "testing-plan.md": text, "tasks.md": text, "execution-log.md": text},
			{"plan.md": text, "task-1.md": text},
			{"proposal.md": "", "specs/a/spec.md": text},
			{"plan.md": "", "spec.md": text},
		} {
			s := item.read(t)
			for _, task := range s.Tasks {
				if task.ID == "" || task.Line < 1 {
					t.Fatalf("task %+v", task)
				}
			}
			if !strings.Contains(text, "\r") {
				if got, want := describe(item.with(otherSavings["CRLF"]).read(t)), describe(s); got != want {
					t.Fatalf("with CRLF:\n%s\nwith LF:\n%s", got, want)
				}
			}
		}
	})
}

// FuzzEdit checks that finishing a task in a readable document leaves the authored text alone.
func FuzzEdit(f *testing.F) {
	seed(f)
	f.Fuzz(func(t *testing.T, text string) {
		for _, name := range []string{"tasks.md", "task-1.md"} {
			item := files{name: text}
			before := item.read(t)
			if len(before.Tasks) == 0 || len(before.Findings) > 0 {
				continue
			}
			edits := before.SetTaskStatus(before.Tasks[0].ID, specdocs.Done, text[len(text)/2:])
			after := item.edited(edits).read(t)
			sameAuthored(t, before, after)
			if name == "task-1.md" && after.Tasks[0].Status != specdocs.Done || len(after.Tasks) != len(before.Tasks) || len(after.Findings) > 0 {
				t.Fatalf("before:\n%s\nafter:\n%s", describe(before), describe(after))
			}
		}
	})
}
