package runner

import (
	"slices"
	"strings"
	"unicode"
)

// inHook reads the source around the outermost frame, since most runners report a hook's error as the test's.
func inHook(frames []jsFrame) bool {
	if len(frames) == 0 {
		return false
	}
	frame := frames[len(frames)-1]
	lines := strings.Split(readSource(frame.file), "\n")
	for i, within := frame.line-1, maxLine; i >= 0 && i < len(lines); i-- {
		text := strings.TrimLeft(lines[i], " \t")
		indent := len(lines[i]) - len(text)
		if strings.TrimSpace(text) == "" || indent >= within {
			continue
		}
		within = indent
		callee, _, _ := strings.Cut(text, "(")
		switch callee[strings.LastIndexByte(callee, '.')+1:] {
		case "beforeEach", "beforeAll", "afterEach", "afterAll":
			return true
		case "it", "test":
			return false
		}
	}
	return false
}

// readsMissingExport reports whether the undefined value in `Colour.red` or `lib.Colour.red` was imported.
// Any other undefined value is a wrong result.
func readsMissingExport(message string, frames []jsFrame) bool {
	if len(frames) == 0 || !containsAny(message, "Cannot read properties of undefined", "undefined is not an object") {
		return false
	}
	quoted := strings.Split(message, "'")
	lines := strings.Split(readSource(frames[0].file), "\n")
	if len(quoted) < 3 || frames[0].line < 1 || frames[0].line > len(lines) {
		return false
	}
	property, imported := afterLast(quoted[len(quoted)-2], "."), importedNames(lines)
	for _, chain := range strings.FieldsFunc(lines[frames[0].line-1], func(r rune) bool { return r != '.' && endsIdentifier(r) }) {
		names := strings.Split(chain, ".")
		if at := slices.Index(names, property); (at == 1 || at == 2) && slices.Contains(imported, names[0]) {
			return true
		}
	}
	return false
}

// importedNames gives the words that come before `from` or `require` in a file's imports.
func importedNames(lines []string) (names []string) {
	start := 0
	for i, line := range lines {
		if hasPrefix(strings.TrimSpace(line), "import ", "const ", "let ", "var ") {
			start = i
		}
		for _, source := range []string{" from '", ` from "`, "= require(", "= await import("} {
			if before, _, found := strings.Cut(line, source); found && i-start < 100 {
				names = append(names, strings.FieldsFunc(strings.Join(lines[start:i], " ")+" "+before, endsIdentifier)...)
			}
		}
	}
	return names
}

func endsIdentifier(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '$'
}
