package specdocs

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"
)

// builder turns goldmark's nodes into blocks.
type builder struct {
	doc   *Document
	src   []byte // the text after the front matter
	base  int    // where src starts in the text
	state *parseState
}

func (d *Document) parseBlocks(base int) {
	src := d.Source[base:]
	if len(d.Source) != len(d.text) || bytes.IndexByte(src, '\r') >= 0 {
		src = []byte(d.text[base:])
	}
	root, state := parseMarkdown(withBreakingSpaces(src))
	if state.exceeded != "" {
		d.refuse(base+state.offset, state.exceeded, state.limit)
		return
	}
	d.blocks = (&builder{d, src, base, state}).children(root)
}

func (b *builder) children(parent ast.Node) []*block {
	blocks := make([]*block, 0, parent.ChildCount())
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		start := b.base + min(max(n.Pos(), 0), len(b.src))
		switch n := n.(type) {
		case *ast.Paragraph, *ast.TextBlock:
			blocks = append(blocks, b.paragraph(n.Lines().Sliced(0, n.Lines().Len()))...)
		case *ast.Heading:
			blocks = append(blocks, b.heading(n, start))
		case *ast.List:
			blocks = append(blocks, b.list(n, start))
		case *ast.Blockquote:
			blocks = append(blocks, &block{kind: kindQuote, start: start, children: b.children(n)})
		case *ast.FencedCodeBlock:
			blocks = append(blocks, b.fence(n, start))
		case *ast.CodeBlock:
			blocks = append(blocks, &block{kind: kindIndented, start: start, text: string(n.Lines().Value(b.src))})
		case *ast.HTMLBlock:
			blocks = append(blocks, b.comment(n))
		case *gfm.Table:
			blocks = append(blocks, b.table(n, start))
		}
	}
	return blocks
}

// leaf joins lines into a paragraph.
func (b *builder) leaf(lines []text.Segment) *block {
	if first := &lines[0]; first.Start > 0 && first.Start < first.Stop && string(b.src[first.Start-1:first.Start+1]) == noBreakSpace {
		first.Start++ // past what withBreakingSpaces left
	}
	p := &block{start: b.base + lines[0].Start, end: b.base + lines[len(lines)-1].Stop}
	p.text = b.doc.text[p.start:p.end]
	if len(lines) > 1 {
		var joined strings.Builder
		joined.Grow(p.end - p.start)
		for _, line := range lines {
			joined.WriteString(b.doc.text[b.base+line.Start : b.base+line.Stop])
		}
		p.text = joined.String()
	}
	p.text = strings.TrimSpace(uncomment(p.text))
	return p
}

// paragraph also recovers boxes that are no list in strict Markdown: those that are indented too
// far, and a list that starts right under a line of text with a number other than 1.
func (b *builder) paragraph(lines []text.Segment) []*block {
	if len(lines) == 0 {
		return nil
	}
	var cuts []int
	var masked string
	for i, line := range lines[1:] {
		if boxedLine(b.doc.text[b.base+line.Start:b.base+line.Stop]) == 0 {
			continue
		}
		if masked == "" {
			masked = mask(b.doc.text[b.base+lines[0].Start : b.base+lines[len(lines)-1].Stop])
		}
		if boxedLine(masked[line.Start-lines[0].Start:]) > 0 {
			cuts = append(cuts, i+1)
		}
	}
	if cuts == nil {
		return []*block{b.leaf(lines)}
	}
	list := &block{kind: kindList, start: b.base + lines[cuts[0]].Start}
	cuts = append(cuts, len(lines))
	for i, cut := range cuts[:len(cuts)-1] {
		start := b.base + lines[cut].Start
		lines[cut].Start += boxedLine(b.doc.text[start:])
		item := &block{kind: kindItem, start: start, children: []*block{b.leaf(lines[cut:cuts[i+1]])}}
		if isDigit(b.doc.text[start]) {
			item.ordered, item.number = true, b.locateMarker(item)
		}
		list.children = append(list.children, item)
	}
	b.doc.findBoxes(list)
	return []*block{b.leaf(lines[:cuts[0]]), list}
}

// heading spans whole lines, the underline of a setext heading included.
func (b *builder) heading(n *ast.Heading, start int) *block {
	d := b.doc
	h := &block{start: start, end: start}
	underlined := false
	if n.Lines().Len() > 0 {
		h = b.leaf(n.Lines().Sliced(0, n.Lines().Len()))
		underlined = !strings.Contains(d.text[d.lineStart(h.start):h.start], "#")
	}
	if n.Parent().Kind() != ast.KindDocument {
		return h
	}
	if h.box = d.boxAt(h, false); h.box != nil {
		h.box.strip(h)
	}
	h.kind, h.level, h.end = kindHeading, n.Level, d.nextLine(max(h.start, h.end-1))
	h.start = d.lineStart(h.start)
	if underlined {
		h.end = d.nextLine(h.end)
	}
	return h
}

func (b *builder) list(n *ast.List, start int) *block {
	list := &block{kind: kindList, start: start, ordered: n.IsOrdered(), children: make([]*block, 0, n.ChildCount())}
	previous := n.Start - 1
	for c := n.FirstChild(); c != nil; c = c.NextSibling() {
		item := &block{kind: kindItem, start: b.base + min(max(c.Pos(), 0), len(b.src)), ordered: list.ordered, children: b.children(c)}
		written := b.locateMarker(item)
		if list.ordered {
			// A list written as 1. 1. 1. counts up, and one that skips a number keeps the gap.
			item.number = max(written, previous+1)
			previous = item.number
		}
		list.children = append(list.children, item)
	}
	b.doc.findBoxes(list)
	return list
}

// locateMarker moves an item's start to its marker, which goldmark misplaces after a tab, and
// returns the marker's number.
func (b *builder) locateMarker(item *block) int {
	if len(item.children) == 0 {
		return 0
	}
	content := item.children[0].start
	line := b.doc.lineStart(content)
	before := strings.TrimRight(b.doc.text[line:content], " \t"+noBreakSpace)
	if before == "" {
		return 0
	}
	rest := strings.TrimRight(before[:len(before)-1], digits)
	item.start = line + len(rest)
	number, _ := strconv.Atoi(before[len(rest) : len(before)-1])
	return number
}

func (b *builder) fence(n *ast.FencedCodeBlock, start int) *block {
	if !b.state.closedFences[n] {
		b.doc.report(ruleUnclosedFence, start, "this code fence is never closed, so what follows it is read as code",
			"close it with a line of the same marks, and indent its lines as far as its first")
	}
	return &block{kind: kindFence, start: start, text: string(n.Lines().Value(b.src)), language: strings.ToLower(string(n.Language(b.src)))}
}

// comment keeps the words that follow a comment on its last line, which Markdown counts as HTML.
func (b *builder) comment(n *ast.HTMLBlock) *block {
	lines := n.Lines().Sliced(0, n.Lines().Len())
	if n.HasClosure() {
		lines = append(lines[:len(lines):len(lines)], n.ClosureLine)
	}
	c := b.leaf(lines)
	if !strings.Contains(b.doc.text[c.start:c.end], "-->") {
		b.doc.report(ruleUnclosedComment, c.start, "this comment is never closed, so what follows it is hidden", "end it with -->")
		c.text = ""
	}
	if c.text == "" {
		c.kind = kindComment
	}
	return c
}
