package specdocs_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/specgate/specgate/specdocs"
)

func TestSectionTextIsWhatTheAuthorWrote(t *testing.T) {
	for body, want := range map[string]string{
		"<!-- guidance\n\nover lines -->":                               "",
		"### Sub <!-- x -->\n- [x] 1. <!-- y -->\n  - _Test:_ <!-- -->": "",
		"- **A1:** <!-- x -->\n1. <!-- y -->\n\n**Owner**:":             "",
		"| # | Risk |\n|---|---|\n| T1 | <!-- x --> |\n| | — |":         "",
		"´´´sh\n\n´´´\n\n---":                                           "",
		"<!-- x --> Mine":                                               "Mine",
		"- [ ] one\n### Sub\n´´´\n# two\n´´´\nkeep ´<!-- this -->´":     "one\n# two\nkeep `<!-- this -->`",
		"| a | b |\n|---|---|\n| 1 | c |\n\n**Owner:** me\n\n> 日本語です":   "1 | c\n**Owner:** me\n日本語です",
	} {
		d := specdocs.Parse("design.md", []byte(ticks("# Title\n## Risks\n"+body+"\n## Next\n")))
		expect(t, d.Section("risks").Text, want)
		expect(t, d.Prose(), want)
	}
}

func TestSectionIsFoundByItsPlainTitle(t *testing.T) {
	for _, heading := range []string{"## Root cause\r\n", "### 2.1 **ROOT CAUSE**:\r\n", "## Root cause (confirmed) ##\r\n", "Root cause\r\n---\r\n", "## 🔍 Root cause <!-- x -->\r\n"} {
		d := specdocs.Parse("x.md", []byte("\ufeff"+heading+"body\r\n\r\n# Next\r\n"))
		s := d.Section("Cause", "Root cause")
		if s == nil {
			t.Fatalf("%q was not found", heading)
		}
		expect(t, string(d.Source[s.Start:s.End]), "body\r\n\r\n")
	}
	var missing *specdocs.Document
	if missing.Section("x") != nil || specdocs.Parse("x.md", []byte("## Root cause analysis\n")).Section("Root cause") != nil {
		t.Error("found a section that is not there")
	}
}

func TestTablesKnowTheirBytes(t *testing.T) {
	d := specdocs.Parse("x.md", []byte("Intro\r\n| A | B |\r\n|---|---|\r\n| [x](y) | a \\| b |\r\n| short\r\n"))
	table := d.Tables()[0]
	expect(t, fmt.Sprintf("%q %q %q line %d", table.Header, table.Rows[0].Cells, table.Rows[1].Cells, table.Line), `["A" "B"] ["[x](y)" "a | b"] ["short" ""] line 2`)
	expect(t, string(d.Source[table.BodyStart:table.Rows[0].End]), "| [x](y) | a \\| b |\r\n")
	expect(t, string(d.Source[table.Rows[1].Start:table.Rows[1].End]), "| short\r\n")
}

func TestDecodeFrontMatter(t *testing.T) {
	var v struct {
		Note string
		Tier int
	}
	if err := specdocs.Parse("x.md", []byte("\ufeff---\r\nnote: |\r\n  a\r\n  ---\r\ntier: 3\r\n---")).DecodeFrontMatter(&v); err != nil || v.Note != "a\n---\n" || v.Tier != 3 {
		t.Errorf("got %+v, %v", v, err)
	}
	if err := specdocs.Parse("x.md", []byte("---\nnote: a\ntier: high\n---\n")).DecodeFrontMatter(&v); err == nil || !strings.Contains(err.Error(), "line 3") {
		t.Errorf("got %v, want an error for line 3", err)
	}
}
