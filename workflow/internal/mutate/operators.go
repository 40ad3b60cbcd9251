package mutate

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// editor makes the faulty versions of one line.
type editor struct {
	language
	*line
	swaps map[string]string
	// next is the line after it, if there is one.
	next     *line
	versions []string
}

// versionsOf returns them with the bluntest first. Those that a good test may fairly miss come last.
func (e editor) versionsOf() []string {
	from, to, conditional := e.condition()
	if conditional && !e.has(from, to, "== != === !==") {
		e.wrap(from, to, e.not)
	}
	e.each(e.swap)
	e.result()
	e.dropStatement()
	e.each(e.boundary)
	e.each(e.nextNumber)
	e.each(e.otherText)
	if conditional {
		e.wrap(from, to, e.never)
		e.wrap(from, to, e.always)
	}
	return e.versions
}

// wrap replaces some tokens with a format, in which %s stands for them.
func (e *editor) wrap(from, to int, format string) {
	e.replace(from, to, strings.Replace(format, "%s", e.line.text[e.tokens[from].from:e.tokens[to-1].to], 1))
}

// replace makes a version with another text for some tokens, unless that is empty.
func (e *editor) replace(from, to int, with string) {
	version := e.line.text[:e.tokens[from].from] + with + e.line.text[e.tokens[to-1].to:]
	if with != "" && !e.tokens[from].quiet && version != e.line.text && !slices.Contains(e.versions, version) {
		e.versions = append(e.versions, version)
	}
}

// each offers every token to an operator. Of a header, it offers only the default values.
func (e *editor) each(operator func(i int, t token) string) {
	for i, t := range e.tokens {
		if i >= e.body || e.at(i-1) == "=" {
			e.replace(i, i+1, operator(i, t))
		}
	}
}

func (e *editor) has(from, to int, words string) bool {
	return slices.ContainsFunc(e.tokens[from:to], func(t token) bool { return among(t.text, words) })
}

// until finds the first token, from one on, that is among some words at its depth, or closes a bracket around it.
func (e *editor) until(from int, words string) int {
	i := from
	for i < len(e.tokens) && e.tokens[i].depth >= e.tokens[from].depth && (e.tokens[i].depth > e.tokens[from].depth || !among(e.at(i), words)) {
		i++
	}
	return i
}

// condition finds the tokens that an if tests, where they are all in this line.
func (e *editor) condition() (from, to int, found bool) {
	i := slices.IndexFunc(e.tokens, func(t token) bool { return among(t.text, "if elif elseif") })
	if from = i + 1; i < 0 || from+1 >= len(e.tokens) || e.then == ":" && i > 0 || e.has(from, len(e.tokens), "let") {
		return 0, 0, false
	}
	if e.then == "" {
		to = e.until(from+1, "")
		return from + 1, to, e.at(from) == "(" && e.at(to) == ")" && to > from+1
	}
	if to = e.until(from, e.then+" ;"); e.at(to) == ";" && e.then != ";" && to+1 < len(e.tokens) {
		from, to = to+1, e.until(to+1, e.then) // what comes before is a statement
	}
	return from, to, e.at(to) == e.then && to > from
}

// binary reports whether a token stands between two values, and whether it has a space on each side.
func (e *editor) binary(i int) (between, spaced bool) {
	if i == 0 || i+1 == len(e.tokens) {
		return among(e.at(i), "&& || ??"), false
	}
	before, t, after := e.tokens[i-1], e.tokens[i], e.tokens[i+1]
	spaced = before.to < t.from && t.to < after.from
	return isOperand(before) && (spaced || before.to == t.from && t.to == after.from && !among(after.text, ") , > ]")), spaced
}

