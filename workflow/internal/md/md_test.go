package md_test

import (
	"testing"

	"github.com/specgate/specgate/workflow/internal/md"
)

func table(t *testing.T, f func(string) string, cases [][2]string) {
	t.Helper()
	for _, c := range cases {
		if got := f(c[0]); got != c[1] {
			t.Errorf("%q\n got %q\nwant %q", c[0], got, c[1])
		}
	}
}

func TestProseIsLeftAlone(t *testing.T) {
	for _, s := range []string{
		`A Retry-After date is read as "retry now" (see R1.1, T3).`,
		`snake_case, C:\dir, a < b, b > a, x <= 3, Q&A, 50% off, $5 or $6!`,
		"--force is refused; main.go:12:3 isn't",
		"1.5 s — 日本語, می\u200cخواهم",
	} {
		table(t, md.Text, [][2]string{{s, s}})
	}
}

func TestText(t *testing.T) {
	table(t, md.Text, [][2]string{
		{"a|b `c` *d* _e_ [f](g) ~h~", "a\\|b \\`c\\` \\*d\\* \\_e\\_ \\[f\\](g) \\~h\\~"},
		{"<script>&amp;", "&lt;script>&amp;amp;"},
		{"<!-- specgate:end -->", "&lt;!-- specgate:end --&gt;"},
		{"ask @name, (@org/team).", "ask `@name`, (`@org/team`)."},
		{"fixes #12 and a/b#3, GH-4", "fixes `#12` and `a/b#3`, `GH-4`"},
		{"see https://example.com/a_b. Or www.example.com", "see `https://example.com/a_b`. Or `www.example.com`"},
		{"reviewer@example.com|x", "`reviewer@example.com`\\|x"},
		{"  one\r\n\n# two\t", "one # two"},
		{"# title #", `\# title \#`},
		{"- item", `\- item`},
		{"12. item", `12\. item`},
		{"---", `\---`},
		{"$x$", `$x\$`},
		{"\x1b[31mred\x1b[0m \x1b]0;title\a", "red ␛\\]0;title␇"},
		{"a\u202eb\u009b\xff", "a⟨U+202E⟩b⟨U+009B⟩\ufffd"},
	})
}

func TestCellProseKeepsAPipeInItsCell(t *testing.T) {
	table(t, md.CellProse, [][2]string{{"`a|b` or c|d", "`a\\|b` or c\\|d"}})
}

func TestProse(t *testing.T) {
	table(t, md.Prose, [][2]string{
		{"`Delay` reads *a* date (`<b>`), as `a` `b` do", "`Delay` reads \\*a\\* date (`<b>`), as `a` `b` do"},
		{"`a`@name`b`", "`a` `@name` `b`"},
		{"one ` <b>", "one \\` &lt;b>"},
	})
}

func TestHeading(t *testing.T) {
	table(t, func(s string) string { return md.Heading(2, md.Text(s)) }, [][2]string{
		{"Plain?", "## Plain?"}, {"Done.", "## Done&#46;"}, {"1.", "## 1&#46;"}, {"a<", "## a&lt;"},
	})
}

func TestCode(t *testing.T) {
	table(t, md.Code, [][2]string{
		{" \n", ""},
		{"a | b", "`a | b`"},
		{"echo `date`", "`` echo `date` ``"},
		{"cd x\n\n  make\n", "`cd x ↵ make`"},
		{"<!-- specgate:end -->", "`<!--\u00a0specgate:end -->`"},
	})
	table(t, md.CellCode, [][2]string{
		{"go test -run 'A|B'", "`go test -run 'A\\|B'`"},
		{`grep 'a\|b'`, "`grep 'a\\`\\|`b'`"},
	})
}

func TestFence(t *testing.T) {
	table(t, func(s string) string { return md.Fence("", s) }, [][2]string{
		{"", "```text\n```\n"},
		{"ok\tpkg\r\n\x1b[1m```\x1b[m\n\n", "````text\nok      pkg\n```\n````\n"},
		{"<!-- specgate:end -->", "```text\n<!--\u00a0specgate:end -->\n```\n"},
	})
}

func TestLink(t *testing.T) {
	table(t, func(s string) string { return md.Link("x", s) }, [][2]string{
		{"evidence/07-verify.md#t1", "[x](evidence/07-verify.md#t1)"},
		{"a b(c)|é.md", "[x](a%20b%28c%29%7C%C3%A9.md)"},
		{"https://example.com/?a=1&b=%20", "[x](https://example.com/?a=1&b=%20)"},
		{"javascript:alert(1)", "x"},
		{"javascript&colon;a", "[x](javascript&amp;colon;a)"},
		{md.Path("a:b#1%.md"), "[x](a%3Ab%231%25.md)"},
		{"", "x"},
	})
}

func TestAnchor(t *testing.T) {
	table(t, md.Anchor, [][2]string{
		{"T1 on the base", "t1-on-the-base"},
		{"Security review (gate)", "security-review-gate"},
		{"09:14 — Él_x", "0914--él_x"},
	})
}

func TestTable(t *testing.T) {
	got := md.Table([]string{"a", "b"}, [][]string{{"1", "2"}, {"3"}})
	if want := "| a | b |\n| --- | --- |\n| 1 | 2 |\n| 3 | |\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
