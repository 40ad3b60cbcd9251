package mutate

import (
	"slices"
	"strings"
)

// To switch off a condition under which a function leaves early often changes nothing: the long way gives the same
// result, or fails too. A fault in the statement that leaves always shows, so that one is planted first.

var failure = pattern(`[eE]rr`)

// branch gives the first statement under a condition that ends before a token, and the number of its line.
func (e *editor) branch(to int) (code string, number int) {
	for to < len(e.tokens) && among(e.at(to), ") { : ; then") {
		to++
	}
	if to < len(e.tokens) {
		return e.line.text[e.tokens[to].from:e.tokens[len(e.tokens)-1].to], e.number
	}
	if under := block(e.rest); len(under) > 0 {
		return under[0].code(), under[0].number
	}
	return "", 0
}

// earlyExit gives the line at which a condition leaves at once, or 0, and says if it does so with an error.
func (e *editor) earlyExit(to int) (number int, refuses bool) {
	code, number := e.branch(to)
	trial := &editor{language: e.language, line: e.line, rest: e.rest}
	switch {
	case number == e.number && len(trial.group(func() { trial.result(); trial.swallow() })) == 0:
		return 0, false // no fault would show that it is reached
	case strings.HasPrefix(code, "return "):
		return number, failure.re().MatchString(code)
	case strings.HasPrefix(code, "throw "), strings.HasPrefix(code, "raise "):
		return number, true
	}
	return 0, false
}

// swallow makes a function return where it throws.
func (e *editor) swallow() {
	from := slices.IndexFunc(e.tokens, func(t token) bool { return t.text == e.throw })
	if from < e.body || e.function == "" || e.at(from+1) == ":" || from == 0 && !e.starts || from > 0 && !among(e.at(from-1), ") { : else") {
		return
	}
	switch to := e.statementEnd(from); {
	case to < len(e.tokens) || !e.open && e.ends:
		e.replace(from, to, e.leave)
	case from == 0:
		e.replaceWrapped(e.leave)
	}
}

// statementEnd finds the token after the statement that starts at one, without its semicolon or a condition that follows it.
func (e *editor) statementEnd(from int) int {
	if e.bare {
		return e.untilFunc(from, func(i int) bool { return among(e.at(i), "; if unless else end") && e.at(i-1) != "." })
	}
	return e.until(from, ";")
}
