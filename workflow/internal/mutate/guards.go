package mutate

import (
	"slices"
	"strings"
)

// Some conditions are seldom worth a test, by what they guard or by what is said of them.

var (
	// hasty is a comment on a way that only saves time.
	hasty = pattern(`(?i)fast[- _]?path|(?://|#|/\*).*(?:short[- ]?cut|optimi[sz]|for (?:speed|performance|efficiency)|avoid (?:\w+ )?(?:alloc|cop)|fail fast|bail (?:out )?early)`)
	// needless is a comment or a message on a way that is not meant to be taken, or that is kept out of the coverage figures.
	needless = pattern(`(?i)(?:should(?: not|n't| never)|can(?:not|'t| never)|will never) (?:happen|occur|get here|(?:be )?reach)|unreachable|` +
		`(?:is|be) impossible|impossible (?:case|state|branch)|illegal state|internal error|just in case|sanity check|defensive|to be safe|pragma: no cover|LCOV_EXCL_LINE|(?:istanbul|[cv]8) ignore|nocov`)
	// absent is a test for nothing, with the name that it starts from in a group.
	absent = pattern(`^(?:\} else )?(?:el)?if \(?(?:(?:!|not )([\w.]+)|(?:len\()?([\w.]+)\)? (?:===? (?:nil|null|undefined|0|""|'')|is None))` +
		`(?: (?:\|\||or) [\w.]+ (?:===? (?:nil|null|undefined)|is None))?\)?(?: \{|:| return\b.*)?$`)
	// fails is a statement that ends a function with an error, which is of no particular class.
	fails = pattern(`^return (?:\S+, )*(?:err$|fmt\.Errorf\(|errors\.New\()`)
)

// markRemarked finds the conditions of which the words above, beside or under them say that they are a fast path, or never hold.
func markRemarked(lines []*line, src []string) {
	const longest = 5 // nobody writes more for what never happens
	for i := 1; i < len(lines); i++ {
		l, under := lines[i], block(lines[i:])
		if !among(l.at(0), "if elif") && l.at(2) != "if" {
			continue
		}
		end := l.number
		if len(under) > 0 {
			end = under[0].number
		}
		words := src[lines[i-1].number:end]
		if len(under) <= longest && slices.ContainsFunc(words, needless.re().MatchString) {
			for _, part := range lines[i : i+1+len(under)] {
				part.arid = true
			}
		}
		l.arid = l.arid || slices.ContainsFunc(words, hasty.re().MatchString)
	}
}

// markIdle makes a condition arid if all its branches are quiet or arid, as logging is, or if it only picks an error's words.
func markIdle(lang language, lines []*line) {
	telling := func(l *line) bool {
		code := l.code()
		return !l.arid && !l.tokens[0].quiet && !among(code, "} end") && !fallback.re().MatchString(code) && !incidental.re().MatchString(code)
	}
	for i, l := range slices.Backward(lines) {
		if l.at(0) != "if" || l.relays {
			continue
		}
		e := editor{language: lang, line: l, rest: lines[i:]}
		under := block(e.rest)
		words := len(under) == 1 && fails.re().MatchString(under[0].code()) && fails.re().MatchString(e.otherwise()) && e.after()[0].indent() == l.indent()
		if e.hasElse() {
			under = slices.Concat(under, e.after()[:1], block(e.after()))
		}
		l.arid = l.arid || words || len(under) > 0 && !slices.ContainsFunc(under, telling)
	}
}

// bailsOut reports whether the first line only returns, with no error, if something is empty that no caller from outside gives it.
// Often it never is, or the long way gives the same.
func bailsOut(lines []*line) bool {
	l, under := lines[0], block(lines)
	m := absent.re().FindStringSubmatch(l.code())
	if m == nil || len(under) > 1 {
		return false
	}
	_, exit, _ := strings.Cut(l.code(), " return")
	if len(under) == 1 {
		exit = under[0].code()
	}
	name, _, _ := strings.Cut(m[1]+m[2], ".")
	given := !hidden(l.function) && slices.Contains(names.re().FindAllString(l.header, -1), name)
	return !given && strings.Contains(l.code()+exit, "return") && !failure.re().MatchString(exit)
}
