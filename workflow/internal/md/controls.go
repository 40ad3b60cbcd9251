package md

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode"
)

var (
	colours = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\x1b\[[0-9;:]*[mK]`) })
	markers = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`<!--[ \t]*specgate:`) })
)

// uncoloured drops colour sequences. They carry no text, unlike other escapes, which visible shows.
func uncoloured(s string) string {
	if !strings.Contains(s, "\x1b") {
		return s
	}
	return colours().ReplaceAllString(s, "")
}

// visible spells out the characters that would act on a terminal, reorder a line or hide in it.
// Tabs and line ends are left for the caller.
func visible(s string) string {
	var b strings.Builder
	b.Grow(len(s))
	for _, r := range s {
		switch {
		case r == '\n' || r == '\t' || r == '\r':
			b.WriteRune(r)
		case r < ' ':
			b.WriteRune('␀' + r)
		case hidden(r):
			fmt.Fprintf(&b, "⟨U+%04X⟩", r)
		default:
			b.WriteRune(r)
		}
	}
	return b.String()
}

func hidden(r rune) bool {
	if r < 0x7f {
		return false
	}
	const zeroWidthSpace, byteOrderMark, firstTag, lastTag = 0x200b, 0xfeff, 0xe0000, 0xe007f
	return unicode.IsControl(r) || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp) ||
		r == zeroWidthSpace || r == byteOrderMark || firstTag <= r && r <= lastTag
}

// unmarked puts a no-break space in each region marker. Code has no escapes, and whoever looks for
// the end of a region must not find it in a test's output.
func unmarked(s string) string {
	if !strings.Contains(s, "specgate:") {
		return s
	}
	return markers().ReplaceAllString(s, "<!--\u00a0specgate:")
}

// lines splits s at every kind of line end.
func lines(s string) []string {
	s = strings.ReplaceAll(s, "\r\n", "\n")
	return strings.Split(strings.ReplaceAll(s, "\r", "\n"), "\n")
}
