package specdocs

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
)

// Table is a Markdown table. Cells keep their Markdown, less comments, with "\|" read as "|".
type Table struct {
	Header []string
	Rows   []TableRow
	// BodyStart is the offset in Document.Source after the delimiter row and its line ending, if it has one.
	BodyStart int
	Position
}

// TableRow is a row of a table's body, with as many cells as the header.
type TableRow struct {
	Cells []string
	// Start and End are the byte range in Document.Source of its whole line, line ending included.
	Start, End int
	Position

	offset int // in source.text
}

// Tables returns the document's tables in order.
func (d *Document) Tables() []Table {
	if d == nil {
		return nil
	}
	var tables []Table
	for b := range walk(d.blocks) {
		if b.kind == kindTable {
			tables = append(tables, *b.table)
		}
	}
	return tables
}

func (b *builder) table(n *gfm.Table, start int) *block {
	d := b.doc
	t := &Table{Header: b.cells(n.FirstChild()), BodyStart: d.rawOffset(d.nextLine(d.nextLine(start))), Position: d.position(start)}
	for row := n.FirstChild().NextSibling(); row != nil; row = row.NextSibling() {
		at := b.base + row.Pos()
		t.Rows = append(t.Rows, TableRow{b.cells(row), d.rawOffset(d.lineStart(at)), d.rawOffset(d.nextLine(at)), d.position(at), at})
	}
	return &block{kind: kindTable, start: start, table: t}
}

func (b *builder) cells(row ast.Node) []string {
	cells := make([]string, 0, row.ChildCount())
	for c := row.FirstChild(); c != nil; c = c.NextSibling() {
		text := ""
		if c.Lines().Len() > 0 {
			line := c.Lines().At(0)
			text = b.doc.text[b.base+line.Start : b.base+max(line.Start, line.Stop)]
		}
		cells = append(cells, strings.TrimSpace(strings.ReplaceAll(uncomment(text), `\|`, "|")))
	}
	return cells
}

// empty is true of a row that holds nothing, or only its number.
func (r TableRow) empty() bool {
	if len(r.Cells) == 0 || slices.ContainsFunc(r.Cells[1:], hasWords) {
		return len(r.Cells) == 0
	}
	return !hasWords(r.Cells[0]) || len(r.Cells) > 1 && looksLikeID(plain(r.Cells[0]))
}

// column returns the first column whose header starts with one of the names, tried in order, or -1.
func (t *Table) column(names ...string) int {
	for _, name := range names {
		if i := slices.IndexFunc(t.Header, func(h string) bool { return startsWith(plain(h), name) }); i >= 0 {
			return i
		}
	}
	return -1
}

func (r TableRow) cell(column int) string {
	if column < 0 || column >= len(r.Cells) {
		return ""
	}
	return r.Cells[column]
}
