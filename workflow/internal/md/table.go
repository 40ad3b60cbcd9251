package md

import "strings"

// Table returns a table that ends with a newline. The cells are already Markdown, and a short row
// is padded.
func Table(header []string, rows [][]string) string {
	var b strings.Builder
	b.WriteString(Row(header) + "\n|" + strings.Repeat(" --- |", len(header)) + "\n")
	for _, row := range rows {
		cells := make([]string, max(len(header), len(row)))
		copy(cells, row)
		b.WriteString(Row(cells) + "\n")
	}
	return b.String()
}

// Row returns one line of a table, without a line end.
func Row(cells []string) string {
	var b strings.Builder
	b.WriteByte('|')
	for _, cell := range cells {
		if cell != "" {
			b.WriteString(" " + cell)
		}
		b.WriteString(" |")
	}
	return b.String()
}
