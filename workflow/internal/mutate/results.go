package mutate

import (
	"cmp"
	"slices"
	"strings"
)

// resultStart finds the first token of what the line returns, or gives -1.
func (e *editor) resultStart() int {
	switch i := slices.IndexFunc(e.tokens, func(t token) bool { return t.text == "return" }); {
	case i >= 0:
		return i + 1
	case e.body > 0 && (among(e.at(e.body-1), "=> =") && e.at(e.body) != "{" || e.tails && !e.has(e.body, len(e.tokens), ";")):
		return e.body
	case e.tails && e.starts && !e.open && !e.ends && len(e.rest) > 1 && e.rest[1].code() == "}" && e.rest[1].indent() == e.margin:
		return 0
	}
	return -1
}

// resultSpan finds what the line returns, and says whether that ends in it. With no result, from and to are the same.
func (e *editor) resultSpan() (from, to int, whole bool) {
	if from = e.resultStart(); from < 0 || from >= len(e.tokens) || e.words {
		return 0, 0, false
	}
	to = e.statementEnd(from)
	return from, to, to < len(e.tokens) || !e.open && (e.ends || from == 0)
}

// emptyResults returns an empty list, an empty text and zero, where any type will do. A test that crashes on no result can judge these.
func (e *editor) emptyResults() {
	if from, to, whole := e.resultSpan(); whole && to > from+1 && e.nothing != "" {
		for _, empty := range []string{"[]", `""`, "0"} {
			e.replace(from, to, empty)
		}
	}
}

// result changes what a function returns.
func (e *editor) result() {
	from, to, whole := e.resultSpan()
	switch value := strings.ToLower(e.at(from)); {
	case to == from, to == from+1 && among(value, "true false nil none null nullptr undefined"), value == "ok" && e.at(from+2) == "None":
	case e.nothing != "" && whole:
		// A literal has a fault of its own, and an empty one is as good as nothing.
		e.fairly(to == from+1 && e.tokens[from].kind != word || among(e.between(from, to), "[] {} ()"), func() { e.wrap(from, to, e.nothing) })
	case e.nothing != "" && e.until(from, "=>") == len(e.tokens): // an arrow function cannot follow an and
		e.wrap(from, from+1, e.nothingBefore)
	case !whole && e.open && strings.HasSuffix(e.resultFormat(), "; return %s"):
		e.wrap(from, from+1, e.resultFormat())
	case whole && (to > from+1 || e.tokens[from].kind == word):
		if format := e.resultFormat(); !givesTheSame(format, e.between(from, to)) {
			// A named constant may be its type's zero.
			named := to == from+1 && strings.HasPrefix(format, "*new(") && value != e.at(from)
			e.fairly(named, func() { e.wrap(from, to, format) })
		}
	}
}

// returnAtOnce makes a function give a plain value from its header on, which reaches a result that is a whole match or a long chain.
func (e *editor) returnAtOnce() {
	if last := len(e.tokens) - 1; len(e.atOnce) > 0 && e.body == last+1 && e.at(last) == "{" {
		e.spanBlock(e.as(returned, func() { e.wrap(last, last+1, formatFor(e.header, e.atOnce)) }))
	}
}

var zeroValue = pattern(`^(?:Ok\()?(?:nil|[\w.\[\]]+\(nil\)|0|0\.0|false|""|[\w.\[\]]+\{(?:(?:\w+: )?(?:0|""|nil|false)(?:, )?)*\}|zero\w*|\w+::new\(\)|vec!\[\]|&\[\])(?:, nil|, true|\))?$`)

// givesTheSame reports whether a format returns what was returned anyway.
func givesTheSame(format, result string) bool {
	zeroes := strings.HasPrefix(format, "*new(") || strings.Contains(format, "Default::")
	return strings.HasPrefix(format, result+";") || zeroes && zeroValue.re().MatchString(result)
}

// namedResults are two that have names, with their types in its groups.
var namedResults = pattern(`\) \(\w+ ([^,() ]+), \w+ ([^,() ]+)\) \{`)

// resultFormat gives the format for a result of the line's function, if its header shows the type.
func (e *editor) resultFormat() string {
	return formatFor(namedResults.re().ReplaceAllString(e.innermostHeader(), ") ($1, $2) {"), e.results)
}

func formatFor(header string, formats [][2]string) string {
	for _, r := range formats {
		if m := pattern(r[0]).re().FindStringSubmatch(header); m != nil {
			return strings.Replace(r[1], "$1", m[len(m)-1], 1)
		}
	}
	return ""
}

// innermostHeader gives the header of the function that a return leaves, which may be one with no name.
func (e *editor) innermostHeader() string {
	indent := e.indent()
	for _, l := range slices.Backward(e.earlier) {
		if indent <= e.margin || l.body > 0 {
			break
		}
		if l.indent() < indent {
			if indent = l.indent(); e.nameless.re().MatchString(l.code()) {
				return l.code()
			}
		}
	}
	return e.header
}

// resetFields takes the value out of each field of a literal, which may be all that shows of a constructor.
func (e *editor) resetFields() {
	format := cmp.Or(e.field, e.nothing)
	for i := e.body + 1; format != "" && i+1 < len(e.tokens); i++ {
		named := among(e.at(i-2), "{ ,") || i == 1 && e.within == "{"
		if e.at(i) != ":" || !named || e.function == "" || e.at(0) == "default" {
			continue
		}
		if end := e.until(i+1, ", ;"); end > i+1 && (end < len(e.tokens) || !e.open) && !givesTheSame(format, e.between(i+1, end)) {
			e.wrap(i+1, end, format)
		}
	}
}
