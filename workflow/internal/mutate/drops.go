package mutate

import (
	"slices"
	"strings"
)

// dropStatement takes out a call, an assignment or a throw that fills its line.
func (e *editor) dropStatement() {
	first := e.at(0)
	if !e.starts || !e.ends || e.open || e.body > 0 || e.tokens[0].kind != word || among(first, keywords) && !among(first, "throw raise") {
		return
	}
	if _, spaced := e.binary(e.until(0, "->")); spaced {
		return // a branch of when or switch
	}
	switch {
	case e.initialises(), e.bare && (e.has(0, len(e.tokens), "do") || among(e.at(e.until(0, "= ||=")+1), "if unless case begin")):
	case e.bare, e.words && !e.has(0, len(e.tokens), "; do then )"), among(first, "throw raise await continue"):
		e.wrap(0, len(e.tokens), e.drop)
	case len(e.tokens) > 1 && among(e.at(1), "( . [ -> :: ! = += -= *= /= |= ++ --") && (e.function != "" || !e.characters) && !among(first, "var let const val super type"):
		e.wrap(0, len(e.tokens), e.drop)
	}
}

var wrappedCall = pattern(`^(?:await )?[\w$]+(?:(?:\.|->|::)[\w$]+)*\(`)

// calls reports whether the line starts with a call.
func (e *editor) calls() bool {
	return (e.function != "" || !e.characters) && !among(e.at(0), keywords+" super func function") && wrappedCall.re().MatchString(e.code())
}

// dropWrapped takes out a throw or a call that is spread over a few lines. Outside a function, such a call mostly declares
// something, and is arid.
func (e *editor) dropWrapped() {
	if calls := e.calls(); calls || among(e.at(0), "throw raise") {
		e.fairly(calls && e.function == "", func() { e.replaceWrapped(e.drop) })
	}
}

// replaceWrapped is wrap for a statement that is spread over a few lines.
func (e *editor) replaceWrapped(format string) {
	const longest = 8
	if !e.starts || !e.open || e.body > 0 || format == "" || e.tokens[0].quiet {
		return
	}
	var before []string
	for i, l := range e.rest[:min(len(e.rest), longest)] {
		last := l.tokens[len(l.tokens)-1]
		if l.number != e.number+i || last.depth < e.tokens[0].depth {
			return // lines without code lie between, or the block around it ends
		}
		if before = append(before, l.text); i > 0 && l.ends && last.depth == e.tokens[0].depth {
			if last.text == "}" {
				return // a method or a block, whose header looks like a call
			}
			if at := slices.IndexFunc(l.tokens, func(t token) bool { return t.depth == last.depth && among(t.text, "if unless") }); e.bare && at > 0 {
				last = l.tokens[at-1] // the condition stays
			}
			whole, tail := strings.Join(before, "\n"), l.text[last.to:]
			after := whole[:e.indent()] + strings.Replace(format, "%s", whole[e.indent():len(whole)-len(tail)], 1) + tail
			e.versions = append(e.versions, Mutant{Before: whole, After: after, End: l.number, Arid: e.arid || e.tokens[0].arid})
			return
		}
	}
}

// initialises reports whether the line gives a variable its first value, without which the next ones would not build or run.
func (e *editor) initialises() bool {
	assigns := e.until(0, "= += -= *= /= |= ++ -- := :")
	if e.at(assigns) != "=" {
		return among(e.at(assigns), ":= :")
	}
	name := e.at(assigns - 1)
	return e.declares && !e.has(0, assigns, ". [ ->") && e.at(0)[0] != '@' || e.unset[variable{e.function, name}] || e.unset[variable{"", name}]
}

// dropSteps takes a call of one of some methods out of a chain.
func (e *editor) dropSteps(methods string) {
	for i := e.body; i+1 < len(e.tokens); i++ {
		if e.at(i) != "." || !among(e.at(i+1), methods) {
			continue
		}
		if end := i + 3; e.at(i+2) == "(" && end < len(e.tokens) {
			if e.at(end) != ")" {
				end = e.until(end, "")
			}
			if e.at(end) == ")" {
				e.put(i, end+1, "")
			}
		} else if e.bare && !among(e.at(i+2), "( { do !") {
			e.put(i, i+2, "")
		}
	}
}

// emptyBlock takes out all that a brace at the line's end holds, where no type can object.
func (e *editor) emptyBlock() {
	const longest = 40
	last, under := e.tokens[len(e.tokens)-1], block(e.rest)
	if e.nothing == "" || last.text != "{" || last.quiet || e.has(0, len(e.tokens), "if class switch enum") || len(under) == 0 || len(under)+1 == len(e.rest) {
		return
	}
	end, closer := under[len(under)-1], e.rest[len(under)+1]
	if closer.at(0) != "}" || closer.tokens[0].depth != last.depth || end.number-e.number > longest ||
		!slices.ContainsFunc(under, func(l *line) bool { return !l.tokens[0].quiet }) {
		return
	}
	e.versions = append(e.versions, Mutant{Before: strings.Join(e.raw[e.number-1:closer.number-1], "\n"), After: e.line.text})
}
