package runner

import (
	"path"
	"strings"
)

// Words are those of one simple command.
type Words []string

// Commands cuts shell text into simple commands. It is no parser, since makefiles and scripts for other shells come here too.
func Commands(text string) (all []Words) {
	for line := range strings.Lines(strings.ReplaceAll(text, "\\\n", " ")) {
		if line = strings.TrimLeft(line, " \t@+-"); strings.HasPrefix(line, "#") {
			continue
		}
		for command := range strings.FieldsFuncSeq(line, func(r rune) bool { return strings.ContainsRune(";&|", r) }) {
			if words := strings.FieldsFunc(command, func(r rune) bool { return strings.ContainsRune(" \t\n\"'`()", r) }); len(words) > 0 {
				all = append(all, words)
			}
		}
	}
	return all
}

// Call reports whether they are one of a list that is parted by commas.
func (words Words) Call(list string) bool {
	for call := range strings.SplitSeq(list, ",") {
		wanted := strings.Fields(call)
		for i, word := range words {
			// A path names a program only at the start, or in a folder of programs.
			if i == 0 || strings.HasSuffix(path.Dir(word), "bin") {
				word = path.Base(word)
			}
			if len(wanted) > 0 && word == wanted[0] {
				wanted = wanted[1:]
			}
		}
		if len(wanted) == 0 {
			return true
		}
	}
	return false
}
