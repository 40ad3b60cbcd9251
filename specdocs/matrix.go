package specdocs

import "strings"

// matrixColumns says where a table keeps each part of a row, with -1 for a part that it lacks.
type matrixColumns struct {
	id, kind, applies, covers, scope, command, place int
}

func columnsOf(t *Table) matrixColumns {
	return matrixColumns{
		id:      t.column("#", "id", "row", "no"),
		kind:    t.column("type", "kind", "level", "test type"),
		applies: t.column("applies", "applicable", "in scope"),
		covers:  t.column("proves", "covers", "requirement", "requirements", "criteria", "criterion"),
		scope:   t.column("scope", "what"),
		command: t.column("command", "commands"),
		place:   t.column("where", "how"),
	}
}

// readMatrix reads the tables under "Test matrix", or else the first that looks like one.
func (s *Spec) readMatrix(d *Document, targets resolver) {
	blocks := d.under("test matrix", "testing matrix", "matrix")
	titled := len(blocks) > 0
	if !titled {
		blocks = d.blocks
	}
	read := map[*Table]bool{}
	for b := range walk(blocks) {
		if titled && b.kind == kindParagraph && strings.HasPrefix(b.text, "|") {
			d.report(ruleBrokenRow, b.start, "this row is not part of a table, so it was not read",
				"remove the blank line or comment above it, and give the header and the |---| line the same number of cells")
		}
		if b.kind != kindTable || !titled && len(read) > 0 {
			continue
		}
		if c := columnsOf(b.table); c.applies >= 0 || c.command >= 0 && (titled || c.covers >= 0) {
			read[b.table] = true
			for _, row := range b.table.Rows {
				if !row.empty() {
					s.Matrix = append(s.Matrix, d.matrixRow(row, c, targets, len(s.Matrix)+1))
				}
			}
		}
	}
	rows := resolver{indexRows(s.Matrix), targets.budget}
	for b := range walk(d.blocks) {
		if b.kind == kindTable && !read[b.table] {
			s.readTrace(b.table, rows, targets)
		}
	}
}

func (d *Document) matrixRow(cells TableRow, c matrixColumns, targets resolver, n int) Row {
	row := Row{ID: plain(cells.cell(c.id)), Type: plain(cells.cell(c.kind)), Applies: true, Position: cells.Position}
	if row.ID == "" {
		row.ID = "T" + itoa(n)
	} else if isDigit(row.ID[0]) {
		row.ID = "T" + strings.TrimSuffix(row.ID, ".")
	}
	row.Covers = append(targets.coverage(cells.cell(c.covers)), targets.mentions(cells.cell(c.scope))...)
	applies, command := plain(cells.cell(c.applies)), cells.cell(c.command)
	if c.command < 0 {
		command = cells.cell(c.place)
	}
	if c.applies < 0 && startsWith(plain(command), "n/a") {
		applies = plain(command)
	}
	if rest, no := cutWord(applies, "n/a", "n.a.", "na", "no", "not applicable", "false"); no {
		row.Applies, row.Reason = false, reasonIn(rest)
		return row
	}
	for _, cell := range []string{applies, plain(command)} {
		if rest, manual := cutWord(cell, "manually", "manual"); manual {
			if row.Manual = true; row.Reason == "" {
				row.Reason = reasonIn(rest)
			}
		} else if row.Manual && row.Reason == "" {
			row.Reason = reasonIn(cell)
		}
	}
	if !d.splitByPipe(cells) && !row.Manual {
		row.Command = commandIn(command, c.command >= 0)
	}
	return row
}

// commandIn joins a cell's code spans into one script. A Command column may also do without backticks.
func commandIn(cell string, bare bool) string {
	script := strings.Join(commandSpans(cell), "\n")
	if bare && !strings.Contains(cell, "`") && !saysNone(cell) {
		script = cell
	}
	if !isScript(script) {
		return ""
	}
	return script
}

// splitByPipe reports a row whose cells a stray | has shifted or cut, so that half a command never runs.
func (d *Document) splitByPipe(row TableRow) bool {
	line := strings.ReplaceAll(strings.TrimSpace(d.text[row.offset:d.nextLine(row.offset)]), `\|`, "__")
	at := -1
	for l := range literals(line) {
		if n := strings.IndexByte(line[l.start:l.end], '|'); n >= 0 && at < 0 {
			at = l.start + n
		}
	}
	if cells := strings.Split(strings.TrimPrefix(line, "|"), "|"); at < 0 && len(cells) > len(row.Cells) {
		if surplus := strings.Join(cells[len(row.Cells):], "|"); hasWords(uncomment(surplus)) {
			at = len(line) - len(surplus) - 1
		}
	}
	if at >= 0 {
		d.report(ruleBrokenRow, row.offset+at, "this | ends the cell, even inside backticks, so the row's command was not read", `write it as \|`)
	}
	return at >= 0
}

// readTrace adds what a table of "Row | Requirement(s)" says that each row covers.
func (s *Spec) readTrace(t *Table, rows, targets resolver) {
	c := columnsOf(t)
	if c.id < 0 || c.covers < 0 {
		return
	}
	for _, cells := range t.Rows {
		covers := targets.coverage(cells.cell(c.covers))
		for _, id := range rows.existing(rows.list(cells.cell(c.id))) {
			if *targets.budget -= len(covers); *targets.budget >= 0 {
				row := &s.Matrix[rows.find(id)]
				row.Covers = append(row.Covers, covers...)
			}
		}
	}
}

func indexRows(rows []Row) *index {
	x := newIndex()
	for _, row := range rows {
		x.add(row.ID, 0)
	}
	return x
}

// coverage reads a list of requirements and criteria, or "all".
func (r resolver) coverage(value string) []string {
	if saysAll(plain(value)) {
		return r.first(len(r.ids), kindRequirement)
	}
	return r.list(value)
}