func (e *editor) swap(i int, t token) string {
	between, spaced := e.binary(i)
	switch {
	case e.words:
		return e.swapInCommand(i, t, spaced)
	case t.text == "!" && e.at(i+1) != "" && (i == 0 || !isOperand(e.tokens[i-1])) && !e.has(0, i, "if"):
		return " "
	case t.kind == word && !e.called(i) && !among(t.text, "true false True False and or if unless"):
		return "" // a name of the project's own
	case t.kind == symbol && t.text != "?." && !between, t.text == "*" && !spaced && e.at(i-1) == "]", t.text == "+" && e.has(0, i, "dyn impl where"):
		return ""
	case among(t.text, "+ += % *") && slices.ContainsFunc(e.tokens, func(t token) bool { return t.kind == text }):
		return "" // it joins texts
	}
	return e.swaps[t.text]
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

func (e *editor) boundary(i int, t token) string {
	if between, spaced := e.binary(i); e.words || !between || !spaced && len(t.text) == 1 {
		return ""
	}
	return map[string]string{"<": "<=", "<=": "<", ">": ">=", ">=": ">"}[t.text]
}

func (e *editor) nextNumber(i int, t token) string {
	n, err := strconv.ParseUint(t.text, 10, 31)
	switch {
	case err != nil, strconv.FormatUint(n, 10) != t.text:
		return ""
	case e.patterns && !e.bare && i > 0 && e.tokens[i-1].kind == word && isOperand(e.tokens[i-1]):
		return "" // prose among JSX
	case among(e.at(i-1), ". ;"), e.characters && e.at(i-1) == "[" && e.at(i+1) != ",", e.words && (among(e.at(i-1), "& >") || e.at(i+1) == ">"):
		return "" // a field, a size or a file's descriptor
	}
	return strconv.FormatUint(n+1, 10)
}

func (e *editor) otherText(i int, t token) string {
	quote := t.text[:1]
	isText := t.kind == text && (quote == `"` || quote == "'" && !e.characters || quote == "`" && e.patterns) && !strings.HasPrefix(t.text, quote+quote+quote)
	// Words with spaces between them are a message, and a text that stands alone is a comment.
	if !isText || len(strings.Fields(t.text)) > 2 || len(e.tokens) == 1 && e.starts || e.has(0, i, "raise throw") || e.at(i-1) == "|" || e.at(i+1) == "|" && !e.words {
		return ""
	}
	return quote + "x" + t.text[1:]
}

// resultStart finds the first token of what the line returns, or gives -1.
func (e *editor) resultStart() int {
	switch i := slices.IndexFunc(e.tokens, func(t token) bool { return t.text == "return" }); {
	case i >= 0:
		return i + 1
	case e.body > 0 && (among(e.at(e.body-1), "=> =") && e.at(e.body) != "{" || e.tails && !e.has(e.body, len(e.tokens), ";")):
		return e.body
	case e.tails && e.starts && !e.open && !e.ends && e.next != nil && e.next.code() == "}" && e.next.indent() == e.margin:
		return 0
	}
	return -1
}

// result changes what a function returns.
func (e *editor) result() {
	from, end := e.resultStart(), ";"
	if from < 0 || from >= len(e.tokens) || e.words {
		return
	}
	if e.bare {
		end = "; if unless"
	}
	to := e.until(from, end)
	whole := to < len(e.tokens) || !e.open && (e.ends || from == 0)
	switch value := strings.ToLower(e.at(from)); {
	case to == from, to == from+1 && among(value, "true false nil none null undefined"), value == "ok" && e.at(from+2) == "None":
	case e.nothing != "" && whole:
		e.wrap(from, to, e.nothing)
	case e.nothing != "":
		e.wrap(from, from+1, e.nothing+" "+e.and+" %s")
	case whole && (to > from+1 || e.tokens[from].kind == word):
		if i := slices.IndexFunc(e.results, func(r [2]string) bool { return regexp.MustCompile(r[0]).MatchString(e.header) }); i >= 0 {
			e.wrap(from, to, e.results[i][1])
		}
	}
}

// dropStatement takes out a call, an assignment or a throw that fills its line.
func (e *editor) dropStatement() {
	first := e.at(0)
	if !e.starts || !e.ends || e.open || e.body > 0 || e.tokens[0].kind != word || among(first, keywords) && !among(first, "throw raise") {
		return
	}
	assigns := e.until(0, "= += -= *= /= |= ++ -- := :")
	switch {
	case e.at(assigns) == ":=", e.at(assigns) == ":", e.at(assigns) == "=" && e.declares && !e.has(0, assigns, ". [ ->") && first[0] != '@':
	case e.bare && !e.has(0, len(e.tokens), "do"), e.words && !e.has(0, len(e.tokens), "; do then )"), among(first, "throw raise await continue"):
		e.wrap(0, len(e.tokens), e.drop)
	case len(e.tokens) > 1 && among(e.at(1), "( . [ -> :: ! = += -= *= /= |= ++ --") && (e.function != "" || !e.characters) && !among(first, "var const super type"):
		e.wrap(0, len(e.tokens), e.drop)
	}
}
