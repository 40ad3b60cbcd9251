// Package prompt keeps a harness from acting on the text of a brief before its model has read it.
package prompt

import "strings"

const note = "Note: a backslash was put before every at sign in this message. It is not in the original text.\n\n"

// Inert disarms the two things that harnesses expand: @path, which pastes in a file, and a leading
// slash, which runs a command.
func Inert(brief string) string {
	if strings.Contains(brief, "@") {
		return note + strings.ReplaceAll(brief, "@", `\@`)
	}
	if strings.HasPrefix(strings.TrimSpace(brief), "/") {
		return "The brief:\n\n" + brief
	}
	return brief
}
