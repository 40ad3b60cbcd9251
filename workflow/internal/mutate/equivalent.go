package mutate

import (
	"slices"
	"strconv"
	"strings"
)

// Some faults change nothing, because of the code around them.

// markHarmless makes arid the parts of the line in which a fault mostly changes nothing, or only an error's words.
func (e *editor) markHarmless() {
	arid := func(t *token) { t.arid = true }
	if e.blank() || e.enumerates() || e.wordsAnError() {
		e.cover(0, len(e.line.text), arid)
	}
	if e.private() {
		e.cover(0, e.tokens[e.body-1].to, arid)
	}
	if at := rank.re().FindStringSubmatchIndex(e.line.text[:e.indent()] + e.code()); at != nil && e.ranks(e.line.text[at[2]:at[3]]) {
		e.cover(at[2], at[3], arid)
	}
}

var (
	// comparator is the name of a function of whose result only the sign counts, and sorter opens one with no name.
	comparator = pattern(`(?i)^_*(?:compare|cmp)|(?:compare|cmp|comparator)_*$`)
	sorter     = pattern(`\bfunc\(\w+, \w+ [^,()]+\) int \{$`)
	rank       = pattern(`\breturn -?([01]);?$`)
)

// ranks reports whether one more would do as well as a result. A sort only asks which of two comes first.
func (e *editor) ranks(result string) bool {
	return sorter.re().MatchString(e.innermostHeader()) || result == "1" && comparator.re().MatchString(e.function)
}

var errorClass = pattern(`\bclass \w*(?:Error|Exception)\b`)

// wordsAnError reports whether the line is in the method that gives an error's message.
func (e *editor) wordsAnError() bool {
	if !among(e.function, "__str__ to_s message toString ToString getMessage __toString what") {
		return false
	}
	for _, l := range slices.Backward(e.earlier) {
		if l.indent() < e.margin && !among(l.code(), "{ public: private:") {
			return errorClass.re().MatchString(l.code())
		}
	}
	return false
}

// coercion gives the name in its first group the value of the one in another group, as a plain type.
var coercion = pattern(`^([\w$@.]+) = (?:([\w$@.]+) === true|!!([\w$@.]+)|([\w@.]+)\.to_[sifah]|` +
	`(?:bool|int|float|str|list|tuple|dict|Boolean|Number|String|parseInt|parseFloat)\(([\w$.]+)(?:, 10)?\));?$`)

// coerces reports whether the line only gives a value the type that it mostly has.
func (e *editor) coerces() bool {
	m := coercion.re().FindStringSubmatch(e.code())
	return m != nil && m[1] == strings.Join(m[2:], "")
}

// sides gives what a condition compares, if the operator at a token is all of it.
func (e *editor) sides(i int) (a, b string, found bool) {
	from, to, found := e.condition()
	if !found || i <= from || i+1 >= to {
		return "", "", false
	}
	return e.between(from, i), e.between(i+1, to), true
}

var unspaced = strings.NewReplacer(" ", "", ";", "", "}", "")

// clamps reports whether the comparison at a token only picks one of its two sides, which are the same at the boundary.
func (e *editor) clamps(i int) bool {
	a, b, found := e.sides(i)
	var one, other string
	if from, to, chooses := e.choice(); chooses && from < i && i+1 < to {
		a, b, found = e.between(from, i), e.between(i+1, to), true
		one, other = e.choices(from, to)
	} else if e.at(i+2) == "?" && e.at(i+4) == ":" {
		a, b, one, other, found = e.at(i-1), e.at(i+1), e.at(i+3), e.at(i+5), true
	} else if found {
		_, to, _ := e.condition()
		one, _ = e.branch(to)
		other = e.otherwise()
	}
	a, b, one, other = unspaced.Replace(a), unspaced.Replace(b), unspaced.Replace(one), unspaced.Replace(other)
	pairs := [][2]string{{a, b}, {b, a}}
	if b == "0" {
		pairs = append(pairs, [2]string{a, "-" + a})
	}
	return found && slices.ContainsFunc(pairs, func(p [2]string) bool {
		agree := func(x, y string) bool {
			lead, ends := strings.CutSuffix(x, p[1])
			return ends && y == lead+p[0] && (lead == "" || lead == "return" || strings.HasSuffix(lead, "="))
		}
		return one == p[0]+"="+p[1] || agree(one, other) || agree(other, one)
	})
}

// choices gives the two values that a condition picks from.
func (e *editor) choices(from, to int) (one, other string) {
	start, end, rest := to+1, e.until(to+1, ":"), 0
	if rest = end + 1; e.then == ":" {
		start, end, rest = from-1, from-1, to+1
		for start > 0 && e.tokens[start-1].depth >= e.tokens[end].depth && !among(e.at(start-1), "= , : return") {
			start--
		}
	}
	if start >= end || rest >= len(e.tokens) || e.until(rest, "; ,") == rest {
		return "", ""
	}
	return e.between(start, end), e.between(rest, e.until(rest, "; ,"))
}

