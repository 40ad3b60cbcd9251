package specdocs_test

import (
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/specgate/specgate/specdocs"
)

func aliasBomb() string {
	bomb := "---\nstatus: done\nl0: &l0 [x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 30; i++ {
		bomb += fmt.Sprintf("l%d: &l%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*l%d, ", i-1), 9))
	}
	return bomb + "depends_on: *l29\n---\n"
}

func numbered(n int, format string) string {
	var out strings.Builder
	for i := range n {
		fmt.Fprintf(&out, format, i+1)
	}
	return out.String()
}

func TestRefusalsNameTheirCause(t *testing.T) {
	for cause, text := range map[string]string{
		"8 MB":                  strings.Repeat("x", 8<<20+1),
		"200000 lines":          strings.Repeat("\n", 200_001),
		"100 levels of nesting": strings.Repeat(">", 50_000),
		"500000 table cells":    strings.Repeat("|a", 1000) + "\n" + strings.Repeat("|-", 1000) + strings.Repeat("\nb", 1000),
		"2000000 nested lines":  strings.Repeat("- ", 99) + "x" + strings.Repeat("\n", 30_000),
		"10000 tasks":           strings.Repeat("- [ ] x\n", 10_001),
		"1000000 references":    numbered(1500, "- [ ] %d. x _Depends on:_ all\n"),
		"within 64 KB":          "---\na: " + strings.Repeat("x", 64<<10) + "\n---\n",
		"UTF-16":                "\xff\xfe-\x00 \x00",
		"is UTF-16":             "-\x00 \x00[\x00",
		"binary":                "\x89PNG\x00",
		"not UTF-8":             "- [ ] 1. Gr\xf6\xdfe",
		"no boxes":              "1. Build it\n",
	} {
		if found := (files{"tasks.md": text}).read(t).Findings; len(found) != 1 || !strings.Contains(found[0].Message, cause) {
			t.Errorf("want one finding that says %q, got %v", cause, found)
		}
	}
}

func TestNestingUpToTheLimitIsRead(t *testing.T) {
	var text strings.Builder
	for depth := range 100 {
		text.WriteString(strings.Repeat("  ", depth) + "- [ ] x\n")
	}
	if s := (files{"tasks.md": text.String()}).read(t); len(s.Tasks) != 100 || len(s.Findings) > 0 {
		t.Errorf("%d tasks, findings %v", len(s.Tasks), s.Findings)
	}
}

func TestAliasBombIsReadWithoutExpanding(t *testing.T) {
	s := files{"task-1.md": aliasBomb()}.read(t)
	expect(t, describe(s), "task 1 \"\" done wave 1\n")
	var v any
	if err := s.Documents[0].DecodeFrontMatter(&v); err == nil {
		t.Error("the bomb was decoded")
	}
}

func TestLinksAndDevicesAreNotOpened(t *testing.T) {
	s, err := specdocs.Read(fstest.MapFS{
		"secret.md":      {Data: []byte("- [ ] 1. Secret")},
		"item/tasks.md":  {Data: []byte("../secret.md"), Mode: fs.ModeSymlink},
		"item/design.md": {Mode: fs.ModeNamedPipe},
	}, "item")
	if err != nil {
		t.Fatal(err)
	}
	expect(t, describe(s), "finding unreadable design.md:1\nfinding unreadable tasks.md:1\n")
}

// BenchmarkHostile reads about 4 MB of each form that is quadratic for a careless parser.
func BenchmarkHostile(b *testing.B) {
	fill := func(unit string) string { return strings.Repeat(unit, 4<<20/len(unit)) }
	for name, text := range map[string]string{
		"links": fill("[a]("), "emphasis": fill("*a _b "), "comments": fill("<!-- "), "quotes": fill(">"), "labels": fill("_Test:_ "),
		"ticks": fill("`a`` "), "ranges": "_Depends on:_ " + fill("1-1,"), "prose": fill("(depends on T1 "), "tags": fill("[P]"),
		"markers": fill("[NEEDS CLARIFICATION"), "brackets": "_Requirements:_ " + fill("("), "ids": fill("R1.1-"),
		"deep":    strings.Repeat("\n"+strings.Repeat("- ", 99)+"x"+strings.Repeat("\n", 100), 1900),
		"wrapped": strings.Repeat("\n      - [ ] `x`", 190_000), "rows": strings.Repeat("\n|-|\n|a|b|", 90_000),
	} {
		item := files{"tasks.md": "- [ ] 1. " + text, "requirements.md": "## Requirement 1\n1. " + text}
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				item.read(b)
			}
		})
	}
}
