package runner

// cargoReader reads cargo test, which prints one summary for each test binary.
type cargoReader struct{ tally }

func (r *cargoReader) read(line, text string) {
	if hasPrefix(text, "Executable unittests ", "Executable tests") { // --no-run
		r.recognise("cargo test")
	}
	if hasPrefix(line, "error: could not compile ") {
		r.verdict = BuildFailed
	}
	if hasPrefix(line, "test result: ") && r.addCounts(line) {
		r.recognise("cargo test")
	}
}

func (r *cargoReader) finish() tally { return r.tally }
