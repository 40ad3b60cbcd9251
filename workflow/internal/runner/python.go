package runner

import (
	"strconv"
	"strings"
)

func isImportError(text string) bool {
	return hasPrefix(text, "ModuleNotFoundError: ", "ImportError: ", "SyntaxError: ", "IndentationError: ")
}

// onlyImportsFailed turns failures into a failed build when each of them is an import that went wrong.
func (t *tally) onlyImportsFailed(imports int) {
	if t.failed > 0 && imports >= t.failed {
		t.failed, t.failedTests, t.verdict = 0, nil, BuildFailed
	}
}

type pytestReader struct {
	tally
	// progress counts the dots, which are all that -qq prints.
	progress tally
	imports  int
}

func (r *pytestReader) read(line, _ string) {
	switch {
	case hasPrefix(line, "FAILED ", "ERROR ") && strings.Contains(line, ".py"):
		_, rest, _ := strings.Cut(line, " ")
		name, _, _ := strings.Cut(rest, " - ")
		r.failedTests = addName(r.failedTests, name)
	case hasPrefix(line, "E  "):
		if isImportError(strings.TrimLeft(line[1:], " ")) {
			r.imports++
		}
	case hasPrefix(line, "_") && strings.Contains(line, " ERROR collecting "):
		r.verdict = BuildFailed
	case hasPrefix(line, "ImportError while loading conftest"):
		r.verdict = BuildFailed
	case hasPrefix(line, "ERROR: not found: ", "ERROR: file or directory not found"):
		r.cause = NoTests
	case strings.HasSuffix(line, "%]"):
		r.readProgress(line)
	case hasPrefix(line, "=", "no tests ") || startsWithDigit(line):
		r.readSummary(strings.Trim(line, "= "))
	}
}

func (r *pytestReader) readProgress(line string) {
	fields := strings.Fields(line[:max(strings.LastIndexByte(line, '['), 0)])
	if len(fields) == 1 && strings.Trim(fields[0], ".sxXFE") == "" {
		count := func(mark string) int { return strings.Count(fields[0], mark) }
		r.progress.add(tally{formats: []string{"pytest"}, passed: count(".") + count("X"), failed: count("F") + count("E"), skipped: count("s") + count("x")})
	}
}

// readSummary takes "1 failed, 2 passed in 0.03s", which may end in "(0:01:02)".
func (r *pytestReader) readSummary(text string) {
	counts, took, _ := strings.Cut(text, " in ")
	if took, _, _ = strings.Cut(took, " ("); !startsWithDigit(took) || !strings.HasSuffix(took, "s") {
		return
	}
	var found tally
	empty := strings.HasPrefix(counts, "no tests ") || strings.Contains(counts, " collected")
	// Other tools count errors and warnings too, so those alone are not taken for pytest.
	if found.addCounts(counts); empty || found.passed+found.skipped > 0 || strings.Contains(counts, " failed") ||
		strings.Contains(counts, " deselected") || r.verdict != "" || len(r.failedTests) > 0 {
		r.recognise("pytest")
		r.add(found)
	}
}

func (r *pytestReader) finish() tally {
	if len(r.formats) == 0 {
		r.add(r.progress)
	}
	if len(r.formats) == 0 {
		return tally{verdict: r.verdict, cause: r.cause}
	}
	if r.verdict == BuildFailed {
		r.imports = r.failed
	}
	r.onlyImportsFailed(r.imports)
	return r.tally
}

type unittestReader struct {
	tally
	// ran is the count on the last "Ran" line, until the line that says how they went.
	ran      int
	awaiting bool
	// unloaded counts the errors that stand for a module or a name that could not be loaded.
	unloaded, imports int
}

func (r *unittestReader) read(line, _ string) {
	switch {
	case hasPrefix(line, "Ran ") && strings.Contains(line, " test") && strings.Contains(line, " in "):
		n, err := strconv.Atoi(strings.Fields(line)[1])
		r.ran, r.awaiting = n, err == nil
	case r.awaiting && hasPrefix(line, "OK", "FAILED", "NO TESTS RAN"):
		r.readSummary(line)
	case hasPrefix(line, "FAIL: ", "ERROR: ") && strings.Contains(line, " ("):
		if strings.Contains(line, "unittest.loader.") {
			r.unloaded++
		}
	case isImportError(line):
		r.imports++
	}
}

// readSummary takes "OK (skipped=1)" or "FAILED (failures=1, errors=2)".
func (r *unittestReader) readSummary(line string) {
	r.recognise("unittest")
	_, details, _ := strings.Cut(strings.TrimSuffix(line, ")"), "(")
	for detail := range strings.SplitSeq(details, ", ") {
		kind, count, _ := strings.Cut(detail, "=")
		n, _ := strconv.Atoi(count) // a bare OK has none
		if kind == "skipped" || kind == "expected failures" {
			r.skipped += n
		} else {
			r.failed += n
		}
		r.ran -= n
	}
	r.passed, r.awaiting = r.passed+max(r.ran, 0), false
}

func (r *unittestReader) finish() tally {
	if len(r.formats) == 0 {
		return tally{}
	}
	r.onlyImportsFailed(max(r.unloaded, r.imports))
	return r.tally
}
