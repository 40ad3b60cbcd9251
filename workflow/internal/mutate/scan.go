package mutate

import (
	"slices"
	"strings"
)

type kind int

const (
	comment kind = iota
	text
	number
	word
	symbol
)

// token is a piece of a line's code. Its offsets are in that line.
type token struct {
	kind     kind
	text     string
	from, to int
	// depth counts the brackets that are open around it. A quiet one is never changed, and an arid one only for a proof.
	depth       int
	quiet, arid bool
}

// line is a line that has code, with no comment among its tokens.
type line struct {
	number int
	text   string
	tokens []token
	// within is the bracket that is open at its start, if any. open is set if it leaves a bracket or a text open, or closes an earlier one.
	within string
	open   bool
	// function and header are those of the function that it is in, or starts, and margin is that header's
	// indentation. body is the line's first token after a header.
	function, header string
	margin, body     int
	// starts and ends say whether it is the first and the last line of a statement.
	starts, ends bool
	// arid is as for a token. relays is set for a condition under which an error is only passed on.
	arid, relays bool
}

func (l *line) code() string { return l.text[l.tokens[0].from:l.tokens[len(l.tokens)-1].to] }

func (l *line) indent() int { return l.tokens[0].from }

// at gives the text of a token, or "" beyond the line's ends.
func (l *line) at(i int) string {
	if i < 0 || i >= len(l.tokens) {
		return ""
	}
	return l.tokens[i].text
}

var (
	// unobserved is a statement that no test should have to notice.
	unobserved = pattern(`^(?:(?:import|from|package|use|require|require_relative|require_once|assert|debug_assert\w*|static_assert)(?:[(!]| [^=+:-])|` +
		`(?:[\w$@]+(?:\(\))?(?:\.|->|::))*[_$@]?(?i:[kgs]?log|logger|logging|logrus|zap|console|tracing|warnings)(?:\(\))?(?:\.|->|::)\w|` +
		`(?:[\w$]+(?:\.|->))+_?(?i:log(?:f|ln|_?(?:debug|info|warn|warning|error))?|debugf|tracef|infof|warnf)\(|[\w.]+\.__doc__ = |` +
		`(?:(?:debug|trace|info|warn|error|eprintln|dbg)!|(?i:log_?(?:f|debug|info|warn|warning|error)?)|syslog|debug|_*(?:warn|deprecat)\w*|error_log|perror|(?:time\.)?[sS]leep)(?:\(| [^=+:-])|` +
		`.*\b(?:f?print\w*|Fprint\w*)\(.*[sS]tderr|System\.err|std::cerr|Console\.Error)`)
	// wording is a call whose arguments are a message or a hint.
	wording = pattern(`(?:Error(?:::\w+)?|Errorf|Exception|Warning|[dD]eprecat\w*|errors\.New|Wrapf?|\b(?:panic|expect|bail|anyhow|unreachable|context|make|with_capacity|reserve|Grow))(?:\.new|!)?$`)
)

// scan divides a file into lines of tokens.
func scan(lang language, src string) (lines []*line) {
	x, quietLine := newLexer(lang), lang.quiet.re()
	var brackets []token
	l, start, hushed := &line{number: 1}, 0, false
	for at := 0; at < len(src); {
		t := x.read(src[at:])
		first, _, broken := strings.Cut(t.text, "\n")
		if t.kind != comment && strings.TrimSpace(t.text) != "" {
			if len(l.tokens) == 0 {
				l.text, _, _ = strings.Cut(src[start:], "\n")
				l.within, lines = top(brackets).text, append(lines, l)
				hushed = hushed || unobserved.re().MatchString(l.text[at-start:]) || quietLine.MatchString(l.text[at-start:])
			}
			t.from, t.to, t.quiet = at-start, at-start+len(first), hushed || broken || top(brackets).quiet
			brackets = place(&t, l, brackets)
			l.tokens, l.open = append(l.tokens, t), l.open || broken
		}
		if at += len(t.text); broken {
			l.open = l.open || t.text != "\n" && t.text[0] == '\n' || len(l.tokens) > 0 && len(brackets) > l.tokens[0].depth
			l, start = &line{number: l.number + strings.Count(t.text, "\n")}, strings.LastIndexByte(src[:at], '\n')+1
			hushed = t.text != "\n" && t.kind == text // the rest of the line on which a long text ends
		}
	}
	outline(lang, lines)
	return lines
}

func top(brackets []token) token {
	if len(brackets) == 0 {
		return token{}
	}
	return brackets[len(brackets)-1]
}

// place gives a token its depth, and opens or closes a bracket with it.
func place(t *token, l *line, brackets []token) []token {
	t.depth = len(brackets)
	switch t.text {
	case "(", "[", "{":
		opener := *t
		opener.quiet = t.quiet || t.text == "(" && wording.re().MatchString(l.text[max(t.from-40, 0):t.from])
		return append(brackets, opener)
	case ")", "]", "}":
		t.depth = max(t.depth-1, 0)
		l.open = l.open || len(l.tokens) == 0 || t.depth < l.tokens[0].depth
		return brackets[:t.depth]
	}
	return brackets
}

const keywords = `return if elif elsif else unless while until for switch case when match do try catch except finally in of and or not
	typeof yield throw raise new with end begin rescue ensure then fi done esac break pass default`

func isOperand(t token) bool {
	return t.kind == word && !among(t.text, keywords) || t.kind == number || t.kind == text || t.text == ")" || t.text == "]"
}

// outline finds each line's function, and where statements start and end.
func outline(lang language, lines []*line) {
	header := lang.opening.re()
	// open are the headers of the functions that a line is in. heading is set while the last one goes on.
	var open []*line
	heading := false
	for i, l := range lines {
		if heading = heading && (l.within == "(" || lang.semicolons && !lines[i-1].ends); heading {
			h := open[len(open)-1]
			h.header += " " + l.code()
			l.body, heading = bodyOf(lang, l, h.tokens[0].depth)
		} else {
			open = slices.DeleteFunc(open, func(h *line) bool { return l.indent() <= h.indent() })
			if m := header.FindStringSubmatch(l.code()); m != nil && !among(l.at(0), keywords) {
				l.function, l.header, open = strings.Join(m[1:], ""), l.code(), append(open, l)
				l.body, heading = bodyOf(lang, l, l.tokens[0].depth)
			}
		}
		if len(open) > 0 {
			h := open[len(open)-1]
			l.function, l.header, l.margin = h.function, h.header, h.indent()
		}
		end := l.at(len(l.tokens) - 1)
		l.starts = (i == 0 || lines[i-1].ends || among(lines[i-1].at(len(lines[i-1].tokens)-1), "{ } :")) && (l.within == "" || l.within == "{" && lang.then != ":")
		l.ends = end == ";" || !lang.semicolons && (l.tokens[len(l.tokens)-1].kind != symbol || among(end, ") ] } ++ -- |"))
		if i+1 < len(lines) && among(lines[i+1].at(0), ". ?. ? : + && || ?? ->") {
			l.ends = false
		}
	}
}

// bodyOf finds the token after a header, or says that the header may go on in the next line.
func bodyOf(lang language, l *line, depth int) (body int, more bool) {
	for i, t := range l.tokens {
		setter := lang.bare && t.text == "=" && i > 0 && l.tokens[i-1].to == t.from && l.at(i-1) != ")"
		if t.depth == depth && among(t.text, lang.opened) && !setter {
			return i + 1, false
		}
	}
	return len(l.tokens), true
}
