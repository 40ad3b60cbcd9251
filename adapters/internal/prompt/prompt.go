// Package prompt keeps a harness from acting on the text of a brief before its model has read it.
package prompt

import (
	"regexp"
	"strings"
	"sync"
)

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

const dollarNote = "Note: a backslash was put after every dollar sign that starts a name in this message. It is not in the original text.\n\n"

var dollarName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$([\pL\pN_:-])`) })

// NoSkills disarms $name, for which Codex pastes in the file of the skill with that name.
func NoSkills(brief string) string {
	if !dollarName().MatchString(brief) {
		return brief
	}
	return dollarNote + dollarName().ReplaceAllString(brief, `$$\$1`)
}
