package runner

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

const maxNames = 50

// tally is what a reader learned of a run.
type tally struct {
	// formats is empty until the output is known to be a test runner's.
	formats                 []string
	passed, failed, skipped int
	// tests are those of the counted tests that have names, and unable counts the ones among them that are Unable.
	tests  []Test
	unable int
	// groups have a name and a verdict too, but their subtests are counted in their place.
	groups []Test
	// journalled means that a plug-in wrote this.
	journalled bool
	// partial means that something ran or failed which has no name.
	partial bool
	// uncounted means that tests passed, but the output does not say how many.
	uncounted bool
	// missing means that a test which the command names did not pass.
	missing bool
	// verdict is a failure that belongs to no one test. It holds whatever the exit code is.
	verdict Outcome
	// cause explains a non-zero exit, and means nothing without one.
	cause Outcome
	// lacking means that something was said to be missing. It explains a non-zero exit that nothing else does.
	lacking bool
	notes   []string
}

func (t *tally) recognise(format string) {
	if !slices.Contains(t.formats, format) {
		t.formats = append(t.formats, format)
	}
}

// record counts a test under its name.
func (t *tally) record(name string, verdict Verdict) {
	switch verdict {
	case Passed:
		t.passed++
	case Skipped:
		t.skipped++
	case Unable:
		t.unable++
	default:
		t.failed++
	}
	if len(t.tests) < maxTests {
		t.tests = append(t.tests, Test{strings.Clone(name), verdict})
	}
}

// beyond keeps, of what a runner printed, only a failure that its own account lacks.
func (t tally) beyond(told tally) tally {
	if told.failed+told.unable > 0 {
		return tally{partial: t.partial, notes: t.notes}
	}
	return tally{failed: t.failed, unable: t.unable, verdict: t.verdict, cause: t.cause, partial: t.partial, notes: t.notes}
}

// named reports whether each test that was counted has its name, and nothing failed but they.
func (t *tally) named() bool {
	return len(t.tests) > 0 && len(t.tests) == t.count() && t.verdict == "" && !t.uncounted && !t.partial
}

func (t *tally) count() int { return t.passed + t.failed + t.skipped + t.unable }

func (t *tally) add(other tally) {
	for _, format := range other.formats {
		t.recognise(format)
	}
	t.passed, t.failed, t.skipped = t.passed+other.passed, t.failed+other.failed, t.skipped+other.skipped
	t.tests, t.unable = append(t.tests, other.tests...), t.unable+other.unable
	t.groups, t.partial = append(t.groups, other.groups...), t.partial || other.partial
	t.lacking = t.lacking || other.lacking
	t.uncounted, t.missing = t.uncounted || other.uncounted, t.missing || other.missing
	t.verdict, t.cause = cmp.Or(t.verdict, other.verdict), cmp.Or(t.cause, other.cause)
	t.notes = append(t.notes, other.notes...)
}

// addReports takes in JUnit files. They usually repeat what was printed, so they are not added to it.
func (t *tally) addReports(reports tally) {
	switch {
	case t.passed+t.failed+t.skipped+t.unable == 0 && t.verdict == "", reports.verdict != "":
		t.add(reports)
	case len(t.tests) == 0 && t.verdict == "" && reports.named() && t.passed == reports.passed && t.failed == reports.failed+reports.unable:
		t.tests, t.failed, t.unable, t.skipped = reports.tests, reports.failed, reports.unable, reports.skipped
	case t.failed+t.unable == 0 && t.verdict == "" && reports.failed+reports.unable > 0:
		t.add(tally{formats: reports.formats, failed: reports.failed, unable: reports.unable})
	}
}

// addCounts reads a summary such as "2 failed, 5 passed", and reports whether it was one.
func (t *tally) addCounts(summary string) (found bool) {
	words := strings.FieldsFunc(summary, func(r rune) bool { return strings.ContainsRune(" ,;|=", r) })
	for i := 1; i < len(words); i++ {
		n, err := strconv.Atoi(words[i-1])
		if err != nil || n < 0 {
			continue
		}
		switch words[i] {
		case "passed", "passing", "xpassed":
			t.passed += n
		case "failed", "failing", "error", "errors":
			t.failed += n
		case "skipped", "pending", "todo", "ignored", "xfailed":
			t.skipped += n
		case "total", "deselected", "warning", "warnings":
		default:
			continue
		}
		found = true
	}
	return found
}

// addName copies name, which would otherwise keep a whole chunk of output alive.
func addName(names []string, name string) []string {
	if len(names) == maxNames || slices.Contains(names, name) {
		return names
	}
	return append(names, strings.Clone(name))
}

func hasPrefix(s string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if len(s) > 0 && s[0] == prefix[0] && strings.HasPrefix(s, prefix) {
			return true
		}
	}
	return false
}

func startsWithDigit(s string) bool { return s != "" && s[0] >= '0' && s[0] <= '9' }
