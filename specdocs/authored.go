package specdocs

import (
	"bytes"
	"slices"
	"strings"
)

// Authored returns the text that the author is answerable for, as the input of a digest: the source
// with LF endings and no byte-order mark, less the marks in boxes, the front matter's status, and a
// task file's Results section. The edits of SetStatus and SetTaskStatus never change it.
func (d *Document) Authored() []byte {
	if len(d.lines) == 0 {
		return d.Source
	}
	cuts := d.statusCuts()
	start, end := len(d.text), len(d.text)
	if results := d.results(); results != nil {
		start, end = results.heading.start, results.end
		cuts = append(cuts, Edit{Start: start, End: end})
	}
	for _, b := range d.boxes {
		if b.start < start || b.start >= end {
			cuts = append(cuts, Edit{Start: b.start, End: b.end, Text: " "})
		}
	}
	authored := Apply([]byte(d.text), cuts...)
	if d.Role == RoleTask {
		// Adding a Results section at the end also adds the blank line before it.
		authored = append(bytes.TrimRight(authored, "\n"), '\n')
	}
	return authored
}

// statusCuts removes the status, with its line unless that has a comment, and with the front matter
// of a task file that has nothing else.
func (d *Document) statusCuts() []Edit {
	if d.front == nil {
		return nil
	}
	f := d.front
	e, found := d.statusEntry()
	if !found {
		e = frontEntry{start: f.start, value: f.start, end: f.start}
	}
	_, end := d.valueRange(e)
	switch {
	case slices.Contains([]byte(d.text[e.value:end]), '&'):
		// An anchor lets another key take its value from here.
		return nil
	case strings.TrimSpace(d.text[end:e.end]) != "":
		return []Edit{{Start: e.value, End: end}}
	case d.Role == RoleTask && e.start == f.start && e.end == f.end:
		return []Edit{{Start: d.lineStart(f.start - 1), End: d.nextLine(f.end)}}
	}
	return []Edit{{Start: e.start, End: e.end}}
}
