package runner

import (
	"slices"
	"strings"
)

// toolReader reads the complaints of shells, compilers and task runners, which mean that a command
// failed before any test could.
type toolReader struct {
	tally
	// goPackage is set on the line after "# package", where the Go compiler starts its errors.
	goPackage bool
}

func (r *toolReader) read(line, _ string) {
	afterPackage := r.goPackage
	r.goPackage = hasPrefix(line, "# ")
	if !afterPackage && !complains(line) {
		return
	}
	switch {
	case hasPrefix(line, shellName+": ") && strings.HasSuffix(line, ": command not found"):
		r.verdict = NotFound // even `! missing` and `missing || true` show nothing
	case isMissing(line):
		r.cause = NotFound
	case isBuildError(line), afterPackage && strings.Contains(line, ".go:"):
		r.cause = BuildFailed
	case hasPrefix(line, "error: no test target named", "Error: No test files found", "Could not find '"):
		r.cause = NoTests
	case strings.Contains(line, "(signal: "):
		r.cause = Killed
	}
}

// complains rules out most lines cheaply, which matters at a gigabyte of output.
func complains(line string) bool {
	return strings.Contains(line, "rror") || strings.HasSuffix(line, "not found") ||
		hasPrefix(line, "/", "sh: ", "go: ", "make", "python", "npm ", "[ERROR] ", "Could not find '", "  process didn't exit")
}

func isMissing(line string) bool {
	return strings.HasSuffix(line, ": command not found") ||
		hasPrefix(line, "sh: ", "/bin/sh: ") && (strings.HasSuffix(line, ": not found") || strings.Contains(line, " cannot open ")) ||
		hasPrefix(line, "make") && (strings.HasSuffix(line, "Error 127") || strings.Contains(line, "*** No rule to make target")) ||
		hasPrefix(line, "npm error Missing script", "npm ERR! Missing script", "error: no such command: ") ||
		hasPrefix(line, "/", "python") && (strings.Contains(line, ": No module named ") || strings.Contains(line, ": can't open file "))
}

func isBuildError(line string) bool {
	return isImportError(line) || isLoadError(line) ||
		hasPrefix(line, "go: go.mod file not found", "go: cannot find main module", "go: errors parsing", "error[E", "[ERROR] COMPILATION ERROR") ||
		strings.Contains(line, ": error") && (strings.Contains(line, ": error TS") || strings.Contains(line, ": error CS") || isCompilerError(line))
}

// isCompilerError knows "file.c:3:9: error: …", as C compilers and javac print it.
func isCompilerError(line string) bool {
	place, _, found := strings.Cut(line, ": error: ")
	file, position, _ := strings.Cut(place, ":")
	extension := file[strings.LastIndexByte(file, '.')+1:]
	return found && startsWithDigit(position) && slices.Contains([]string{"c", "cc", "cpp", "h", "hpp", "java"}, extension)
}

func (r *toolReader) finish() tally { return r.tally }
