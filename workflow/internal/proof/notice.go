package proof

import (
	"slices"
	"strings"

	"github.com/specgate/specgate/workflow/internal/ledger"
	"github.com/specgate/specgate/workflow/internal/runner"
	"github.com/specgate/specgate/workflow/internal/testrun"
)

// Notice says what a run with a fault shows beside the run without. It names the tests that caught
// the fault, or where there are no names, the outcome.
func Notice(clean, faulty testrun.Execution) (ledger.Catch, []string) {
	switch outcome, failed := faulty.Run.Outcome, witnesses(faulty, clean); {
	case faulty.Run.OK():
		return ledger.Missed, nil
	case unparsed(faulty) && !unparsed(clean):
		return ledger.Unviable, nil
	case len(failed) > 0:
		return ledger.Caught, failed
	case outcome == runner.TimedOut, outcome == runner.Killed, clean.Run.OK() && outcome == runner.Fail && turned(faulty, clean):
		return ledger.Caught, []string{string(outcome)}
	case clean.Run.OK() && faulty.Run.Passed > 0 && runner.ShowsAssertion(faulty.Output) && !runner.ShowsAssertion(clean.Output):
		return ledger.Caught, []string{string(runner.Fail)} // one that quotes a missing name looks like a failure to build
	case outcome == clean.Run.Outcome && faulty.Run.Passed >= clean.Run.Passed:
		return ledger.Missed, nil
	}
	return ledger.Unviable, nil
}

// linted reports whether a run that names no tests may have failed for a linter, which reads a fault and does not run it.
// One that is called in the command itself can also fail in silence.
func linted(clean, faulty testrun.Execution, file string) bool {
	if faulty.Run.Outcome != runner.Fail || faulty.Run.Format != "" || runner.ShowsAssertion(faulty.Output) {
		return false
	}
	return runner.Objections(faulty.Output, file) > runner.Objections(clean.Output, file) ||
		strings.Contains(clean.Output, strings.TrimSpace(faulty.Output)) && slices.ContainsFunc(runner.Commands(faulty.Job.Command), runner.Words.Lints)
}

// unparsed reports whether Node could not read a file, which fails a test that loads the code in its own body.
func unparsed(x testrun.Execution) bool {
	return strings.Contains(x.Output, "SyntaxError") && (strings.Contains(x.Output, "wrapSafe (") || strings.Contains(x.Output, "compileSourceTextModule ("))
}

// stumbled judges a run that looks like a failure to build, though its fault takes no name away.
// A test that started, and then stopped at something missing, was given a wrong result.
func stumbled(clean, faulty testrun.Execution) (ledger.Catch, []string) {
	by := slices.DeleteFunc(faulty.Tests.With(runner.Unable), func(test string) bool { return clean.Tests[test] != runner.Passed })
	if len(by) == 0 || strings.Contains(faulty.Output, "SyntaxError") || strings.Contains(faulty.Output, "error TS") {
		return ledger.Unviable, nil // a test may load the code itself
	}
	return ledger.Caught, by
}
