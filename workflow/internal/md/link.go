package md

import (
	"fmt"
	"strings"
	"unicode"
)

// Link returns a link whose label is already Markdown. The target is a URL or a relative path, with
// an optional #fragment. One that is empty, or has a scheme other than http or https, gives the
// label alone.
func Link(label, target string) string {
	if target == "" || !harmless(target) {
		return label
	}
	var b strings.Builder
	for i := range len(target) {
		switch c := target[i]; {
		case c <= ' ' || c >= 0x7f || strings.IndexByte("\"'()<>[]\\`|*", c) >= 0:
			fmt.Fprintf(&b, "%%%02X", c)
		case c == '&' && entity().MatchString(target[i:]):
			b.WriteString("&amp;")
		default:
			b.WriteByte(c)
		}
	}
	return "[" + label + "](" + b.String() + ")"
}

func harmless(target string) bool {
	end := strings.IndexAny(target, ":/?#")
	if end < 0 || target[end] != ':' {
		return true
	}
	return strings.EqualFold(target[:end], "https") || strings.EqualFold(target[:end], "http")
}

// Path makes a file's path into a target for Link, so that no character of it starts a fragment,
// a query or an escape.
func Path(name string) string {
	return strings.NewReplacer("%", "%25", "#", "%23", "?", "%3F", ":", "%3A").Replace(name)
}

// Anchor returns the fragment, without its #, that GitHub gives the first heading with this text.
func Anchor(heading string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == ' ':
			return '-'
		case r == '-' || unicode.In(r, unicode.L, unicode.M, unicode.Nd, unicode.Nl, unicode.Pc):
			return unicode.ToLower(r)
		}
		return -1
	}, strings.Join(strings.Fields(visible(uncoloured(heading))), " "))
}
