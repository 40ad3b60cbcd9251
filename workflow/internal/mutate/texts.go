package mutate

import "strings"

// otherText replaces a whole text, since one more character often does no harm. A format keeps its places to fill.
func (e *editor) otherText(i int, t token) change {
	quote := t.text[:1]
	isText := t.kind == text && (quote == `"` || quote == "'" && !e.characters || quote == "`" && e.patterns) && !strings.HasPrefix(t.text, quote+quote+quote)
	// Words with spaces between them are a message, and a text that stands alone is a comment.
	if !isText || len(strings.Fields(t.text)) > 2 || len(e.tokens) == 1 && e.starts || e.has(0, i, "raise throw") || e.at(i-1) == "|" || e.at(i+1) == "|" && !e.words {
		return change{}
	}
	if len(e.expressionAt(i).pieces) > 0 && strings.ContainsAny(t.text, `\[*+?^$`) {
		return change{} // it has finer faults
	}
	content, other := t.text[1:len(t.text)-1], "x"
	switch {
	case strings.ContainsAny(content, "%{$"):
		other += content
	case content == other:
		other = "y"
	}
	return change{quote + other + quote, e.aridText(i, content)}
}

// aridText reports whether the text at a token is a label or is only handed on, or is empty and no result.
// One that is compared is left to the faults of its comparison.
func (e *editor) aridText(i int, content string) bool {
	chosen := among(e.at(i-1), "return ?") || e.at(i-1) == ":" && (i == 1 || e.has(0, i, "?")) || e.at(i+1) == "if"
	shown := e.at(i-1) == ":" && !chosen && caption.re().MatchString(content)
	return e.handedOn(i) && !chosen || shown || content == "" && !chosen || !e.words && among(e.at(i-1), "== != === !==")
}

// textual is what comes before a bracket whose texts decide a result.
var textual = pattern(`(?i)split|join|with$|with\?|prefix|suffix|trim|strip|replace|sub$|contain|include|index|find|count|cut|match|printf|format|` +
	`equal|cmp|compare|append|push|write|add|concat|repeat|pad|just$|^(?:get|has|set|fetch|some|ok|from|string|str|if|return|in)$`)

// handedOn reports whether a text is an argument or an item, such as a tag or a mode. Any other would often do as well,
// unless it is in a constant list, or goes to a call that works on texts.
func (e *editor) handedOn(i int) bool {
	if !among(e.at(i-1), "( [ ,") {
		return false
	}
	for opener := i - 1; opener >= 0; opener-- {
		if e.tokens[opener].depth < e.tokens[i].depth {
			key := e.at(opener) == "[" && opener > 0 && isOperand(e.tokens[opener-1])
			constant := e.function == "" && (opener == 0 || !isOperand(e.tokens[opener-1]))
			return !key && !constant && !textual.re().MatchString(e.at(opener-1))
		}
	}
	return false
}

// caption is a word or two for people to read, which in a table is mostly a label on a screen.
var caption = pattern(`^\p{Lu}\p{Ll}+(?: \pL+)?$|[^\x00-\x7f].|.[^\x00-\x7f]`)

// noText empties a text that otherText changes.
func (e *editor) noText(i int, t token) change {
	if e.otherText(i, t).text == "" {
		return change{}
	}
	return change{text: t.text[:1] + t.text[:1]}
}

// splices makes versions of the code within the line's texts, unless they are messages.
func (e *editor) splices() {
	for i, t := range e.tokens {
		plain := t.text[0] == '\'' || t.text[0] != '`' && e.patterns && !e.bare
		if t.kind != text || plain || e.has(0, i, "raise throw") || len(strings.Fields(e.spliced.re().ReplaceAllString(t.text, "x"))) > 2 {
			continue
		}
		for _, at := range e.spliced.re().FindAllStringSubmatchIndex(t.text, -1) {
			for _, code := range e.faultsIn(t.text[at[2]:at[3]]) {
				e.replace(i, i+1, t.text[:at[2]]+code+t.text[at[3]:])
			}
		}
	}
}

// faultsIn gives the faulty versions of an expression of one line.
func (e *editor) faultsIn(code string) (versions []string) {
	for _, l := range scan(e.language, code) {
		inner := editor{language: e.language, line: l, swaps: e.swaps}
		inner.each(inner.swap)
		inner.each(inner.otherNumber)
		inner.each(inner.otherText)
		for _, m := range inner.versions {
			if !m.Arid && m.Before == code {
				versions = append(versions, m.After)
			}
		}
	}
	return versions
}
