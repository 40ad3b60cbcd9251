package runner

import "strings"

// rustBinary is a run of Rust's test harness that has not ended.
type rustBinary struct {
	tests   Tests
	lacking map[string]bool
	// pending has started and has no result yet, and shown is the test whose output is being printed.
	pending, shown string
	// listed is set once the list of results is over, and nested counts the runs that tests have printed.
	listed bool
	nested int
}

func isRustHeader(line string) bool {
	count, noun, _ := strings.Cut(line[len("running "):], " ")
	return startsWithDigit(count) && (noun == "test" || noun == "tests")
}

func (b *rustBinary) read(line, text string, lacking bool) {
	switch {
	case lacking, text == "Couldn't compile the test.":
		b.lacking[b.shown] = true
	case b.nested > 0:
	case line == "failures:", line == "successes:":
		b.listed, b.shown = true, ""
	case b.listed && hasPrefix(line, "---- ") && strings.HasSuffix(line, " stdout ----"):
		b.shown = strings.Clone(strings.TrimSuffix(line[len("---- "):], " stdout ----"))
	case b.listed:
		// Under --nocapture, only the last list says for sure what failed.
		if b.shown == "" && len(line) == len(text)+4 && b.tests[text] == Unable {
			b.tests[text] = Failed
		}
	case hasPrefix(line, "thread '"):
		b.readThread(line)
	case line == "thread caused non-unwinding panic. aborting.":
		b.pending = b.shown
	default:
		b.readResult(line)
	}
}

// readThread takes "thread 'a' panicked at …" and "thread 'a' has overflowed its stack".
func (b *rustBinary) readThread(line string) {
	name, rest, _ := strings.Cut(line[len("thread '"):], "'")
	if b.shown = strings.Clone(name); strings.HasSuffix(rest, " has overflowed its stack") {
		b.pending = b.shown
	}
}

// readResult takes "test a ... ok" and -q's "a --- FAILED". A test that is Unable here has no result yet.
func (b *rustBinary) readResult(line string) {
	name, result, found := strings.Cut(strings.TrimPrefix(line, "test "), " ... ")
	if quiet, failed := strings.CutSuffix(line, " --- FAILED"); failed {
		name, result = quiet, "FAILED"
	} else if !found || !hasPrefix(line, "test ") {
		name, result = b.pending, line
	}
	for _, mode := range []string{" - should panic", " - compile fail", " - compile"} {
		name = strings.TrimSuffix(name, mode)
	}
	if name == "" || len(b.tests) >= maxTests {
		return
	}
	name, verdict := strings.Clone(name), Unable
	switch b.pending = ""; {
	case result == "ok", hasPrefix(result, "ok <", "bench: "):
		verdict = Passed
	case hasPrefix(result, "ignored"):
		verdict = Skipped
	case hasPrefix(result, "FAILED"):
		verdict = Failed
	default:
		b.pending = name
	}
	b.tests[name] = verdict
}
