package specdocs

import (
	"slices"
	"strings"
)

const boxHint = `start each task with "- [ ]"`

// reportNoTasks says why a task list that has something in it gave no tasks.
func (d *Document) reportNoTasks() {
	for _, b := range d.blocks {
		switch {
		case b.kind == kindTable && slices.ContainsFunc(b.table.Rows, TableRow.isTask):
			d.report(ruleUnreadTask, b.start, "a table's rows are not read as tasks, so the document has none", boxHint)
			return
		case b.kind == kindQuote && slices.ContainsFunc(slices.Collect(walk(b.children)), func(c *block) bool { return c.box != nil }):
			d.report(ruleUnreadTask, b.start, "boxes in a quote are not read as tasks, so the document has none", `take away the ">"`)
			return
		}
	}
	for _, b := range d.blocks {
		if b.kind == kindList && proseOf(b.children) != "" {
			d.report(ruleUnreadTask, b.start, "this list has no boxes, so the document has no tasks", boxHint)
			return
		}
	}
}

func (r TableRow) isTask() bool {
	return isRowID(plain(r.cell(0))) || slices.ContainsFunc(r.Cells, startsWithBox)
}

func startsWithBox(s string) bool {
	mark, _, ok := cutBox(s)
	return ok && (mark == " " || mark == "x" || mark == "X")
}

// reportUnspacedBoxes finds "-[ ] text", which Markdown takes for prose.
func (d *Document) reportUnspacedBoxes() {
	if !strings.Contains(d.text, "-[") {
		return
	}
	for b := range walk(d.blocks) {
		if b.kind != kindParagraph {
			continue
		}
		at := b.start
		for line := range strings.Lines(mask(d.text[b.start:b.end])) {
			if rest, found := strings.CutPrefix(strings.TrimLeft(line, " \t"), "-"); found && startsWithBox(rest) {
				d.report(ruleUnreadTask, at+len(line)-len(rest)-1, "there is no space before this box, so it was not counted as a task", boxHint)
				break
			}
			at += len(line)
		}
	}
}

// reportIndentedBox finds a box in a block that Markdown takes for code.
func (d *Document) reportIndentedBox(code *block) {
	at := code.start
	for line := range strings.Lines(code.text) {
		if boxedLine(line) > 0 {
			d.report(ruleUnreadTask, at, "this box is indented so far that it is code, and it was not counted as a task",
				"indent it less, or put it in a code fence if it is an example")
			return
		}
		at = d.nextLine(at)
	}
}
