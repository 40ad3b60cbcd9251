package runner

import "strings"

// cargoReader reads cargo test, which prints one summary for each test binary.
type cargoReader struct{ tally }

func (r *cargoReader) read(line, text string) {
	if hasPrefix(text, "Executable unittests ", "Executable tests") { // --no-run
		r.recognise("cargo test")
	}
	if !hasPrefix(line, "test ") {
		if hasPrefix(line, "error: could not compile ") {
			r.verdict = BuildFailed
		}
		return
	}
	switch name, status, _ := strings.Cut(line[len("test "):], " ... "); {
	case hasPrefix(line, "test result: ") && r.addCounts(line):
		r.recognise("cargo test")
	case status == "FAILED":
		r.failedTests = addName(r.failedTests, name)
	case hasPrefix(status, "ignored"):
		r.skippedTests = addName(r.skippedTests, name)
	}
}

func (r *cargoReader) finish() tally { return r.tally }
