package runner

import (
	"slices"

	"github.com/specgate/specgate/adapters/proc"
)

func (t *tally) outcome(exit proc.Exit) Outcome {
	switch {
	case exit.Interrupted:
		return Interrupted
	case exit.TimedOut:
		return TimedOut
	case exit.Signal != "" && !crashed(exit):
		return Killed
	case t.failed > 0:
		return Fail
	case t.verdict != "":
		return t.verdict
	case t.unable > 0 && (t.cause == TimedOut || t.cause == Killed):
		return t.cause
	case t.unable > 0:
		return BuildFailed
	case exit.Code != 0:
		return t.unexplained(exit)
	case t.ranNone():
		return NoTests
	}
	return Pass
}

// unexplained judges a non-zero exit with no failing test.
func (t *tally) unexplained(exit proc.Exit) Outcome {
	switch byShell := byExitCode(exit.Code); {
	case byShell == NotFound && t.cause != NotFound && (t.lacking || t.cause == BuildFailed):
		return BuildFailed // the command was found, and something inside it was not
	case byShell != "" && !crashed(exit):
		return byShell
	case t.cause != "":
		return t.cause
	case t.ranNone() && !crashed(exit):
		return NoTests
	case t.lacking:
		return BuildFailed
	}
	return Fail
}

func (t *tally) ranNone() bool {
	return t.missing || len(t.formats) > 0 && t.passed == 0 && !t.uncounted
}

// explains reports whether the tests' verdicts account for the way that the command ended.
func (t *tally) explains(exit proc.Exit) bool {
	// Mocha and others exit with the number of failures, which may look like any other code.
	failures := t.failed + t.unable
	if exit.Interrupted || exit.TimedOut || exit.Signal != "" || exit.Code != failures && byExitCode(exit.Code) != "" {
		return false
	}
	return exit.Code == 0 || failures > 0
}

// byExitCode gives the outcome of a code that comes from the shell or timeout(1), and not from a test.
func byExitCode(code int) Outcome {
	switch {
	case code == 126 || code == 127:
		return NotFound
	case code == 124:
		return TimedOut
	case code > 128 && code < 160:
		return Killed
	}
	return ""
}

// crashed reports a signal that a program brings on itself, as C's assert does, so that it is a test's own verdict.
func crashed(exit proc.Exit) bool {
	// The shell adds 128 to SIGILL, SIGTRAP, SIGABRT, SIGBUS, SIGFPE and SIGSEGV.
	return slices.Contains([]int{132, 133, 134, 135, 136, 139}, exit.Code) || slices.Contains([]string{
		"illegal instruction", "trace/breakpoint trap", "trace/BPT trap", "aborted", "abort trap", "bus error",
		"floating point exception", "segmentation fault",
	}, exit.Signal)
}
