package mutate

import "strings"

var (
	// compiles ends where a call takes a regular expression. The first group is set if the call itself anchors
	// it at the start, and the second if at both ends.
	compiles = pattern(`(?:\b(?:regexp\.(?:Must)?(?:Compile|Match)\w*|re\.(?:compile|search|subn?|split|find\w+|(match))|(re\.fullmatch|matches)|` +
		`RegExp|Regexp?(?:\.\w+|::new)?|Pattern\.compile|replace(?:All|First)|preg_(?:match|replace|split)\w*|std::w?regex(?: \w+)?))\( *(?:r|rb|br)?$`)
	// rawPieces are the parts of a regular expression: an interpolation, an escape, a class, the start of a group, a quantifier or one character.
	rawPieces = pattern(`[$#]\{[^}]*\}|\\[pP]\{\w+\}|\\.|\[\^?\]?(?:\[:\w+:\]|\\.|[^\]\\])*\]|\(\?|(?:[*+?]|\{\d+(?:,\d*)?\})[?+]?|.`)
	// cookedPieces are the same in a text that doubles its backslashes.
	cookedPieces = pattern(`[$#]\{[^}]*\}|\\\\[pP]\{\w+\}|\\\\\\\\|\\\\.|\\.|\[\^?\]?(?:\[:\w+:\]|\\\\\\\\|\\\\.|\\.|[^\]\\])*\]|\(\?|(?:[*+?]|\{\d+(?:,\d*)?\})[?+]?|.`)
	// tests follows a regular expression that is only asked whether it matches.
	tests = pattern(`^\)?\.(?:test|MatchString|is_match|match\?)\(`)
	// delimited parts a literal into its opening, the expression and its closing.
	delimited = pattern("^(r#*\"|@\"|%r.|\"\"\"|[\"'`]/?|/)(.*?)((?:/[a-zA-Z]*)?[\"'`]|\"\"\"|\"#+|[/})\\]])$")
)

// expression is a regular expression in its literal.
type expression struct {
	opening, closing string
	pieces           []string
	// heldStart and heldEnd are set where the call anchors it anyway.
	heldStart, heldEnd bool
	// tested is set where only the fact of a match is used.
	tested bool
}

// expressionAt reads a token as a regular expression. Any other has no pieces.
func (e *editor) expressionAt(i int) (x expression) {
	t := e.tokens[i]
	if t.kind != text || e.words {
		return x
	}
	before := e.line.text[:t.from]
	if i <= 1 {
		before = e.previous() + strings.TrimSpace(before)
	}
	call, parts := compiles.re().FindStringSubmatch(before), delimited.re().FindStringSubmatch(t.text)
	literal := t.text[0] == '/' || strings.HasPrefix(t.text, "%r") || e.at(i+1) == "." && e.at(i+2) == "toRegex"
	if parts == nil || call == nil && !literal || e.patterns && t.text[0] != '/' && strings.Contains(before, ".replaceAll(") {
		return x
	}
	pieces := rawPieces.re()
	if among(strings.TrimSuffix(parts[1], "/"), `" '`) && !among(e.at(i-1), "r rb br") && strings.Contains(t.text, `\\`) {
		pieces = cookedPieces.re()
	}
	x = expression{opening: parts[1], closing: parts[3], pieces: pieces.FindAllString(parts[2], -1)}
	x.tested = tests.re().MatchString(e.line.text[t.to:]) || strings.HasSuffix(before, "regexp.MatchString(")
	if call != nil {
		x.heldStart, x.heldEnd = call[1]+call[2] != "", call[2] != ""
	}
	return x
}

// rematch offers each piece of the line's regular expressions to an operator.
func (e *editor) rematch(operator func(x expression, i int) string) {
	e.indirectly(true, func() { e.as(rematched, func() { e.expressions(operator) }) })
}

func (e *editor) expressions(operator func(x expression, i int) string) {
	for at := e.body; at < len(e.tokens); at++ {
		x := e.expressionAt(at)
		for i := range x.pieces {
			changed := strings.Join(x.pieces[:i], "") + operator(x, i) + strings.Join(x.pieces[i+1:], "")
			if changed != "" { // two slashes would start a comment
				e.replace(at, at+1, x.opening+changed+x.closing)
			}
		}
	}
}

// at gives a piece, with a single backslash for a doubled one, or "" beyond the ends.
func (x expression) at(i int) string {
	if i < 0 || i >= len(x.pieces) {
		return ""
	}
	if piece := x.pieces[i]; len(piece) == 3 && strings.HasPrefix(piece, `\\`) {
		return piece[1:]
	}
	return x.pieces[i]
}

func (x expression) negateClass(i int) string {
	switch piece := x.pieces[i]; {
	case among(x.at(i), `\d \w \s \D \W \S`):
		return piece[:len(piece)-1] + string(piece[len(piece)-1]^('a'-'A'))
	case strings.HasPrefix(piece, "[^") && len(piece) > 3:
		return "[" + piece[2:]
	case piece[0] == '[' && len(piece) > 2:
		return "[^" + piece[1:]
	}
	return x.pieces[i]
}

// dropQuantifier keeps a plus where one is mostly as good as many: after a lone class, and at an open end of an expression that is only tested.
func (x expression) dropQuantifier(i int) string {
	if x.pieces[i] == "+" && (len(x.pieces) == 2 && x.pieces[0][0] == '[' || x.tested && (i == 1 || i+1 == len(x.pieces))) {
		return "+"
	}
	if piece := x.pieces[i]; i > 0 && (strings.ContainsAny(piece[:1], "*+?") || piece[0] == '{' && len(piece) > 1) {
		return ""
	}
	return x.pieces[i]
}

// dropAnchor keeps one that adds nothing to its call, or to a run of any characters beside it.
func (x expression) dropAnchor(i int) string {
	before, after := strings.Join(x.pieces[:i], ""), strings.Join(x.pieces[i+1:], "")
	before, after = strings.TrimRight(before, ")"), strings.TrimLeft(after, "(")
	starts := among(x.at(i), `^ \A`) && !x.heldStart && !strings.HasPrefix(after, ".*") && !strings.HasPrefix(after, ".+")
	ends := among(x.at(i), `$ \z \Z`) && (i+1 == len(x.pieces) || among(x.at(i+1), ") |")) && !x.heldEnd &&
		!strings.HasSuffix(before, ".*") && !strings.HasSuffix(before, ".+")
	if starts || ends {
		return ""
	}
	return x.pieces[i]
}
