package repo

import (
	"slices"
	"strings"
)

// maxEdits bounds the search for the shortest diff, whose cost grows with its square.
const maxEdits = 2048

// lineDiff is the difference between two texts. Ledgers store digests of it, so it is computed here:
// git's result varies with its version and settings, and a library's may. A change to anything in
// this file makes recorded reviews stale.
type lineDiff struct {
	old, new []string
	edits    []edit
}

// edit replaces old[oldFrom:oldTo] with new[newFrom:newTo].
type edit struct{ oldFrom, oldTo, newFrom, newTo int }

func diffLines(before, after []byte) lineDiff {
	d := lineDiff{old: slices.Collect(strings.Lines(string(before))), new: slices.Collect(strings.Lines(string(after)))}
	removed, added := make([]bool, len(d.old)), make([]bool, len(d.new))
	markChanges(d.old, d.new, removed, added)
	compact(d.old, removed)
	compact(d.new, added)
	for x, y := 0, 0; x < len(removed) || y < len(added); x, y = x+1, y+1 {
		e := edit{oldFrom: x, newFrom: y}
		x, y = runEnd(removed, x), runEnd(added, y)
		if e.oldTo, e.newTo = x, y; x > e.oldFrom || y > e.newFrom {
			d.edits = append(d.edits, e)
		}
	}
	return d
}

func runEnd(changed []bool, from int) int {
	for from < len(changed) && changed[from] {
		from++
	}
	return from
}

func markChanges(a, b []string, removed, added []bool) {
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b, removed, added = a[1:], b[1:], removed[1:], added[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	for len(a) > 0 && len(b) > 0 {
		x, y := markShortest(a, b, removed, added)
		a, b, removed, added = a[x:], b[y:], removed[x:], added[y:]
	}
	for i := range a {
		removed[i] = true
	}
	for i := range b {
		added[i] = true
	}
}

// frontier holds, after d edits, how many old lines the best path with i insertions has passed, or -1
// where there is no such path.
type frontier []int32

// markShortest is Myers' greedy search. It runs forwards only, and weighs no line by how often it
// occurs, so an edit is aligned the same way whatever a rebase has changed elsewhere in the file. It
// returns how far it got, which is to the end unless that takes more than maxEdits.
func markShortest(a, b []string, removed, added []bool) (endX, endY int) {
	var trace []frontier
	var previous frontier
	best := 0
	for d := 0; d <= maxEdits && (endX < len(a) || endY < len(b)); d++ {
		current := make(frontier, d+1)
		endX, endY = -1, -1
		for i := range current {
			x := 0
			if d > 0 {
				x, _ = previous.step(i, len(a), len(b))
			}
			y := x - d + 2*i
			for x >= 0 && x < len(a) && y < len(b) && a[x] == b[y] {
				x, y = x+1, y+1
			}
			if current[i] = int32(x); x >= 0 && x+y > endX+endY {
				endX, endY, best = x, y, i
			}
		}
		trace, previous = append(trace, current), current
	}
	for d := len(trace) - 1; d > 0; d-- {
		if x, inserted := trace[d-1].step(best, len(a), len(b)); inserted {
			added[x-d+2*best-1] = true
			best--
		} else {
			removed[x-1] = true
		}
	}
	return endX, endY
}

// step makes one more edit so as to have i insertions, by whichever kind gets further.
func (f frontier) step(i, oldLines, newLines int) (x int, inserted bool) {
	x = -1
	if i < len(f) && f[i] >= 0 && int(f[i]) < oldLines {
		x = int(f[i]) + 1
	}
	if i > 0 && f[i-1] >= 0 && int(f[i-1]) >= x && int(f[i-1])-len(f)+2*i <= newLines {
		return int(f[i-1]), true
	}
	return x, false
}

// compact slides each run of changed lines up and then down over equal lines, joining the runs that
// it meets. A block that could sit in several places so always ends up in the last.
func compact(lines []string, changed []bool) {
	for from := 0; from < len(lines); from++ {
		to := runEnd(changed, from)
		for size := 0; to-from != size; {
			size = to - from
			for from > 0 && lines[from-1] == lines[to-1] {
				from, to = from-1, to-1
				changed[from], changed[to] = true, false
				for from > 0 && changed[from-1] {
					from--
				}
			}
			for to < len(lines) && lines[from] == lines[to] {
				changed[from], changed[to] = false, true
				from, to = from+1, runEnd(changed, to)
			}
		}
		from = to
	}
}
