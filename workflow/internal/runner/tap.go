package runner

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
)

// tapReader reads TAP, and both of the reporters of node --test.
type tapReader struct {
	// points are the top-level test lines, and node holds Node's own totals, which include subtests.
	points, node tally
	planned      int
	// Node reports a file as one test when it holds none, or does not load.
	emptyFiles, brokenFiles int
	loadError, sawTotal     bool
}

func (r *tapReader) read(line, text string) {
	switch {
	case hasPrefix(text, "ok", "not ok"):
		r.readPoint(text, len(line) == len(text))
	case hasPrefix(line, "1.."):
		count, _, _ := strings.Cut(line[len("1.."):], " ")
		if n, err := strconv.Atoi(count); err == nil {
			r.planned += n
			r.points.recognise("TAP")
		}
	case hasPrefix(line, "TAP version "):
		r.points.recognise("TAP")
	case hasPrefix(line, "Bail out!"):
		r.points.verdict = Fail
	case hasPrefix(line, "# ", "ℹ "):
		_, rest, _ := strings.Cut(line, " ")
		r.readTotal(rest)
	case hasPrefix(text, "✔ ", "✖ "):
		r.readSpec(text)
	case isLoadError(line):
		r.loadError = true
	}
}

func (r *tapReader) readPoint(text string, top bool) {
	text, failed := strings.CutPrefix(text, "not ")
	rest := text[len("ok"):]
	if rest != "" && rest[0] != ' ' || strings.HasPrefix(rest, "  \t") {
		return
	}
	rest = strings.TrimLeft(rest, " ")
	if top && failed && startsWithDigit(rest) {
		r.points.recognise("TAP")
	}
	name, directive, _ := strings.Cut(" "+rest, " # ")
	name = strings.TrimPrefix(strings.TrimLeft(name, " 0123456789"), "- ")
	var point tally
	switch {
	case hasPrefix(strings.ToUpper(directive), "SKIP", "TODO"):
		point.skipped = 1
	case failed:
		point.failed = 1
	default:
		point.passed = 1
	}
	if top {
		r.points.add(point)
		if isScript(name) {
			r.emptyFiles, r.brokenFiles = r.emptyFiles+point.passed, r.brokenFiles+point.failed
		}
	}
}

// readSpec takes "✔ name (1.2ms)". Failures are listed again after the totals.
func (r *tapReader) readSpec(text string) {
	mark, name, _ := strings.Cut(text, " ")
	end := strings.LastIndex(name, " (")
	if end < 0 {
		return
	}
	switch name = name[:end]; {
	case mark == "✔" && isScript(name):
		r.emptyFiles++
	case mark == "✖" && !slices.Contains(r.points.failedTests, name):
		r.points.failedTests = addName(r.points.failedTests, name)
		if isScript(name) {
			r.brokenFiles++
		}
	}
}

func (r *tapReader) readTotal(text string) {
	r.loadError = r.loadError || isLoadError(text)
	kind, count, _ := strings.Cut(text, " ")
	if !startsWithDigit(count) {
		return
	}
	n, _ := strconv.Atoi(count) // a duration is no count, and adds nothing
	switch {
	case kind == "suites":
		r.sawTotal = true
		r.node.recognise("node --test")
	case !r.sawTotal:
	case kind == "pass":
		r.node.passed += n
	case kind == "fail":
		r.node.failed += n
	case kind == "cancelled" && n > 0:
		r.node.verdict = TimedOut
	case kind == "skipped" || kind == "todo":
		r.node.skipped += n
	}
}

func (r *tapReader) finish() tally {
	t := r.points
	switch ran := t.passed + t.failed + t.skipped; {
	case r.sawTotal:
		t = r.node
		t.passed = max(t.passed-r.emptyFiles, 0)
		if r.loadError {
			t.onlyImportsFailed(r.brokenFiles)
		}
	case len(t.formats) == 0:
		return tally{}
	case ran < r.planned:
		t.verdict = Fail
		t.notes = append(t.notes, fmt.Sprintf("the TAP plan has %d tests, and only %d ran", r.planned, ran))
	}
	return t
}

func isScript(name string) bool {
	return slices.Contains([]string{".js", ".mjs", ".cjs", ".ts", ".mts", ".cts"}, path.Ext(name)) &&
		(path.IsAbs(name) || !strings.Contains(name, " "))
}

func isLoadError(text string) bool {
	return hasPrefix(text, "SyntaxError: ", "Error: Cannot find module ", "Error [ERR_MODULE_NOT_FOUND]")
}
