package redact

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Plain returns s as valid UTF-8 with no terminal escapes, no controls but tab and newline, and no
// marks that reorder text. A carriage return becomes a newline, so that nothing can be overprinted.
func Plain(s string) string {
	if !strings.ContainsFunc(s, func(r rune) bool { return r == utf8.RuneError || hidden(r) }) {
		return s
	}
	var b strings.Builder
	b.Grow(len(s))
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		switch {
		case r == '\x1b':
			size = escapeLen(s)
		case r == '\r' && !strings.HasPrefix(s, "\r\n"):
			b.WriteByte('\n')
		case !hidden(r):
			b.WriteRune(r)
		}
		s = s[size:]
	}
	return b.String()
}

func hidden(r rune) bool {
	if r < utf8.RuneSelf {
		return r < ' ' && r != '\n' && r != '\t' || r == 0x7f
	}
	return unicode.IsControl(r) || r >= '\u202a' && r <= '\u202e' || r >= '\u2066' && r <= '\u2069'
}

// escapeLen measures the ECMA-48 sequence that s starts with. An unfinished one ends with its line.
func escapeLen(s string) int {
	if len(s) < 2 {
		return 1
	}
	i, lastMiddle := 1, byte('/')
	switch s[1] {
	case ']', 'P', 'X', '^', '_':
		end := strings.IndexAny(s[2:], "\a\x1b\n")
		if end < 0 {
			return len(s)
		}
		return 2 + end
	case '[':
		i, lastMiddle = 2, '?'
	}
	for i < len(s) && s[i] >= ' ' && s[i] <= lastMiddle {
		i++
	}
	if i < len(s) && s[i] > lastMiddle && s[i] <= '~' {
		i++
	}
	return i
}
