package mutate

import (
	"cmp"
	"regexp"
	"strings"
)

// lexer reads one token after another.
type lexer struct {
	language
	next, heredocs *regexp.Regexp
	// until is the word that ends the text which starts in the next line.
	until string
	begun bool
	// previous is the last token of code, and spaced is set if a space has followed it.
	previous token
	spaced   bool
}

func newLexer(lang language) *lexer {
	const symbols = `\s|===|!==|<=>|\.\.\.?|<<=?|>>=?|\?\?|\?\.|->|=>|::|&&=?|\|\|=?|\+\+|--|\*\*|//|[-+*/%<>=!:&|^]=|(?s:.)`
	return &lexer{
		language: lang, heredocs: pattern(`^(?:` + cmp.Or(lang.heredoc, `[^\s\S]`) + `)`).re(),
		next: pattern(`^(?:(` + lang.comment + `)|(` + lang.text + `)|(\d[\w.]*\w|\d)|(` + wordsOf(lang) + `)|(` + symbols + `))`).re(),
	}
}

// read takes the token at the start of a text.
func (x *lexer) read(src string) token {
	t := x.match(src)
	switch x.spaced = t.text == " "; {
	case x.bare && t.text == "\n":
		x.previous = token{}
	case t.kind != comment && strings.TrimSpace(t.text) != "":
		x.previous = t
	}
	return t
}

// wantsValue reports whether a text starts where no operator can: after another, or as the argument of a call with no brackets.
func (x *lexer) wantsValue(src string) bool {
	argument := x.bare && x.spaced && x.previous.kind == word && x.previous.text != "def" && len(src) > 1 && !strings.ContainsAny(src[1:2], " =")
	return !isOperand(x.previous) || argument
}

func (x *lexer) match(src string) token {
	switch c := src[0]; {
	case x.prologue != "" && !strings.HasPrefix(src, x.prologue) && !x.begun:
		before, _, _ := strings.Cut(src, x.prologue)
		return token{kind: comment, text: before}
	case x.prologue != "" && !x.begun:
		x.begun = true
	case c == '\n' && x.until != "":
		body := regexp.MustCompile(`^(?s:.*?)(?:\n[ \t]*` + x.until + `\b|\z)`).FindString(src)
		x.until = ""
		return token{kind: comment, text: body}
	case c == '\n', (c == ' ' || c == '\t') && !strings.HasPrefix(src[1:], "#"):
		return token{kind: symbol, text: src[:1]}
	case c == '<' && x.heredocs.MatchString(src):
		m := x.heredocs.FindStringSubmatch(src)
		x.until = m[1]
		return token{kind: text, text: m[0]}
	case strings.IndexByte("/%?", c) >= 0 && x.wantsValue(src):
		if literal := x.literal.re().FindString(src); literal != "" {
			return token{kind: text, text: literal}
		}
	}
	m, k := x.next.FindStringSubmatch(src), comment
	for k < symbol && m[k+1] == "" {
		k++
	}
	return token{kind: k, text: m[0]}
}

func wordsOf(lang language) string {
	if lang.words {
		return `\$\{[^}\n]*\}|\\.|\$[\w#?@*]|-*[\pL_/][\w./-]*`
	}
	if lang.bare {
		return `\$[^\w\s]|[\pL_$@][\pL\w$@]*\??`
	}
	return `[\pL_$][\pL\w$]*`
}
