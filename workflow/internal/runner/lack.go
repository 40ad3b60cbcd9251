package runner

import (
	"slices"
	"strings"
)

// tellsOfLack reports whether a line says that a file, program, symbol or dependency is not there.
func tellsOfLack(line string) bool {
	// Each group has a word in common that rules out most lines cheaply, which matters at a gigabyte of output.
	switch {
	case len(line) < len("x: not found"):
		return false
	case strings.Contains(line, "o such ") && containsAny(line, "o such file", "o such command", "o such module"),
		strings.Contains(line, "ndefined ") && containsAny(line,
			"undefined reference to", "ndefined symbol", "Undefined subroutine", "Call to undefined "),
		strings.HasSuffix(line, "Error)") && lacksRubyName(line),
		strings.Contains(line, "not found") && (strings.HasSuffix(line, " not found") && isShellsWord(line) || containsAny(line,
			"command not found", "executable file not found", `" not found in `, "library not found for", "' not found:")),
		strings.Contains(line, "annot ") && containsAny(line,
			"cannot load such file", "Cannot find module", "Cannot find package", "cannot find -l", "cannot find symbol",
			"annot open shared object", ": cannot open ", "Cannot find source file", "cannot find the file", "cannot find the path"),
		strings.Contains(line, "n't ") && containsAny(line, "Can't locate ", "Can't open perl script", ": can't open file "),
		strings.Contains(line, "ould not ") && containsAny(line,
			"Could not open input file", "Could not find or load main class", "Could not find a package configuration file", "Could not find gem"):
		return true
	}
	return containsAny(line, "No module named ", "ENOENT", "Failed opening required", "unresolved external symbol") ||
		strings.Contains(line, "java.") && containsAny(line,
			"java.lang.NoClassDefFoundError", "java.lang.NoSuchMethodError", "java.lang.ClassNotFoundException", "java.nio.file.NoSuchFileException")
}

// lacksRubyName takes "a_test.rb:3:in 'f': … (NameError)". In the code under test, the same error is a real bug.
func lacksRubyName(line string) bool {
	file, rest, _ := strings.Cut(line, ".rb:")
	return containsAny(rest, " (NameError)", " (NoMethodError)") && !strings.Contains(rest, " for nil") && new(absence).isTest(file)
}

// isShellsWord knows dash's "a.sh: 3: name: not found" and BusyBox's "a.sh: line 3: name: not found" from a test's own words.
func isShellsWord(line string) bool {
	parts := strings.Split(line, ": ")
	return len(parts) >= 3 && parts[len(parts)-1] == "not found" &&
		(strings.HasSuffix(parts[0], "sh") || startsWithDigit(strings.TrimPrefix(parts[1], "line ")))
}

func isBuildError(line string) bool {
	return isImportError(line) || isLoadError(line) ||
		hasPrefix(line, "go: go.mod file not found", "go: cannot find main module", "go: errors parsing", "go: updates to go.mod needed",
			"error[E", "[ERROR] COMPILATION ERROR", "CMake Error", "collect2: error", "ld: error", "error: no matching package named",
			"error: failed to parse manifest", "error: failed to load manifest", "error: could not find `Cargo.toml`", "PHP Parse error") ||
		hasPrefix(line, "error: ") && containsAny(line, "` does not have the feature", " does not contain this feature", " does not contain these features") ||
		strings.Contains(line, ": syntax error") && strings.Contains(line, ": line ") || strings.Contains(line, ": Syntax error: ") ||
		strings.Contains(line, "error") && (containsAny(line, ": error TS", ": error CS", ": linker command failed") || isCompilerError(line))
}

// isCompilerError knows "file.c:3:9: error: …" and javac's form, which has no column. C's test frameworks
// report a failed assertion in the same words, but without a column.
func isCompilerError(line string) bool {
	place, _, found := strings.Cut(strings.Replace(line, ": fatal error: ", ": error: ", 1), ": error: ")
	file, position, _ := strings.Cut(place, ":")
	extension := file[strings.LastIndexByte(file, '.')+1:]
	return found && startsWithDigit(position) && (extension == "java" ||
		strings.Contains(position, ":") && slices.Contains(strings.Fields("c cc cpp cxx h hh hpp inc m mm swift zig kt"), extension))
}
