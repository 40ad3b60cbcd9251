package mutate

import (
	"slices"
	"strings"
)

// condition finds the tokens that an if tests, where they are all in this line.
func (e *editor) condition() (from, to int, found bool) { return e.tested("if elif elseif") }

// tested does the same for any of some keywords.
func (e *editor) tested(keywords string) (from, to int, found bool) {
	i := slices.IndexFunc(e.tokens, func(t token) bool { return among(t.text, keywords) })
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
	if arrow := e.until(from, "=>"); arrow < to && e.tails {
		return from, arrow, arrow > from // the guard of a match
	}
	return from, to, e.at(to) == e.then && to > from
}

var opensValue = pattern(`(?:[(,{;]| =>?)$`)

// choice finds the condition of an expression that picks one of two values.
func (e *editor) choice() (from, to int, found bool) {
	for i := e.body + 1; i+1 < len(e.tokens); i++ {
		if e.then == ":" && e.at(i) == "if" {
			to = e.until(i+1, "else")
			return i + 1, to, e.at(to) == "else" && to > i+1
		}
		if _, spaced := e.binary(i); e.at(i) != "?" || !spaced || e.at(e.until(i+1, ":")) != ":" {
			continue
		}
		return e.valueBefore(i, e.tokens[i].depth)
	}
	return 0, 0, false
}

// wrappedChoice does the same where the question mark starts the next line.
func (e *editor) wrappedChoice() (from, to int, found bool) {
	if len(e.rest) < 2 || e.rest[1].at(0) != "?" {
		return 0, 0, false
	}
	return e.valueBefore(len(e.tokens), e.rest[1].tokens[0].depth)
}

// valueBefore finds the expression at some depth that ends before a token.
func (e *editor) valueBefore(end, depth int) (from, to int, found bool) {
	for from = end; from > e.body; from-- {
		if t := e.tokens[from-1]; t.depth < depth || t.depth == depth && among(t.text, "= += -= => -> , : ; ... << return yield throw else") {
			break
		}
	}
	// At the start of a line that goes on from another, it may have begun earlier.
	return from, end, from < end && (from > 0 || e.previous() == "" || opensValue.re().MatchString(e.previous()))
}

// decide makes a choice go one way, and then the other.
func (e *editor) decide(from, to int, found bool) {
	if found {
		e.indirectly(!e.answers(from), func() {
			e.falsify(from, to)
			e.as(everTrue, func() { e.wrap(from, to, e.always) })
		})
	}
}

// falsify makes a condition, or a clause of one, never true.
func (e *editor) falsify(from, to int) []Mutant {
	return e.as(neverTrue, func() { e.wrap(from, to, e.never) })
}

// satisfy makes a clause always true.
func (e *editor) satisfy(from, to int) {
	if e.always != "" {
		e.as(everTrue, func() { e.wrap(from, to, "("+e.always+")") })
	}
}

// guard is the condition of a line's if. With none, from and to are the same.
type guard struct {
	from, to int
	// exit is as for a Mutant, and refuses is set if that line gives an error.
	exit    int
	refuses bool
	// sizes is set if the condition tests more than one size, and spares if it only saves a step.
	sizes, spares bool
}

func (e *editor) guard() guard {
	from, to, found := e.condition()
	if !found {
		return guard{}
	}
	g := guard{from: from, to: to, spares: e.spares(from, to)}
	g.exit, g.refuses = e.earlyExit(to)
	g.sizes = g.exit != 0 && !g.refuses && len(sized.re().FindAllString(e.between(from, to), 2)) > 1
	return g
}

// negate leaves a test for equality to the swap of its operator.
func (e *editor) negate(g guard) {
	if g.from < g.to && (g.sizes || !e.has(g.from, g.to, "== != === !==")) {
		e.as(negated, func() { e.wrap(g.from, g.to, e.not) })
	}
}

// switchOff makes a condition never true.
func (e *editor) switchOff(g guard) {
	if g.from < g.to {
		e.spanBlock(e.bypass(g.from, g.to, g.exit))
	}
}

// spanBlock makes some versions end with the last line that is indented under this one, if there is one.
func (e *editor) spanBlock(made []Mutant) {
	if under := block(e.rest); len(under) > 0 {
		for i := range made {
			made[i].End = under[len(under)-1].number
		}
	}
}

// bypass falsifies all or a part of the line's condition. exit is as for a Mutant.
func (e *editor) bypass(from, to, exit int) []Mutant {
	made := e.falsify(from, to)
	for i := range made {
		made[i].Exit, made[i].Arid = exit, made[i].Arid || e.relays
	}
	return made
}

