package mutate

import (
	"slices"
	"strings"
)

// Code is arid if a test may fairly miss a fault in it. Such a fault can still prove new code, but only a thorough search plants it.

var (
	// aridSpan has in its group what tunes the code or releases a resource, or a count of which only the first is taken.
	aridSpan = pattern(`(?i:timeout|deadline|delay|interval|capacity|(?:buf(?:fer)?|pool|chunk|batch|cache|max)_?size)\w*(?:: *\w+)? *[=:]+ *(\d+)|\b(\d+)\)\[0\]|` +
		`^((?:[\w$]+(?:\.|->))*(?:[cC]lose|Dispose|free|fclose|R?(?:Lock|Unlock)|(?:un)?lock|acquire|release)\([^()]*\);?)$|` +
		`^((?:raise|throw(?: new)?|panic)\W+(?:\w+\.)?(?:AssertionError|NotImplemented|UnsupportedOperation|(?i:unreachable)).*)`)
	// reserves has in its group the taking of room ahead of its use.
	reserves = pattern(`^((?:[\w.]+ = )?(?:[\w$]+(?:\.|->))+(?:Grow|Clip|reserve(?:_exact)?|shrink_to_fit|[eE]nsureCapacity|trimToSize)\(.*|if .*\bcap(?:acity)?\(.*|\w+ = make\(\[\]\S+, 0, .*)`)
	// debugging starts a statement that only runs for someone who is looking for a bug.
	debugging = pattern(`^if \(?(?:[\w$@]+(?:\.|->))*[_$@]*(?i:(?:is_?)?debug(?:_?(?:mode|enabled))?)_*(?:\(\))?(?:\).*| \{|:.*)?$`)
	// incidental has in its group the use of a cache, or a message that is kept for later.
	incidental = pattern(`^((?:\} else )?if\b.*(?:\bin [\w.]*(?i:cache|memo)\b|(?i:cache|memo)(?:\[|\.(?:has|get|Load)\()|[ (]cached\b).*)|` +
		`^([\w.]*(?i:cache|memo)(?:\[.*\] = |\.(?:set|Store)\().*)|^(?:(?:const|let|var) )?(?:\w*(?:msg|Msg)|(?:err|error)_?(?i:message)) [:+]?= (.*["'\x60].*)|` +
		`^((?:[\w$]+\.)*_?(?i:metrics?|telemetry|analytics|statsd|tracer|span)\.\w+[(.].*)|\b(?:className|style|sx)[=:] ?(.*)|(["']#[\da-fA-F]{6}["'])|` +
		`^((?:err(?:or)?_?)?(?i:msg)\w*\.(?:append|push)\(.*)|\b(?:help|metavar|description|epilog)=("[^"]*"|'[^']*')|(?i:version)_* ?[:=]+ ?(["'].*|\(\d.*)`)
	// elsewhere asks for the system, or for the version or the features of the runtime. The tests run on only one.
	elsewhere = pattern(`\b(?:process\.(?:platform|versions?)|os\.(?:platform|name)|sys\.(?:platform|version_info)|platform\.system|runtime\.GO(?:OS|ARCH)|` +
		`(?i:is_?(?:windows|win32|mac|macos|linux|darwin))|PY[23]|RUBY_(?:VERSION|PLATFORM|ENGINE)|PHP_(?:OS|VERSION)\w*|typeof (?:window|process|navigator|document|define|[A-Z]\w+))\b|\bcfg!\(|\b[A-Z][\w.]+ \|\| function\b`)
	// portedFile is built for one system only, and portedItem is an attribute that says the same of the statement under it.
	portedFile = pattern(`_(?:windows|darwin|plan9|js|wasm|\w+bsd|solaris|aix)\.go$`)
	portedItem = pattern(`^#\[cfg\(.*\b(?:windows|target_(?:os|arch|family|env)|not\(unix\))`)
	fallback   = pattern(`^(?:\} *)?(?:else|default) *[:{]?$`)
	// sized finds each test for a size of next to nothing.
	sized = pattern(`\b(?:len|[lL]ength|[sS]ize|[cC]ount)\b\S* (?:===?|<=?) [012]\b|[eE]mpty`)
)

