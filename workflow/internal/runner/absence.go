package runner

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// absence finds what a compiler would have caught in another language: a JavaScript or Python test
// that stops because it names something that does not exist. The same error inside the code under
// test is a real bug, so it goes by the file in which each error was raised.
type absence struct {
	root string
	// absent counts the errors of that kind, and other all the rest.
	absent, other int

	// JavaScript prints an error's message, then its innermost frame first.
	named, inStack, logged bool
	// Python prints the innermost frame last, before the error or, in pytest's long form, after it.
	frame, raised string
}

// apply takes the failures out of t if none of them says anything about behaviour. It is a guess
// about the whole run, so a test that has a verdict of its own overrules it.
func (a *absence) apply(t *tally) {
	judged := slices.ContainsFunc(t.tests, func(test Test) bool { return test.Verdict == Failed })
	if judged || !a.only() {
		return
	}
	if t.cause = BuildFailed; t.failed > 0 {
		t.failed, t.verdict = 0, BuildFailed
		t.notes = append(t.notes, "the tests stopped at a name that does not exist, which counts as a failure to compile")
	}
}

// only reports whether there were errors, and each was a missing name.
func (a *absence) only() bool {
	a.settle()
	return a.absent > 0 && a.other == 0
}

// lackCues are those of absence.lacks.
var lackCues = []string{"o such file", "he system cannot find", "executable file not found", ": command not found", "error while loading"}

// lacks reports whether a line of a failed test tells of a program, or a file of the checkout, that is not there.
// A file elsewhere is no fixture: the code under test may have had to write it.
func (a *absence) lacks(text string) bool {
	if !containsAny(text, "o such file or directory", "he system cannot find the ") {
		return containsAny(text, "executable file not found in ", ": command not found", "error while loading shared libraries")
	}
	words := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" \t\"'`(=", r) })
	return a.root != "" && strings.Contains(text, a.root) || !slices.ContainsFunc(words, filepath.IsAbs)
}

func (a *absence) count(absent bool) {
	if absent {
		a.absent++
	} else {
		a.other++
	}
}

func (a *absence) read(line, text string) {
	a.readJavaScript(text)
	a.readPython(line, text)
}

func (*absence) cues() []string {
	return []string{
		".js:", ".jsx:", ".mjs:", ".cjs:", ".ts:", ".tsx:", ".mts:", ".cts:", "[eval]:", "^FAIL ", "^● ", "^not ok ",
		"^✖ ", "^console.", " is not ", `^File "`, "^E  ", ".py:",
	}
}

func (a *absence) heedsAll() bool { return a.inStack || a.frame != "" || a.raised != "" }

func (a *absence) readJavaScript(text string) {
	if file, ok := stackFrame(text); ok {
		if file != "" && !a.inStack {
			if !a.logged {
				a.count(a.named && a.isTest(file))
			}
			a.named, a.logged, a.inStack = false, false, true
		}
		return
	}
	switch {
	case (a.named || a.inStack) && hasPrefix(strings.TrimLeft(text, "> 0123456789"), "|"): // an excerpt of the source
		return
	case strings.HasSuffix(text, "<anonymous>)"), strings.HasSuffix(text, "(native)"), hasPrefix(text, "at async Promise."): // a frame with no file
		return
	case hasPrefix(text, "FAIL ", "● ", "not ok ", "✖ "):
		a.named, a.logged = false, false
	case hasPrefix(text, "console."): // Jest says where each message was logged
		a.logged = true
	case strings.Contains(text, " is not "):
		a.named = a.named || containsAny(text, " is not a function", " is not a constructor", " is not defined")
	}
	a.inStack = false
}

