package runner

import (
	"regexp"
	"strings"
	"sync"
)

// Block is a part of a test file: a test, the heading of a group of tests, a named helper, or with no
// name, whatever else runs. Its lines are trimmed, and leave out comments and closing brackets.
type Block struct {
	Name        string
	Test, Group bool
	Lines       []string
}

var definition = sync.OnceValue(func() *regexp.Regexp {
	const modifiers = `(?:(?:export|pub|async|public|private|protected|static|final|local|readonly)\s+)*`
	return regexp.MustCompile(`^` + modifiers + `(?:(?:func|def|function|fn|fun|sub|class|struct|type|interface|const|let|var|val|void)\s+(\w+)|(\w+)\s*(?:=[^=]|\(\)\s*\{))`)
})

// Blocks divides a file by its indentation. In a language that is not known, it is all one block.
func Blocks(path string, src []byte) []Block {
	lang := languageOf(path)
	if lang == nil {
		return []Block{{Lines: []string{string(src)}}}
	}
	s := scanner{language: lang}
	var blocks []Block
	var above []string
	// depth is the indentation of the last block's first line, while deeper lines belong to it.
	depth := -1
	for line := range strings.Lines(strings.TrimPrefix(string(src), "\ufeff")) {
		text := strings.TrimSpace(line)
		if text == "" || hasPrefix(text, "// ", "# ") {
			continue
		}
		indent, known := len(line)-len(strings.TrimLeft(line, " \t")), len(s.found)
		s.line(text, indent)
		switch inside := depth >= 0 && (indent > depth || hasPrefix(text, "{", ")")); {
		case text == "end" || strings.Trim(text, "{}()[];,") == "":
		case inside:
			blocks[len(blocks)-1].Lines = append(blocks[len(blocks)-1].Lines, text)
		case s.annotations != "":
			above = append(above, text)
		default:
			b := Block{Lines: append(above, text)}
			if above, depth = nil, indent; len(s.found) > known {
				d := s.found[known]
				b.Name, b.Test, b.Group = d.name, !d.group, d.group
			} else if match := definition().FindStringSubmatch(text); match != nil {
				b.Name = match[1] + match[2]
			}
			if blocks = append(blocks, b); b.Group || hasPrefix(text, "mod ", "module ", "namespace ") {
				depth = -1 // its members are blocks of their own
			}
		}
	}
	return blocks
}
