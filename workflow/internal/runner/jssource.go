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

// readsMissingExport reports whether the undefined value in `Colour.red`, `lib.Colour.red` or `[...colours]`
// was imported. Any other undefined value is a wrong result.
func readsMissingExport(message string, frames []jsFrame) bool {
	iterated, _, iterates := strings.Cut(message, " is not iterable")
	if len(frames) == 0 || !iterates && !containsAny(message, " properties of undefined", "undefined is not an object") {
		return false
	}
	lines := strings.Split(readSource(frames[0].file), "\n")
	if frames[0].line < 1 || frames[0].line > len(lines) {
		return false
	}
	line, imported := lines[frames[0].line-1], importedNames(lines)
	// wanted is the property of the undefined value, or the value itself if that is iterated.
	wanted, depth := afterLast(afterLast(iterated, " "), "."), 0
	if quoted := strings.Split(message, "'"); !iterates && len(quoted) > 2 {
		wanted, depth = afterLast(quoted[len(quoted)-2], "."), 1
	}
	for _, chain := range strings.FieldsFunc(strings.ReplaceAll(line, "...", " "), func(r rune) bool { return r != '.' && endsIdentifier(r) }) {
		names := strings.Split(chain, ".")
		if at := slices.Index(names, wanted); (at == depth || at == depth+1) && slices.Contains(imported, names[0]) && !strings.Contains(message, "its return value") {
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
