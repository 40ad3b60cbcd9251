package md_test

import (
	"bytes"
	"html"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"pgregory.net/rapid"

	"github.com/specgate/specgate/workflow/internal/md"
)

// markup draws strings in which Markdown's own characters are dense.
func markup() *rapid.Generator[string] {
	pieces := strings.Split("a b1 é 1 . ) ( | ` `` ``` \\ * _ ~ [ ] ! < > & # - + = : ; $ \" @ @name #12 &lt; &#35; "+
		"<script> <!-- --> specgate:end https://example.com www. x@example.com [x] [^1] ---", " ")
	pieces = append(pieces, " ", " ", " ", "    ", "\n", "\n\n", "\r", "\t", "<!-- specgate:end -->")
	return rapid.Custom(func(t *rapid.T) string {
		return strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 9).Draw(t, "pieces"), "")
	}).Filter(func(s string) bool { return strings.TrimSpace(s) != "" })
}

var (
	gfm      = goldmark.New(goldmark.WithExtensions(extension.GFM, extension.Footnote))
	codeSpan = regexp.MustCompile(`<code>.*?</code>`)
	notifies = regexp.MustCompile(`@\w|#\d|://`)
	codeTags = strings.NewReplacer("<code>", "", "</code>", "")
)

func render(t *testing.T, src string) string {
	var b bytes.Buffer
	if err := gfm.Convert([]byte(src), &b); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

// shows checks that inline, put for the X of frame, renders as want and leaves the frame as it was.
func shows(t *testing.T, frame, inline, want string) string {
	t.Helper()
	before, after, _ := strings.Cut(render(t, frame), "X")
	got := render(t, strings.Replace(frame, "X", inline, 1))
	inner, opens := strings.CutPrefix(got, before)
	inner, closes := strings.CutSuffix(inner, after)
	text := codeTags.Replace(inner)
	if !opens || !closes || strings.Contains(text, "<") || squeeze(html.UnescapeString(text)) != squeeze(want) {
		t.Fatalf("%q as %q in %q renders as %q", want, inline, frame, got)
	}
	if strings.Contains(inline, "<!-- specgate:") || strings.ContainsAny(inline, "\r\n") {
		t.Fatalf("%q as %q holds a marker or a line end", want, inline)
	}
	return inner
}

func squeeze(s string) string { return strings.Join(strings.Fields(s), " ") }

const cell = "| a | b |\n| --- | --- |\n| X | c |\n"

func TestTextRendersAsItself(t *testing.T) {
	for seed := range 2000 {
		s := markup().Example(seed)
		for _, frame := range []string{"X", "a\nX", "- X", "## X", "[X](a.md)", "- **Did:** X", cell} {
			inner := shows(t, frame, md.Text(s), s)
			if notifies.MatchString(html.UnescapeString(codeSpan.ReplaceAllString(inner, " "))) {
				t.Fatalf("%q renders as %q, which GitHub would link", s, inner)
			}
		}
		shows(t, "## X", strings.TrimPrefix(md.Heading(2, md.Text(s)), "## "), s)
	}
}

func TestProseAddsOnlyCode(t *testing.T) {
	for seed := range 2000 {
		s := markup().Example(seed) + "`" + markup().Example(seed+1) + "`" + markup().Example(seed+2)
		inner := strings.TrimSuffix(strings.TrimPrefix(render(t, "Is "+md.Prose(s)), "<p>"), "</p>\n")
		if rest := codeSpan.ReplaceAllString(inner, " "); strings.Contains(rest, "<") || notifies.MatchString(html.UnescapeString(rest)) {
			t.Fatalf("%q renders as %q", s, inner)
		}
	}
}

func TestCodeRendersAsItself(t *testing.T) {
	ends := regexp.MustCompile(`\s*[\r\n]\s*`)
	for seed := range 2000 {
		s := markup().Example(seed)
		want := strings.ReplaceAll(ends.ReplaceAllString(strings.TrimSpace(s), " ↵ "), "<!--specgate:", "<!-- specgate:")
		shows(t, "X", md.Code(s), want)
		shows(t, cell, md.CellCode(s), want)
	}
}

func TestNothingEscapesAFence(t *testing.T) {
	for seed := range 2000 {
		s := markup().Example(seed)
		got := render(t, md.Fence("sh", s)+"\nafter\n")
		_, inner, _ := strings.Cut(got, `<pre><code class="language-sh">`)
		inner, rest, _ := strings.Cut(inner, "</code></pre>")
		want := strings.ReplaceAll(s, "<!--specgate:", "<!-- specgate:")
		if squeeze(html.UnescapeString(inner)) != squeeze(want) || !strings.HasSuffix(rest, "<p>after</p>\n") {
			t.Fatalf("%q renders as %q", s, got)
		}
	}
}
