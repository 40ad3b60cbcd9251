package mutate

import (
	"slices"
	"strings"

	"github.com/specgate/specgate/workflow/internal/repo"
)

// undoable reports whether a hunk is a small edit of whole statements, and more than a new wording or a new name.
func undoable(lang language, h repo.Hunk, first *line) bool {
	if len(h.Old) == 0 || len(h.Old) > 3 || len(h.New) > 3 || first.tokens[0].quiet || first.body > 0 && first.body == len(first.tokens) {
		return false
	}
	// A header of another kind does not fit the lines under it.
	if was, _, _ := strings.Cut(strings.TrimSpace(h.Old[0]), " "); was != first.at(0) && among(first.at(0), "case when switch match") {
		return false
	}
	old, oldDepth := shape(lang, h.Old)
	now, newDepth := shape(lang, h.New)
	return !slices.Equal(old, now) && oldDepth == newDepth
}

var identifier = pattern(`[\pL_$][\pL\d_$]*`)

// fits reports whether a hunk's old lines can be put back: the new ones are there, and no name that the old ones use
// has left the file with another hunk, as an import does.
func fits(h repo.Hunk, hunks []repo.Hunk, src string) bool {
	gone := func(name string) bool {
		return !strings.Contains(src, name) && slices.ContainsFunc(hunks, func(other repo.Hunk) bool {
			return other.Line != h.Line && slices.ContainsFunc(other.Old, func(old string) bool { return introduces(old, name) })
		})
	}
	return strings.Contains(src, strings.Join(h.New, "")) && !slices.ContainsFunc(identifier.re().FindAllString(strings.Join(h.Old, ""), -1), gone)
}

// introduces reports whether a line imports or defines a name, or starts with it, as in an assignment or a list.
func introduces(line, name string) bool {
	at := slices.Index(identifier.re().FindAllString(line, -1), name)
	return at == 0 || at > 0 && among(identifier.re().FindString(line), "import from use def class function func fn const let var export")
}

// shape gives the tokens of some lines without types and messages, and the number of brackets that they leave open.
func shape(lang language, side []string) (code []string, depth int) {
	for _, l := range scan(lang, strings.Join(side, "")) {
		markSpans(lang, l)
		for _, t := range l.tokens {
			depth += strings.Count("([{", t.text) - strings.Count(")]}", t.text)
			if !t.quiet && (t.kind != text || len(strings.Fields(t.text)) <= 2) {
				code = append(code, t.text)
			}
		}
	}
	return code, depth
}

// undo puts back what a hunk replaced, or marks the version that does so already. Unless it is the only edit
// of its function, the others may well make up for it.
func (e *editor) undo(h repo.Hunk, only bool) {
	old := strings.Join(h.Old, "")
	if i := slices.IndexFunc(e.versions, func(m Mutant) bool { return m.After == strings.TrimSuffix(old, "\n") }); i >= 0 {
		e.versions[i].Undoes = true
		return
	}
	was, _ := shape(e.language, h.Old)
	now, _ := shape(e.language, h.New)
	if e.unstyled(was) == e.unstyled(now) {
		return
	}
	// What an edit only takes out was mostly of no use.
	minor := len(e.versions) > 0 && incidental.re().MatchString(e.code()) && !slices.ContainsFunc(e.versions, func(m Mutant) bool { return !m.Arid })
	arid := e.arid || minor || !only || len(now) < len(was) || rewritten(h, e.line) || reworded(was, now) || e.then == "{" && arguments(was) != arguments(now)
	e.versions = append(e.versions, Mutant{Before: strings.Join(h.New, ""), After: old, Kind: undone, Arid: arid, Undoes: true})
}

// arguments counts those of the calls among some tokens, less one for each call. Go and Rust would not build with another count.
func arguments(code []string) int {
	joined := strings.Join(code, " ")
	return strings.Count(joined, " ,") - strings.Count(joined, "( )")
}

// rewritten reports whether a hunk puts other statements in the place of the old ones, which mostly do the same.
func rewritten(h repo.Hunk, first *line) bool {
	return len(h.Old) != len(h.New) || !strings.HasPrefix(strings.TrimSpace(h.Old[0]), first.at(0))
}

// unstyled joins tokens, without what two ways to write the same thing differ in.
func (e *editor) unstyled(code []string) string {
	joined := strings.Join(code, " ")
	for _, style := range slices.Concat(commonStyles, e.styles) {
		for before := ""; before != joined; {
			before, joined = joined, pattern(style[0]).re().ReplaceAllString(joined, style[1])
		}
	}
	return joined
}

var startsName = pattern(`^[\pL_$]`)

// reworded reports whether an edit trades one expression for another with a new name in it, as when a constant or
// a helper is taken out. One that only adds or trades one name for another is meant to change the result.
func reworded(was, now []string) bool {
	gone := slices.DeleteFunc(slices.Clone(was), func(t string) bool { return slices.Contains(now, t) })
	come := slices.DeleteFunc(slices.Clone(now), func(t string) bool { return slices.Contains(was, t) })
	named := startsName.re().MatchString
	return len(gone) > 0 && slices.ContainsFunc(come, named) && (len(was) != len(now) || len(gone) > 1 || !named(gone[0]))
}
