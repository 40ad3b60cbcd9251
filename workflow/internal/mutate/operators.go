package mutate

import (
	"slices"
	"strings"
)

// editor makes the faulty versions of one line.
type editor struct {
	language
	*line
	swaps map[string]string
	unset map[variable]bool
	// earlier are the lines before it, and rest those from it on.
	earlier, rest []*line
	// raw has all the lines of the file.
	raw      []string
	versions []Mutant
}

// makeVersions puts first those that say most, whether they are caught or missed.
func (e *editor) makeVersions() {
	e.markHarmless()
	g, swallows := e.guard(), len(e.as(swallowed, e.swallow)) > 0
	if g.exit == 0 {
		e.switchOff(g)
	}
	e.negate(g)
	opposites := e.as(swapped, func() { e.each(e.swap) })
	for i := range opposites {
		if g.sizes {
			opposites[i].Exit = g.exit
		}
	}
	e.as(returned, e.result)
	e.fairly(swallows || clears.re().MatchString(e.code()), func() {
		e.indirectly(e.coerces(), func() { e.as(dropped, e.dropStatement) })
	})
	e.fairly(swallows, func() { e.as(dropped, e.dropWrapped) })
	e.rematch(expression.negateClass)
	e.fairly(g.spares, func() { e.as(moved, func() { e.each(e.boundary) }) })
	e.as(revalued, func() { e.each(e.otherNumber); e.each(e.otherText) })
	e.rematch(expression.dropQuantifier)
	e.rematch(expression.dropAnchor)
	e.indirectly(true, func() { e.as(skipped, func() { e.dropSteps(e.steps) }) })
	e.switchOff(g)
	e.loosen(g)
	e.decide(e.choice())
	e.indirectly(true, func() { e.as(revalued, e.splices); e.returnAtOnce() })
	e.fairly(true, e.finer)
	if g.exit != 0 {
		e.spanBlock(e.versions) // where no test takes the exit, whatever is missed in its condition is the same gap
	}
}

// finer makes the versions that are only for a proof or a thorough search, wherever they are.
func (e *editor) finer() {
	e.as(revalued, func() { e.each(e.nextNumber); e.each(e.noText) })
	e.as(unguarded, func() { e.each(e.dropNullCheck) })
	e.as(skipped, func() { e.dropSteps(e.tidies) })
	e.as(emptied, e.emptyBlock)
	e.decide(e.wrappedChoice())
	e.loosenResult()
	e.loosenRight()
	e.as(returned, e.emptyResults)
	e.as(revalued, e.resetFields)
	e.stopLoop()
}

// previous gives the code of the line before, if there is one.
func (e *editor) previous() string {
	if len(e.earlier) == 0 {
		return ""
	}
	return e.earlier[len(e.earlier)-1].code()
}

// site gives the number of the line, or for an entry of literals, that of the line which opens its table.
func (e *editor) site() int {
	first, listed := e.tokens[0], strings.HasSuffix(e.code(), ",") || strings.HasSuffix(e.previous(), ",")
	if literal := first.kind == text || first.kind == number || among(first.text, "{ ( [") || e.function == "" && e.at(1) == "("; !literal || !listed || !among(e.within, "{ [") || e.open {
		return e.number
	}
	for _, l := range slices.Backward(e.earlier) {
		if l.tokens[0].depth < first.depth {
			return l.number
		}
	}
	return e.number
}

// group returns the versions that a step makes.
func (e *editor) group(step func()) []Mutant {
	before := len(e.versions)
	step()
	return e.versions[before:]
}

// as takes a step, and returns its versions, which are of one kind.
func (e *editor) as(kind Kind, step func()) []Mutant {
	made := e.group(step)
	for i := range made {
		made[i].Kind = kind
	}
	return made
}

// fairly takes a step, and makes its versions arid if a test may miss them.
func (e *editor) fairly(arid bool, step func()) {
	made := e.group(step)
	for i := range made {
		made[i].Arid = made[i].Arid || arid
	}
}

func (e *editor) between(from, to int) string {
	return e.line.text[e.tokens[from].from:e.tokens[to-1].to]
}

// wrap replaces some tokens with a format, in which %s stands for them.
func (e *editor) wrap(from, to int, format string) {
	e.replace(from, to, strings.Replace(format, "%s", e.between(from, to), 1))
}

// replace makes a version with another text for some tokens, unless that is empty.
func (e *editor) replace(from, to int, with string) {
	if with != "" {
		e.put(from, to, with)
	}
}

func (e *editor) put(from, to int, with string) {
	version := e.line.text[:e.tokens[from].from] + with + e.line.text[e.tokens[to-1].to:]
	if !e.tokens[from].quiet && version != e.line.text && !e.made(version) {
		e.versions = append(e.versions, Mutant{Before: e.line.text, After: version, Arid: e.arid || e.tokens[from].arid && e.tokens[to-1].arid})
	}
}

func (e *editor) made(version string) bool {
	return slices.ContainsFunc(e.versions, func(m Mutant) bool { return m.After == version })
}

// change is what an operator puts in the place of a token, if anything.
type change struct {
	text string
	arid bool
}

