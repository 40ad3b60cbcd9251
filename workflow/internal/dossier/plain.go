// Package dossier tells an item's story in plain text: what happened in what order, and what was printed.
package dossier

import (
	"strings"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

func parse(src []byte) ast.Node { return goldmark.DefaultParser().Parse(text.NewReader(src)) }

// Plain returns the words of some Markdown that the engine wrote, without its marks and escapes.
func Plain(markdown string) string {
	src := []byte(markdown)
	return words(parse(src), src)
}

// words gives each block under root a line of its own.
func words(root ast.Node, src []byte) string {
	var b strings.Builder
	_ = ast.Walk(root, func(n ast.Node, entering bool) (ast.WalkStatus, error) { // the walker returns no error
		t, isText := n.(*ast.Text)
		switch {
		case entering && isText && t.IsRaw():
			b.Write(t.Value(src))
		case entering && isText:
			b.WriteString(unescape(t.Value(src)))
			if t.SoftLineBreak() || t.HardLineBreak() {
				b.WriteByte(' ')
			}
		case !entering && (n.Kind() == ast.KindParagraph || n.Kind() == ast.KindTextBlock):
			b.WriteByte('\n')
		}
		return ast.WalkContinue, nil
	})
	return strings.TrimSpace(b.String())
}

// unescape resolves each reference once, so that "&amp;#60;" gives "&#60;" and not "<".
func unescape(escaped []byte) string {
	return string(util.ResolveEntityNames(util.ResolveNumericReferences(util.UnescapePunctuations(escaped))))
}

// Clip keeps at most limit bytes from the start of a text.
func Clip(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	for limit > 0 && !utf8.RuneStart(s[limit]) {
		limit--
	}
	return s[:limit] + "…"
}

// sentence joins the parts that say anything.
func sentence(separator string, parts ...string) string {
	var kept []string
	for _, part := range parts {
		if part != "" {
			kept = append(kept, part)
		}
	}
	return strings.Join(kept, separator)
}

// labelled puts a label before a text, unless that is empty.
func labelled(label, text string) string {
	if text == "" {
		return ""
	}
	return label + text
}
