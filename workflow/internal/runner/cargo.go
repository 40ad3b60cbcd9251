package runner

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// cargoReader reads cargo test, which prints a list and a summary for each test binary.
type cargoReader struct {
	tally
	lacks func(string) bool
	// target is what cargo said that it runs. custom holds until that starts as Rust's own harness does.
	target string
	custom bool
	binary *rustBinary
}

func (r *cargoReader) inTests() bool {
	return r.binary != nil && (r.target != "" || len(r.binary.tests) > 0)
}

func (r *cargoReader) read(line, text string) {
	switch b := r.binary; {
	case hasPrefix(line, "     Running ", "   Doc-tests ") && (b == nil || !b.listed):
		r.begin(text)
	case hasPrefix(line, "running ") && isRustHeader(line):
		if r.custom = false; b != nil {
			b.nested++
		} else {
			r.binary = &rustBinary{tests: Tests{}, lacking: map[string]bool{}}
		}
	case hasPrefix(line, "test result: "):
		r.end(line)
	case hasPrefix(line, "  process didn't exit successfully: ") && (b == nil || !b.listed):
		r.crash(line)
	case b != nil:
		b.read(line, text, r.lacks(line))
	case hasPrefix(text, "Executable unittests ", "Executable tests"), // --no-run
		r.custom && strings.HasSuffix(strings.TrimSuffix(line, "s"), " benchmark"): // --list
		r.recognise(cargoFormat)
	case hasPrefix(line, "error: could not compile ", "error: failed to run custom build command"):
		r.verdict = BuildFailed
	}
}

func (*cargoReader) cues() []string {
	return slices.Concat(lackCues, []string{
		"^Running ", "^Doc-tests ", "^running ", "^test ", "^process didn", "^Executable ", " benchmark", "^error: ",
		"^Couldn't compile", "^failures:", "^successes:", "^thread '", "^thread caused ", " --- FAILED$",
	})
}

func (r *cargoReader) heedsAll() bool {
	return r.binary != nil && (r.binary.listed || r.binary.pending != "")
}

// begin takes "Running unittests src/lib.rs (target/debug/deps/a-1f2e)", "Running tests/b.rs (…)" and "Doc-tests a".
func (r *cargoReader) begin(text string) {
	r.abandon()
	verb, what, _ := strings.Cut(text, " ")
	source, file, found := strings.Cut(strings.ReplaceAll(what, `\`, "/"), " (")
	source, unit := strings.CutPrefix(source, "unittests ")
	switch crate, _, _ := strings.Cut(path.Base(file), "-"); {
	case verb == "Doc-tests":
		r.target = what + " "
	case !found || !strings.HasSuffix(source, ".rs"): // cargo run, or cargo -v
	case unit:
		r.target, r.custom = crate+" "+source+" ", true
	default:
		r.target, r.custom = source+" ", true
	}
}

// end takes a binary's summary, which decides whether the names that were read can be believed.
func (r *cargoReader) end(line string) {
	b := cmp.Or(r.binary, &rustBinary{})
	var counted, named tally
	if b.nested > 0 {
		b.nested--
		return
	}
	if !counted.addCounts(strings.Replace(line, " measured", " passed", 1)) {
		return
	}
	r.recognise(cargoFormat)
	for name, verdict := range b.tests {
		// trybuild lists the files that it compiles as if they were tests.
		if len(b.tests) > counted.count() && strings.HasSuffix(name, ".rs") {
			continue
		}
		if verdict == Unable {
			verdict = Passed
		}
		r.note(&named, b, name, verdict)
	}
	if named.failed+named.unable == counted.failed && named.passed <= counted.passed {
		counted.tests, counted.failed, counted.unable = named.tests, named.failed, named.unable
	}
	r.add(counted)
	r.binary = nil
}

// note records a test. The doc tests of one item share a name, since their line numbers move with any edit.
func (r *cargoReader) note(t *tally, b *rustBinary, name string, verdict Verdict) {
	if verdict == Failed && b.lacking[name] {
		verdict = Unable
	}
	name, _, _ = strings.Cut(name, " (line ")
	t.record(r.target+strings.TrimSuffix(name, " -"), verdict)
}

// crash takes cargo's word that a binary ended without a summary.
func (r *cargoReader) crash(line string) {
	b := r.binary
	switch {
	case b == nil:
		r.partial, r.uncounted = r.partial || r.custom, r.uncounted || r.custom
	case strings.Contains(line, "SIGKILL"), strings.Contains(line, "SIGTERM"):
		r.verdict = Killed
	case b.pending != "":
		b.tests[b.pending] = Failed
	default:
		r.verdict = Fail
	}
	r.abandon()
}

// abandon keeps the results of a binary that gave no summary.
func (r *cargoReader) abandon() {
	if r.inTests() {
		r.recognise(cargoFormat)
		for name, verdict := range r.binary.tests {
			r.note(&r.tally, r.binary, name, verdict)
		}
	}
	r.binary, r.target, r.custom = nil, "", false
}

func (r *cargoReader) finish() tally {
	r.abandon()
	return r.tally
}