// loosen makes a condition always true, and then takes the effect out of each of its clauses. To take a step in more
// cases mostly does no harm, so that is arid unless it takes the place of another.
func (e *editor) loosen(g guard) {
	if g.from == g.to || e.relays || e.always == "" {
		return
	}
	e.indirectly(true, func() {
		e.fairly(!e.hasElse(), func() { e.as(everTrue, func() { e.wrap(g.from, g.to, e.always) }) })
	})
	alternatives, exit := e.clauses(g.from, g.to, "|| or"), g.exit
	if g.refuses {
		exit = 0 // each reason to refuse needs a test of its own
	}
	for _, c := range alternatives {
		e.indirectly(!e.decisive(c[0]), func() { e.bypass(c[0], c[1], exit) })
	}
	if alternatives == nil {
		for _, c := range e.clauses(g.from, g.to, "&& and") {
			e.fairly(true, func() { e.satisfy(c[0], c[1]) })
		}
	}
}

var leaves = pattern(`^(?:return|throw|raise|continue|break)\b`)

// onlyWidens reports whether to make an and into an or would mostly do no harm: its left side only sees to it that the
// right can be worked out, or it is in the condition of a step after which the function goes on.
func (e *editor) onlyWidens(i int) bool {
	left := e.line.text[:e.tokens[i].from]
	if i == 0 || i+1 == len(e.tokens) || present.re().MatchString(left) || e.at(i+1) == "typeof" || e.at(i-1) == e.at(i+1) || e.at(0) == "while" {
		return true
	}
	_, to, found := e.condition()
	if !found {
		return false
	}
	code, _ := e.branch(to)
	return !leaves.re().MatchString(code)
}

// missing ends in a test that something is not there, which mostly sees to it that what follows the or can be worked out.
var missing = pattern(`(?:[( ]!(?:ok|found|exists)|===? (?:nil|null|undefined)|is None) $`)

// present ends in a test that something is there, or of its type.
var present = pattern(`(?:!==? (?:nil|null|undefined|-1)|is not None|\bok|typeof \S+ ===? \S+|(?:isinstance|hasattr|isArray)\(.*\)|\bl(?:en|ength)\b\S* >=? \d+) $`)

// loosenResult takes the effect out of each clause of a result, and fixes one that has a line of its own in a long condition.
func (e *editor) loosenResult() {
	from, to, _ := e.resultSpan()
	parts := slices.Concat(e.clauses(from, to, "&& and"), e.clauses(from, to, "|| or"))
	if last := len(e.tokens) - 1; !e.open && !e.starts && last > 0 && !e.has(0, last, "= : , return") {
		switch {
		case among(e.at(last), "&& || and or"):
			parts = append(parts, [2]int{0, last})
		case among(e.at(0), "&& || and or") && e.at(last) != ";":
			parts = append(parts, [2]int{1, last + 1})
		case strings.HasSuffix(e.previous(), "&&"), strings.HasSuffix(e.previous(), "||"):
			parts = append(parts, [2]int{0, e.until(0, ";")})
		}
	}
	for _, c := range parts {
		if c[0] < c[1] {
			e.satisfy(c[0], c[1])
			e.falsify(c[0], c[1])
		}
	}
}

// loosenRight takes the effect out of what follows each and or or, however deep in brackets it is.
func (e *editor) loosenRight() {
	carried := len(e.rest) > 1 && among(e.rest[1].at(0), "&& and || or") && e.rest[1].tokens[0].depth == e.tokens[len(e.tokens)-1].depth
	for i := e.body + 1; i+1 < len(e.tokens); i++ {
		if !among(e.at(i), "&& and || or") {
			continue
		}
		// It must end in this line, and be no value that only stands in for a missing one.
		end := e.until(i+1, "&& and || or , ; ? : { => if else for")
		if end == len(e.tokens) && !carried || !e.has(i+1, end, "== != === !== < <= > >=") {
			continue
		}
		if among(e.at(i), "&& and") {
			e.satisfy(i+1, end)
		} else {
			e.falsify(i+1, end)
		}
	}
}

func (e *editor) hasElse() bool {
	rest := e.after()
	return len(rest) > 0 && rest[0].indent() == e.indent() && (among(rest[0].at(0), "else elif elsif") || rest[0].at(1) == "else")
}

// stopLoop makes the condition of a while never true.
func (e *editor) stopLoop() {
	if from, to, found := e.tested("while"); found {
		e.falsify(from, to)
	}
}

// clauses gives the bounds of what some operators join in a condition, or nil if it has none of them.
func (e *editor) clauses(from, to int, operators string) (bounds [][2]int) {
	for from < to {
		end := min(e.until(from, operators), to)
		if end > from {
			bounds = append(bounds, [2]int{from, end})
		}
		from = end + 1
	}
	if len(bounds) < 2 {
		return nil
	}
	return bounds
}
