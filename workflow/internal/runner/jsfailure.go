package runner

import (
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/specgate/specgate/workflow/internal/redact"
)

// jsFailure is the message and stack with which a JavaScript test failed. file is the test's, if that is known.
type jsFailure struct{ root, file, text string }

// jsFrame is a place in the project's own code.
type jsFrame struct {
	file string
	line int
}

// verdict tells a test's own verdict from a failure that says nothing of behaviour.
func (f jsFailure) verdict() Verdict {
	message, frames := f.parse()
	if f.file == "" && len(frames) > 0 {
		f.file = frames[len(frames)-1].file // it is the test that the runner calls
	}
	first, _, _ := strings.Cut(strings.TrimSpace(message), "\n")
	switch {
	case containsAny(first, "Exceeded timeout of ", "Test timed out in ", "Hook timed out in ", "ms exceeded", "test timed out after "),
		containsAny(message, "new snapshot was not written", "A snapshot doesn't exist"),
		containsAny(f.text, "_callCircusHook", "callSuiteHook", "resolveFixtureFunction"), inHook(frames):
		return Unable
	case containsAny(message, "ENOENT", "No such file or directory"):
		// The code under test may be the one to open a fixture that the test names.
		return unableIf(f.raisedInTest(frames) || f.namesFixture(message))
	case lacksModule(message):
		if _, importer, found := strings.Cut(first, " imported from "); found {
			frames = []jsFrame{{file: strings.Trim(importer, `"'.`)}}
		}
		return unableIf(f.raisedInTest(frames))
	case lacksDouble(first), readsMissingExport(first, frames):
		return unableIf(f.raisedInTest(frames))
	}
	name, lacks := lackedName(message)
	// An assertion that quotes an error has only its own stack. The name shows whose call it was.
	if src := readSource(f.file); lacks && src != "" && containsAny(first, "Assert", "expect") && !strings.Contains(src, name) {
		return Failed
	}
	return unableIf(lacks && f.raisedInTest(frames))
}

func unableIf(unable bool) Verdict {
	if unable {
		return Unable
	}
	return Failed
}

func lacksModule(message string) bool {
	return containsAny(message, "Cannot find module", "Cannot find package", "Module not found", "Failed to load url",
		"Failed to resolve import", "does not provide an export named", "Export named '", `is not defined by "exports"`)
}

// lacksDouble knows how mocking libraries refuse a method that is not there.
func lacksDouble(message string) bool {
	return containsAny(message, "does not exist in the provided object", "Cannot spy ", "is not defined on the object",
		"non-existent property", "Attempted to wrap undefined property", "'methodName' must be a method") ||
		strings.HasSuffix(message, " does not exist") && len(strings.Fields(message)) == 5 // "Error: name does not exist"
}

// lackedName gives the last part of the name in "a.b is not a function" and its kin.
func lackedName(message string) (name string, found bool) {
	for _, complaint := range []string{" is not a function", " is not a constructor", " is not defined", "' is not callable", "' is not an object"} {
		if before, _, found := strings.Cut(message, complaint); found {
			before = strings.TrimRight(before, ").(")
			if strings.HasSuffix(before, "instanceof") || strings.HasSuffix(before, " undefined") {
				return "", true
			}
			return before[strings.LastIndexAny(before, " .\"'\n")+1:], true
		}
	}
	_, name, found = strings.Cut(message, "Can't find variable: ")
	name, _, _ = strings.Cut(name, "\n")
	return name, found
}

// parse gives what comes before the stack, and the frames in the project, innermost first.
func (f jsFailure) parse() (message string, frames []jsFrame) {
	var head strings.Builder
	inStack := false
	for line := range strings.Lines(redact.Plain(f.text)) {
		frame, ok := parseJSFrame(strings.TrimSpace(line))
		switch inStack = inStack || ok; {
		case !inStack:
			head.WriteString(line)
		case frame.file != "" && !strings.Contains("/"+relativeTo(f.root, frame.file), "/node_modules/"):
			frames = append(frames, frame)
		}
	}
	return head.String(), frames
}

// parseJSFrame reads "at f (file:1:2)", "at file:1:2", and TAP's "f (file:1:2)". The runtime's own frames have no file.
func parseJSFrame(text string) (frame jsFrame, ok bool) {
	place, hasAt := strings.CutPrefix(text, "at ")
	if open := strings.Index(place, " ("); open >= 0 && strings.HasSuffix(place, ")") {
		place = place[open+len(" (") : len(place)-1]
	} else if !hasAt && strings.Contains(place, " ") {
		return frame, false
	}
	parts := strings.Split(strings.TrimPrefix(place, "async "), ":")
	if len(parts) < 3 || !startsWithDigit(parts[len(parts)-1]) || !startsWithDigit(parts[len(parts)-2]) {
		return frame, false
	}
	file, _, _ := strings.Cut(strings.Join(parts[:len(parts)-2], ":"), "?")
	if address, err := url.Parse(file); err == nil && address.Scheme == "file" {
		file = address.Path
	}
	if hasPrefix(file, "node:", "ext:", "bun:", "internal/", "http:", "https:", "jsr:") || path.Ext(file) == "" {
		return frame, true
	}
	frame.file = file
	frame.line, _ = strconv.Atoi(parts[len(parts)-2])
	return frame, true
}

// raisedInTest holds too when no frame is in the project, since nothing then points to the code under test.
func (f jsFailure) raisedInTest(frames []jsFrame) bool {
	return len(frames) == 0 || frames[0].file == f.file || f.isTestCode(frames[0].file)
}

// isTestCode goes by the words of a path. Of a file outside the root, only its name and its folder count.
func (f jsFailure) isTestCode(file string) bool {
	if file = relativeTo(f.root, file); filepath.IsAbs(file) {
		file = path.Join(path.Base(path.Dir(file)), path.Base(file))
	}
	words := strings.FieldsFunc(strings.ToLower(file), func(r rune) bool { return r < 'a' || r > 'z' })
	return slices.ContainsFunc(words, func(word string) bool {
		return slices.Contains(strings.Fields("test tests spec specs repro smoke fixture fixtures testdata mocks snapshots"), word)
	})
}

func (f jsFailure) namesFixture(message string) bool {
	quoted := strings.Split(message, "'")
	return len(quoted) > 2 && !strings.HasPrefix(relativeTo(f.root, quoted[1]), "/") && f.isTestCode(quoted[1])
}
