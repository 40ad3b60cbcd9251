// Package mutate plants faults in the lines that a change adds. It works on tokens, and reads and runs nothing.
package mutate

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/specgate/specgate/workflow/internal/repo"
)

// Mutant is a file with one fault: from Line on, Before is replaced by After.
type Mutant struct {
	Path          string
	Line          int
	Before, After string
	// Function is the name of the one that the fault is in, if any.
	Function string
	// round counts the line's earlier mutants.
	round int
}

// Apply plants the fault in the text that it was made from.
func (m Mutant) Apply(src string) string {
	at := 0
	for range m.Line - 1 {
		at += strings.IndexByte(src[at:], '\n') + 1
	}
	return src[:at] + m.After + src[at+len(m.Before):]
}

// maxSource and maxLine leave out what nobody wrote by hand.
const maxSource, maxLine = 1 << 20, 400

var (
	generated = pattern(`(?im)^\W*(?:code generated .*do not edit|.*@generated|(?:this file (?:is|was) )?(?:auto-?|automatically )generated)`)
	borrowed  = pattern(`(?:^|/)(?:vendor|node_modules|third[-_]?party|dist|generated|examples?|benches|benchmarks?|docs?)/|` +
		`(?:\.min\.js|\.d\.[cm]?ts|\.pb\.\w+|_pb2\.py|\.config\.\w+|(?:^|/)setup\.py)$`)
	// destroys marks code in which a fault could delete the wrong folder.
	destroys = pattern(`\brm +-\w*[rR]|RemoveAll|rmtree|rm_r|rmSync|\.rm\(|rimraf|remove_dir_all|deleteRecursively|Directory\.Delete`)
)

// Of returns the mutants of the lines that some hunks add to a file, whose text is now src.
func Of(file, src string, hunks []repo.Hunk) (mutants []Mutant) {
	lang, known := languageOf(file, src)
	if !known || len(src) > maxSource || borrowed().MatchString(path.Clean(file)) || generated().MatchString(src[:min(len(src), 1<<10)]) {
		return nil
	}
	added, undone := map[int]bool{}, map[int]repo.Hunk{}
	moved := map[string]int{}
	for _, h := range hunks {
		for _, old := range h.Old {
			moved[strings.Join(strings.Fields(old), "")]++
		}
	}
	for _, h := range hunks {
		undone[h.Line] = h
		for i, now := range h.New {
			key := strings.Join(strings.Fields(now), "")
			moved[key]--
			added[h.Line+i] = moved[key] < 0
		}
	}
	lines, swaps, dangerous := scan(lang, src), swapsOf(lang), map[string]bool{}
	for _, l := range lines {
		if destroys().MatchString(l.code()) {
			dangerous[l.function], dangerous[""] = true, dangerous[""] || lang.words
		}
	}
	for i, l := range lines {
		if !added[l.number] || len(l.text) > maxLine || dangerous[l.function] {
			continue
		}
		e := editor{language: lang, line: l, swaps: swaps}
		if i+1 < len(lines) {
			e.next = lines[i+1]
		}
		versions := e.versionsOf()
		for round, version := range versions {
			mutants = append(mutants, Mutant{file, l.number, l.text, version, l.function, round})
		}
		if h := undone[l.number]; undoable(lang, h, l) && strings.Contains(src, strings.Join(h.New, "")) {
			before, after := strings.Join(h.New, ""), strings.Join(h.Old, "")
			if !slices.Contains(versions, strings.TrimSuffix(after, "\n")) {
				mutants = append(mutants, Mutant{file, l.number, before, after, l.function, len(versions)})
			}
		}
	}
	return mutants
}

// undoable reports whether a hunk is a small edit of whole statements, and more than a new wording or a new name.
func undoable(lang language, h repo.Hunk, first *line) bool {
	if len(h.Old) == 0 || len(h.Old) > 3 || len(h.New) > 3 || first.tokens[0].quiet || first.body > 0 && first.body == len(first.tokens) {
		return false
	}
	shape := func(side []string) (code string, depth int) {
		for _, l := range scan(lang, strings.Join(side, "")) {
			for _, t := range l.tokens {
				depth += strings.Count("([{", t.text) - strings.Count(")]}", t.text)
				if !t.quiet && (t.kind != text || len(strings.Fields(t.text)) <= 2) {
					code += t.text
				}
			}
		}
		return code, depth
	}
	old, oldDepth := shape(h.Old)
	now, newDepth := shape(h.New)
	return old != now && oldDepth == newDepth
}

// Spread puts mutants in the order in which to try them: each line's first before any line's second,
// and taking turns among the files, and among a file's functions.
func Spread(mutants []Mutant) []Mutant {
	turns := func(group func(Mutant) string) {
		type place struct {
			round int
			group string
		}
		seen, turn := map[place]int{}, map[Mutant]int{}
		for _, m := range mutants {
			p := place{m.round, group(m)}
			turn[m], seen[p] = seen[p], seen[p]+1
		}
		slices.SortStableFunc(mutants, func(a, b Mutant) int { return cmp.Or(a.round-b.round, turn[a]-turn[b]) })
	}
	turns(func(m Mutant) string { return m.Path + "\x00" + m.Function })
	turns(func(m Mutant) string { return m.Path })
	return mutants
}
