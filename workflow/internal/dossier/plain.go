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

// prose is Plain for an author's Markdown. It keeps the backticks around code, as specdocs does.
func prose(markdown string) string {
	src := []byte(markdown)
	return flatten(parse(src), src, "`")
}

func words(root ast.Node, src []byte) string { return flatten(root, src, "") }

// flatten gives each block under root a line of its own, and keeps HTML as the text that it is.
func flatten(root ast.Node, src []byte, tick string) string {
	var b strings.Builder
	_ = ast.Walk(root, func(n ast.Node, entering bool) (ast.WalkStatus, error) { // the walker returns no error
		switch {
		case n.Kind() == ast.KindCodeSpan:
			b.WriteString(tick)
		case entering:
			b.WriteString(own(n, src))
		case n.Kind() == ast.KindParagraph || n.Kind() == ast.KindTextBlock || n.Kind() == ast.KindHeading:
			b.WriteByte('\n')
		}
		return ast.WalkContinue, nil
	})
	return strings.TrimSpace(b.String())
}

// own is the text of a node, less that of its children.
func own(n ast.Node, src []byte) string {
	switch n := n.(type) {
	case *ast.Text:
		switch next := n.NextSibling(); {
		case n.IsRaw():
			return strings.ReplaceAll(string(n.Value(src)), "\n", " ")
		case !n.SoftLineBreak() && !n.HardLineBreak():
			return unescape(n.Value(src))
		case next != nil && next.Kind() == ast.KindEmphasis: // a log's next field
			return unescape(n.Value(src)) + "\n"
		}
		return unescape(n.Value(src)) + " "
	case *ast.AutoLink:
		return string(n.Label(src))
	case *ast.RawHTML:
		return string(n.Segments.Value(src))
	case *ast.HTMLBlock:
		if n.HasClosure() {
			return string(n.Lines().Value(src)) + string(n.ClosureLine.Value(src))
		}
		return string(n.Lines().Value(src))
	case *ast.FencedCodeBlock, *ast.CodeBlock:
		return string(n.Lines().Value(src))
	}
	return ""
}

// unescape takes names last, so that "&amp;#60;" gives "&#60;" and not "<".
func unescape(escaped []byte) string {
	return string(util.ResolveEntityNames(util.ResolveNumericReferences(util.UnescapePunctuations(escaped))))
}

// clip keeps at most limit bytes from the start of a text.
func clip(s string, limit int) string {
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