// each offers every token to an operator. Of a header, it offers only the default values.
func (e *editor) each(operator func(i int, t token) change) {
	for i, t := range e.tokens {
		if i >= e.body || e.at(i-1) == "=" {
			c := operator(i, t)
			if c.text != "" {
				e.indirectly(!e.direct(i, t), func() { e.fairly(c.arid, func() { e.put(i, i+1, c.text) }) })
			}
		}
	}
}

func (e *editor) has(from, to int, words string) bool {
	return slices.ContainsFunc(e.tokens[from:to], func(t token) bool { return among(t.text, words) })
}

// until finds the first token, from one on, that is among some words at its depth, or closes a bracket around it.
func (e *editor) until(from int, words string) int {
	return e.untilFunc(from, func(i int) bool { return among(e.at(i), words) })
}

// untilFunc does the same for the tokens that a function stops at.
func (e *editor) untilFunc(from int, stops func(i int) bool) int {
	i := from
	for i < len(e.tokens) && e.tokens[i].depth >= e.tokens[from].depth && (e.tokens[i].depth > e.tokens[from].depth || !stops(i)) {
		i++
	}
	return i
}

// binary reports whether a token stands between two values, and whether it has a space on each side.
func (e *editor) binary(i int) (between, spaced bool) {
	if i == 0 || i+1 >= len(e.tokens) {
		return among(e.at(i), "&& || ??"), false
	}
	before, t, after := e.tokens[i-1], e.tokens[i], e.tokens[i+1]
	spaced = before.to < t.from && t.to < after.from
	return isOperand(before) && (spaced || before.to == t.from && t.to == after.from && !among(after.text, ") , > ]")), spaced
}

// swap is arid where it may join texts, only takes a step in more cases, still trims one end, or works at the other end of a list.
func (e *editor) swap(i int, t token) change {
	checks := among(t.text, "|| or") && missing.re().MatchString(e.line.text[:t.from])
	joins := !e.words && among(t.text, "+ += % *") && slices.ContainsFunc(e.tokens, func(t token) bool { return t.kind == text })
	return change{e.opposite(i, t), among(t.text, "&& and") && !e.words && e.onlyWidens(i) || checks || joins || among(t.text, "trim strip push unshift first last First Last")}
}

func (e *editor) opposite(i int, t token) string {
	between, spaced := e.binary(i)
	switch {
	case e.words:
		return e.swapInCommand(i, t, spaced)
	case t.text == "!" && e.at(i+1) != "" && (i == 0 || !isOperand(e.tokens[i-1])) && !e.has(0, i, "if") && e.at(i-1) != "try":
		return " "
	case t.text == "if" && i == 0 && e.hasElse() && e.after()[0].at(0) == "elsif":
		return "" // unless takes no further branches
	case t.kind == word && !e.called(i) && !among(t.text, "true false True False and or if unless"):
		return "" // a name of the project's own
	case t.kind == symbol && !between, e.inType(i, spaced):
		return ""
	case e.joinsTexts(i):
		return ""
	}
	return e.swaps[t.text]
}

// joinsTexts reports whether an operator has a text on one side, or gives the text that the function returns.
func (e *editor) joinsTexts(i int) bool {
	return among(e.at(i), "+ += % *") && (e.tokens[i-1].kind == text || e.tokens[i+1].kind == text) ||
		e.at(i) == "+" && e.answers(i) && strings.Contains(e.resultFormat(), `"x"`)
}

func (e *editor) dropNullCheck(i int, t token) change {
	if t.text != "?." || !e.patterns || among(e.at(i+1), "( [") {
		return change{}
	}
	return change{text: "."}
}

// inType reports whether a token that looks like an operator marks a pointer, or joins two traits.
func (e *editor) inType(i int, spaced bool) bool {
	if e.at(i) != "*" {
		return e.at(i) == "+" && e.has(0, i, "dyn impl where")
	}
	declares := e.at(i+1) == "const" || e.function == "" && e.starts && !e.has(0, i, "=")
	return !spaced && e.at(i-1) == "]" || e.semicolons && declares
}

func (e *editor) called(i int) bool { return e.at(i+1) == "(" || e.bare && e.at(i-1) == "." }

// swapInCommand tells a shell's operators from a program's options.
func (e *editor) swapInCommand(i int, t token, spaced bool) string {
	inTest := e.has(0, i, "[ test") && t.text != "-" && (spaced || t.kind == word)
	if among(t.text, "&& || true false") || inTest || t.kind == symbol && strings.Contains(e.line.text[:t.from], "$((") {
		return e.swaps[t.text]
	}
	return ""
}

func (e *editor) boundary(i int, t token) change {
	if e.words && e.has(0, i, "[ test") {
		return change{text: map[string]string{"-lt": "-le", "-le": "-lt", "-gt": "-ge", "-ge": "-gt"}[t.text]}
	}
	if between, spaced := e.binary(i); e.words || !between || !spaced && len(t.text) == 1 || !among(t.text, "< <= > >=") || e.clamps(i) || e.excluded(i) {
		return change{}
	}
	return change{text: map[string]string{"<": "<=", "<=": "<", ">": ">=", ">=": ">"}[t.text]}
}
