package proof

import (
	"slices"
	"strings"

	"github.com/specgate/specgate/workflow/internal/gate"
	"github.com/specgate/specgate/workflow/internal/ledger"
	"github.com/specgate/specgate/workflow/internal/md"
	"github.com/specgate/specgate/workflow/internal/runner"
	"github.com/specgate/specgate/workflow/internal/testrun"
)

// Runs is all that is known of a row that passes.
type Runs struct {
	Here testrun.Execution
	// Red is a `task red` that still stands. It is sure if the code was then the base's own: any other
	// red could have been made by breaking the code.
	Red                *ledger.Run
	RedSure, RedLapsed bool
	// Base is its run on the merge base, with the branch's tests. Control is the same with the whole
	// change laid over, and shows that a failure came from the missing change and not from the worktree.
	// Additions has only the change's new files, and shows whether the test merely missed one.
	Base, Control, Additions *testrun.Execution
	// Tripped is set if, on the base, it stumbled over something that is not there.
	Tripped bool
	// Fault is one in the change's own lines that it catches. Tried counts those that it was run on.
	Fault *Fault
	Tried int
}

// unjudged reports whether the base lacks something that the test needs to give a verdict.
func (r Runs) unjudged() bool {
	return r.Base != nil && (r.Control == nil || r.Control.Run.OK()) &&
		(r.Tripped || r.Base.Run.Outcome == runner.BuildFailed || r.Base.Run.Outcome == runner.NotFound || r.Additions != nil && r.Additions.Run.OK())
}

// Verdict has the fields of the same names in ledger.RowRun.
type Verdict struct {
	Without, Doubt string
	// Refuted is set where the runs show that the base does not bear a proof out, and not just fail to show it.
	Refuted bool
	Mutant  *ledger.Mutant
}

// Weigh says whether runs prove a row. Nothing else does.
func Weigh(r Runs) (v Verdict) {
	// stubbed is set where the base lacks what the test needs, so that a red has to be taken on a stub.
	stubbed := false
	switch {
	case r.Base == nil && r.RedLapsed:
		return Verdict{Doubt: "has a red that lapsed: the test was edited since, or the code was not"}
	case r.Base == nil && r.Red == nil:
		return Verdict{}
	case r.Base == nil:
		v.Doubt = "could not be tried on the base"
	case r.Base.Run.OK():
		return Verdict{Doubt: "also passes without the change", Refuted: true}
	case r.Control != nil && !r.Control.Run.OK():
		return Verdict{Doubt: "fails in a fresh checkout even with the change"}
	case r.Base.Run.Outcome == runner.NoTests:
		v.Doubt = "runs no test on the base: its file may be missing from tests.files"
	case r.Base.Run.Outcome != runner.Fail:
		v.Doubt, stubbed = gate.Failure(r.Base.Run)+" without the change", r.Base.Run.Outcome == runner.BuildFailed
	case r.Additions != nil && r.Additions.Run.OK():
		// A plain script's red may have been for want of that file too, and nothing in it would show.
		v.Doubt, stubbed = "fails on the base only for want of a file that the change adds", true
		if r.Base.Run.Format == "" {
			r.Red = nil
		}
	case r.Tripped:
		v.Doubt, stubbed = "stops on the base before any assertion", true
	case r.Control != nil && turned(*r.Base, r.Here) && turned(*r.Base, *r.Control):
		return Verdict{Without: r.Base.Run.Link}
	default:
		v.Doubt = "fails on the base, but not by the verdict of a test that passes here"
	}
	v = r.otherwise(v, stubbed)
	v.Refuted = v.Without == "" && r.Control != nil
	return v
}

// otherwise looks for a proof where the base has given none.
func (r Runs) otherwise(v Verdict, stubbed bool) Verdict {
	switch {
	// On code that does not build, no red is sure; on code that does, only a sure one counts.
	case r.Red != nil && r.RedSure != stubbed && turned(recalled(*r.Red), r.Here):
		v.Without = r.Red.Link
	case r.unjudged() && r.Fault != nil && r.Control != nil && turned(r.Fault.Run, r.Here):
		v.Without, v.Mutant = r.Fault.Run.Run.Link, &r.Fault.Mutant
	case r.Tried > 0:
		v.Doubt += ", and no assertion of its own failed on the " + md.Count(r.Tried, "fault", "faults") + " tried for a proof"
	}
	return v
}

// recalled is a failure from the ledger, with the names that were kept of it.
func recalled(run ledger.Run) testrun.Execution {
	x := testrun.Execution{Run: run, Tests: runner.Tests{}}
	for _, name := range run.Failing {
		x.Tests[name] = runner.Failed
	}
	return x
}

// turned reports whether a test that failed in one run, by its own verdict, passed in another.
func turned(red, green testrun.Execution) bool {
	failed := red.Tests.With(runner.Failed)
	switch {
	case red.Run.Format == "" || green.Run.Format == "":
		// A script has only its exit code. A runner that starts on one side alone has given no verdict on the other.
		return red.Run.Format == green.Run.Format || len(failed) > 0
	case len(failed) > 0 && green.Named:
		return len(witnesses(red, green)) > 0
	}
	// Without names, the counts have to leave no room for the test to be skipped or gone.
	return red.Run.Failed > len(red.Tests.With(runner.Unable)) &&
		green.Run.Passed >= red.Run.Passed+red.Run.Failed && green.Run.Skipped <= red.Run.Skipped
}

// witnesses names the tests that failed in one run and passed in another.
func witnesses(red, green testrun.Execution) []string {
	return slices.DeleteFunc(red.Tests.With(runner.Failed), func(name string) bool { return verdictOf(green.Tests, name) != runner.Passed })
}

// verdictOf finds a test in a run. One with subtests is named by itself only where it fails before or
// apart from them.
func verdictOf(tests runner.Tests, name string) (verdict runner.Verdict) {
	if verdict, ran := tests[name]; ran {
		return verdict
	}
	within := func(inner, outer string) bool {
		rest, ok := strings.CutPrefix(inner, outer)
		return ok && slices.ContainsFunc([]string{"/", " > ", " ("}, func(start string) bool { return strings.HasPrefix(rest, start) })
	}
	for other, v := range tests {
		if within(other, name) && (verdict == "" || verdict == runner.Skipped || v == runner.Failed || v == runner.Unable) {
			verdict = v
		}
	}
	return verdict
}