// after gives the lines that follow the line's block, but for its closing brace.
func (e *editor) after() []*line {
	rest := e.rest[1:]
	for len(rest) > 0 && (rest[0].indent() > e.indent() || rest[0].indent() == e.indent() && among(rest[0].code(), "{ } end")) {
		rest = rest[1:]
	}
	return rest
}

// otherwise gives the first statement that runs if the line's condition does not hold.
func (e *editor) otherwise() string {
	rest := e.after()
	if len(rest) > 1 && fallback.re().MatchString(rest[0].code()) {
		rest = rest[1:]
	}
	if len(rest) == 0 {
		return ""
	}
	return rest[0].code()
}

// excluded reports whether the two sides of a comparison cannot be equal: an earlier branch has taken that case, or one around it leaves it out.
func (e *editor) excluded(i int) bool {
	a, b, found := e.sides(i)
	chained := e.has(0, i, "else elif elseif")
	for at := len(e.earlier) - 1; found && at >= 0; at-- {
		other := editor{language: e.language, line: e.earlier[at], rest: e.earlier[at:]}
		from, to, conditional := other.condition()
		tests := func(operators ...string) bool {
			return conditional && slices.ContainsFunc(operators, func(is string) bool { return other.between(from, to) == a+is+b })
		}
		switch {
		case other.indent() > e.indent(), among(other.code(), "{ }"):
		case other.indent() < e.indent():
			return tests(" != ", " !== ")
		case tests(" == ", " === "):
			code, _ := other.branch(to)
			return chained || strings.HasPrefix(code, "return") || strings.HasPrefix(code, "continue")
		case !conditional:
			return false
		default:
			chained = chained && other.has(0, from, "else elif elseif")
		}
	}
	return false
}

var (
	// filled is a test that something is not empty, with that thing in its group.
	filled = pattern(`^(?:len\((.+)\)|(.+)\.(?:length|size\(\)|len\(\)|Count))(?: (?:>|!==?) 0)?$`)
	names  = pattern(`[\w.]+`)
)

// spares reports whether a condition only saves a loop over what is empty.
func (e *editor) spares(from, to int) bool {
	steps := slices.DeleteFunc(slices.Clone(block(e.rest)), func(l *line) bool { return l.indent() > e.rest[1].indent() || l.code() == "}" })
	if len(steps) != 1 || e.hasElse() {
		return false
	}
	m, step := filled.re().FindStringSubmatch(e.between(from, to)), strings.ReplaceAll(steps[0].code(), ".length", "")
	return m != nil && among(steps[0].at(0), "for foreach") && slices.Contains(names.re().FindAllString(step, -1), m[1]+m[2])
}

// placeholder gives a name, which is in its second group, a plain value. The first is set for a declaration.
var placeholder = pattern(`^((?:let|var|int|bool|boolean) (?:mut )?)?(\w+) :?= (?:-?[01]|''|""|true|false|True|False|\[\]\w+\{\})[;,]?$`)

// blank reports whether the line gives a function's variable a plain first value, which is often replaced before it is read.
func (e *editor) blank() bool {
	m := placeholder.re().FindStringSubmatch(e.code())
	if m == nil || e.function == "" {
		return false
	}
	return m[1] != "" || !slices.ContainsFunc(e.earlier, func(l *line) bool {
		return l.function == e.function && l.body == 0 && slices.ContainsFunc(l.tokens, func(t token) bool { return t.text == m[2] })
	})
}

// clears is a statement that sets something to nothing, which it often is already, or that keeps no result or only calls the parent's method.
var clears = pattern(`^[\w$@.>, -]+ = (?:(?:0|false|False|nil|null|None|undefined|""|''|[\w.]+\{\}|make\(\[\]\S+, 0\))(?:, )?)+;?$|^_ = [\w.]+(?:\[|$)|^super$`)

// private reports whether the line is part of the header of a function that only its own file calls, mostly with every argument.
func (e *editor) private() bool {
	return e.body > 0 && hidden(e.function)
}

func hidden(function string) bool {
	return strings.HasPrefix(function, "_") && !strings.HasSuffix(function, "__")
}

// uncalled reports whether a function is meant for its own file, which names it only once.
func uncalled(function, src string) bool {
	return hidden(function) && strings.Count(src, function) == 1
}

// member is a constant with a small number, which is in its group.
var member = pattern(`^(?:const )?[A-Z][A-Z\d_]+(?:: \w+)? = (\d);?$`)

// enumerates reports whether the line is the last of some constants that count up, so that the next number would do as well.
func (e *editor) enumerates() bool {
	m, before := member.re().FindStringSubmatch(e.code()), member.re().FindStringSubmatch(e.previous())
	if m == nil || before == nil || len(e.rest) > 1 && member.re().MatchString(e.rest[1].code()) {
		return false
	}
	return m[1] == strconv.Itoa(int(before[1][0]-'0')+1)
}