// stackFrame reads a line that ends in "file:1:2" or "(file:1:2)". It gives no file for Node's own frames.
func stackFrame(text string) (file string, ok bool) {
	if text == "" || strings.IndexByte("0123456789){", text[len(text)-1]) < 0 {
		return "", false // most lines, and cheaply
	}
	text = strings.TrimSuffix(strings.TrimSuffix(text, " {"), ")")
	for range 2 {
		rest := strings.TrimRight(text, "0123456789")
		if len(rest) == len(text) || !strings.HasSuffix(rest, ":") {
			return "", false
		}
		text = rest[:len(rest)-1]
	}
	file = text[strings.LastIndexAny(text, "( ")+1:]
	if file == "[eval]" || slices.Contains(strings.Fields(".js .jsx .mjs .cjs .ts .tsx .mts .cts"), path.Ext(file)) {
		return file, !hasPrefix(text, "test at ")
	}
	return "", hasPrefix(file, "node:")
}

func (a *absence) readPython(line, text string) {
	switch {
	case hasPrefix(text, `File "`):
		a.frame, _, _ = strings.Cut(text[len(`File "`):], `"`)
	case hasPrefix(line, " ", ">"):
	case hasPrefix(line, "E  "):
		if a.raised == "" {
			a.raised = strings.TrimSpace(line[1:])
		}
	case hasPrefix(line, "__", "==", "--"):
		a.settle()
	case strings.Contains(line, ".py:") && a.readPlace(line):
	case a.frame != "" && a.raised == "" && containsAny(line, "Error", "Exception", ": "):
		a.raised = line
		a.settle()
	}
}

// readPlace takes pytest's "a.py:4: in test_a", "a.py:4: NameError" and "a.py:4: NameError: message".
func (a *absence) readPlace(line string) bool {
	file, rest, _ := strings.Cut(line, ".py:")
	_, what, found := strings.Cut(rest, ": ")
	if !found || !startsWithDigit(rest) || strings.Contains(file, ": ") {
		return false
	}
	a.frame = file + ".py"
	if kind, _, full := strings.Cut(what, ": "); full && strings.HasSuffix(kind, "Error") || hasPrefix(what, "assert ") {
		a.raised = what
	}
	if what != "" && !hasPrefix(what, "in ") {
		a.settle()
	}
	return true
}

// settle counts the Python error that has been read, if any.
func (a *absence) settle() {
	if a.raised != "" {
		patched := hasPrefix(a.raised, "AttributeError: ") && strings.Contains(a.raised, " does not have the attribute ")
		a.count(patched || isImportError(a.raised) || hasPrefix(a.raised, "FileNotFoundError: ") && a.lacks(a.raised) ||
			namesAbsent(a.raised) && a.isTest(a.frame))
	}
	a.frame, a.raised = "", ""
}

func namesAbsent(raised string) bool {
	kind, message, _ := strings.Cut(raised, ": ")
	switch kind {
	case "NameError":
		return true
	case "AttributeError":
		// None, or a built-in type where another was expected, is a wrong result and no missing name.
		owner, _, _ := strings.Cut(strings.TrimPrefix(message, "'"), "'")
		return strings.Contains(message, " has no attribute ") &&
			!slices.Contains(strings.Fields("NoneType bool int float str bytes list tuple set dict"), owner)
	case "TypeError":
		return containsAny(message, "() got an unexpected keyword argument", "() takes ", "() missing ")
	}
	return false
}

// isTest goes by the words of a path, since a traceback may name a file from any folder.
func (a *absence) isTest(file string) bool {
	file = filepath.ToSlash(strings.TrimPrefix(file, "file://"))
	if rest, inside := strings.CutPrefix(file, filepath.ToSlash(a.root)+"/"); inside && a.root != "" {
		file = rest
	} else if path.IsAbs(file) {
		file = path.Base(file)
	}
	words := strings.FieldsFunc(strings.ToLower(file), func(r rune) bool { return r < 'a' || r > 'z' })
	return slices.Contains([]string{"[eval]", "<string>", "<stdin>"}, file) || slices.ContainsFunc(words, func(word string) bool {
		return slices.Contains(strings.Fields("test tests conftest spec repro smoke"), word)
	})
}

func containsAny(s string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}
