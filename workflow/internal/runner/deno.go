package runner

import (
	"slices"
	"strings"
)

const denoFormat = "deno test"

// denoReader counts what deno test prints, and names the files that its report leaves out.
type denoReader struct {
	tally
	unloaded []Test
}

func (r *denoReader) read(line, text string) {
	switch {
	case hasPrefix(line, "ok | ", "FAILED | ") && r.addCounts(line):
		r.recognise(denoFormat)
	case strings.HasSuffix(line, " (uncaught error)"):
		// It is listed twice. A workspace tool's prefix tells the packages apart.
		test := Test{strings.Replace(strings.TrimSuffix(text, " (uncaught error)"), "./", "", 1), Unable}
		if len(r.unloaded) < maxTests && !slices.Contains(r.unloaded, test) {
			r.unloaded = append(r.unloaded, test)
		}
	case hasPrefix(line, "error: No test modules found"), hasPrefix(line, "error: Import '") && strings.HasSuffix(line, "failed, not found."):
		r.cause = NoTests
	case hasPrefix(line, "error: Type checking failed", "error: Module not found", "error: The module's source code could not be parsed",
		"error: SyntaxError: ", "error: Uncaught SyntaxError: "):
		r.cause = BuildFailed
	}
}

func (r *denoReader) reconcile(told *tally) {
	if slices.Contains(told.formats, denoFormat) {
		told.addUnloaded(r.unloaded)
	}
}

func (r *denoReader) finish() tally {
	if len(r.unloaded) > 0 && r.failed == len(r.unloaded) {
		r.failed, r.verdict = 0, BuildFailed
	}
	return r.tally
}
