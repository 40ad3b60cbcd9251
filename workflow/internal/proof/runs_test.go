package proof

import (
	"strings"

	"github.com/specgate/specgate/workflow/internal/ledger"
	"github.com/specgate/specgate/workflow/internal/runner"
	"github.com/specgate/specgate/workflow/internal/testrun"
)

// ran reads a run as "OUTCOME" for a plain script, or "OUTCOME: a b! c? d-" for tests that passed, failed, were
// unable and were skipped. A first word of "~" keeps the counts and drops the names.
func ran(text string) *testrun.Execution {
	if text == "" {
		return nil
	}
	outcome, tests, known := strings.Cut(text, ":")
	x := &testrun.Execution{Job: testrun.Job{Name: "tests"}, Tests: runner.Tests{}}
	if x.Run = (ledger.Run{Outcome: runner.Outcome(outcome), ExitCode: 1, Link: "base"}); known {
		x.Run.Format = "a runner"
	}
	tests, counted := strings.CutPrefix(tests, " ~")
	for word := range strings.FieldsSeq(tests) {
		verdict, count := runner.Passed, &x.Run.Passed
		switch word[len(word)-1] {
		case '!':
			verdict, count = runner.Failed, &x.Run.Failed
		case '?':
			verdict, count = runner.Unable, &x.Run.Failed
		case '-':
			verdict, count = runner.Skipped, &x.Run.Skipped
		}
		if *count++; !counted {
			x.Tests[strings.TrimRight(word, "!?-")] = verdict
		}
	}
	x.Named, x.Run.Failing = len(x.Tests) > 0, x.Tests.With(runner.Failed)
	return x
}