// mark makes the lines of types quiet, and finds the arid blocks and statements.
func mark(lang language, lines []*line) {
	types, blocks, relay := lang.types.re(), lang.aridBlock.re(), lang.relay.re()
	for i, l := range lines {
		code := l.code()
		if types.MatchString(code) {
			for _, part := range statement(lines[i:]) {
				part.cover(0, len(part.text), func(t *token) { t.quiet = true })
			}
		}
		if blocks.MatchString(code) || debugging.re().MatchString(code) || elsewhere.re().MatchString(code) || needless.re().MatchString(l.text) || bailsOut(lines[i:]) {
			l.arid = true
			for _, inner := range block(lines[i:]) {
				inner.arid = true
			}
		}
		if i+1 < len(lines) && portedItem.re().MatchString(code) {
			for _, part := range statement(lines[i+1:]) {
				part.arid = true
			}
		}
		if l.at(0) == "if" || l.at(2) == "if" {
			last, ending := lastStatement(block(lines[i:])), ""
			if last != nil {
				ending = last.code()
			}
			if l.relays = relay.MatchString(lines[max(i-1, 0)].code() + "\n" + code + "\n" + ending); l.relays && last != nil {
				last.arid = true
			}
		}
		if among(l.at(0), "raise throw panic") && exhausted(lines[:i]) {
			l.arid = true
		}
	}
}

var (
	// tag is a line of JSX that starts with a tag or with an attribute's text, and opensTag one that leaves prose to follow.
	tag      = pattern(`^(?:(?:return )?\(?</?[A-Za-z>][\w.]*(?:[ />]|$)|[\w-]+=")`)
	opensTag = pattern(`^<(?:[A-Za-z].*[^/=])?>$|^<\w>$|^>$`)
)

// markMarkup makes the tags and the prose of JSX quiet. What is in braces is code.
func markMarkup(lang language, lines []*line) {
	for i, l := range lines {
		if !lang.patterns || lang.bare || !tag.re().MatchString(l.code()) && (i == 0 || !opensTag.re().MatchString(lines[i-1].code())) {
			continue
		}
		braces := 0
		for at := range l.tokens {
			t := &l.tokens[at]
			braces += strings.Count("{", t.text) - strings.Count("}", t.text)
			t.quiet = t.quiet || braces <= 0 && t.text != "return"
		}
	}
}

// markSpans does the same for the parts of one line.
func markSpans(lang language, l *line) {
	for _, at := range lang.typeSpan.re().FindAllStringIndex(l.code(), -1) {
		l.cover(l.indent()+at[0], l.indent()+at[1], func(t *token) { t.quiet = true })
	}
	for _, span := range []pattern{aridSpan, reserves, incidental, lang.aridSpan} {
		for _, groups := range span.re().FindAllStringSubmatchIndex(l.code(), -1) {
			for at := range slices.Chunk(groups[2:], 2) {
				l.cover(l.indent()+at[0], l.indent()+at[1], func(t *token) { t.arid = true })
			}
		}
	}
}

// cover calls a function for the tokens between two offsets.
func (l *line) cover(from, to int, set func(*token)) {
	for i := range l.tokens {
		if t := &l.tokens[i]; t.from >= from && t.to <= to {
			set(t)
		}
	}
}

// block gives the lines that are indented under the first, with or without a brace on a line of its own.
func block(lines []*line) []*line {
	head, rest := lines[0], lines[1:]
	if len(rest) > 0 && rest[0].code() == "{" {
		rest = rest[1:]
	}
	if end := slices.IndexFunc(rest, func(l *line) bool { return l.indent() <= head.indent() }); end >= 0 {
		return rest[:end]
	}
	return rest
}

// statement gives the first line and those that carry it on.
func statement(lines []*line) []*line {
	end := 1
	for end < len(lines) && (lines[end].indent() > lines[0].indent() || lines[end].indent() == lines[0].indent() && strings.ContainsAny(lines[end].at(0), ">})]|&")) {
		end++
	}
	return lines[:end]
}

func lastStatement(block []*line) *line {
	for _, l := range slices.Backward(block) {
		if l.indent() == block[0].indent() && l.tokens[0].kind == word {
			return l
		}
	}
	return nil
}

// exhausted reports whether some lines end by opening the last of several branches, which is seldom within reach.
func exhausted(lines []*line) bool {
	code := slices.DeleteFunc(slices.Clone(lines[max(len(lines)-200, 0):]), func(l *line) bool { return among(l.code(), "{ }") })
	if len(code) == 0 || !fallback.re().MatchString(code[len(code)-1].code()) {
		return false
	}
	for _, l := range slices.Backward(code[:len(code)-1]) {
		if l.indent() <= code[len(code)-1].indent() {
			return !among(l.at(0), "if unless for while except rescue")
		}
	}
	return false
}
