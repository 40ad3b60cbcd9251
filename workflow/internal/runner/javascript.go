package runner

import "strings"

// jsReader reads Jest, Vitest and Mocha.
type jsReader struct {
	tally
	// sawFiles is Vitest's "Test Files" line, which comes just before its counts.
	sawFiles bool
	// sawPassing is Mocha's first summary line, which its other counts follow.
	sawPassing bool
}

func (r *jsReader) read(line, text string) {
	switch {
	case hasPrefix(line, "Tests: ") && strings.HasSuffix(line, " total"):
		r.recognise("jest")
		r.addCounts(line)
	case hasPrefix(line, "No tests found"):
		r.recognise("jest")
	case text == "● Test suite failed to run":
		r.verdict = BuildFailed
	case hasPrefix(text, "Your test suite must contain at least one test", "Error: No test suite found in file"):
		r.verdict = NoTests
	case startsWithDigit(text) && len(line) == len(text)+2:
		r.readMocha(text)
	default:
		r.readVitest(line, text)
	}
}

func (r *jsReader) readVitest(line, text string) {
	switch {
	case hasPrefix(text, "Test Files  "):
		r.sawFiles = true
	case r.sawFiles && hasPrefix(text, "Tests  "):
		r.recognise("vitest")
		r.addCounts(text)
		r.sawFiles = false
	case hasPrefix(line, "No test files found"):
		r.recognise("vitest")
	case hasPrefix(line, "⎯") && strings.Contains(line, " Failed Suites "):
		r.verdict = BuildFailed
	}
}

func (r *jsReader) readMocha(text string) {
	if strings.Contains(text, " passing (") {
		r.recognise("mocha")
		r.sawPassing = r.addCounts(text)
	} else if r.sawPassing && (strings.HasSuffix(text, " failing") || strings.HasSuffix(text, " pending")) {
		r.addCounts(text)
	}
}

func (r *jsReader) finish() tally {
	if len(r.formats) == 0 {
		return tally{}
	}
	return r.tally
}

// scriptProbes and scriptReaders are for JavaScript's runners, and for TAP.
var scriptProbes []probe

func scriptReaders() []reader { return []reader{&jsReader{}, &tapReader{}} }
