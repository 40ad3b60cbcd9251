// Package proof decides whether a test was seen to fail without a change. Weigh is the whole rule, and
// the rest gathers the runs that it weighs.
package proof

import (
	"github.com/specgate/specgate/workflow/internal/gate"
	"github.com/specgate/specgate/workflow/internal/ledger"
	"github.com/specgate/specgate/workflow/internal/runner"
)

// Runs is all that is known of a passing row without the change.
type Runs struct {
	// Red links to a `task red` that still stands. It is sure if the code was then the base's own: any
	// other red could have been made by breaking the code.
	Red                string
	RedSure, RedLapsed bool
	// Base is its run on the merge base, with the branch's tests. Control is the same with the whole
	// change laid over, and shows that a failure came from the missing change and not from the worktree.
	Base, Control *ledger.Run
}

// Verdict has the fields of the same names in ledger.RowRun.
type Verdict struct {
	Without, Doubt string
	// Refuted is set if the row passes without the change.
	Refuted bool
}

// Weigh says whether runs prove a row. Nothing else does.
func Weigh(r Runs) (v Verdict) {
	switch {
	case r.Base == nil && r.RedLapsed:
		return Verdict{Doubt: "has a red that lapsed: the test was edited since, or the code was not"}
	case r.Base == nil && r.Red == "":
		return Verdict{}
	case r.Base == nil:
		v.Doubt = "could not be tried on the base"
	case r.Base.OK():
		return Verdict{Doubt: "also passes without the change", Refuted: true}
	case r.Base.Outcome == runner.Fail && r.Control != nil && r.Control.OK():
		return Verdict{Without: r.Base.Link}
	case r.Base.Outcome == runner.Fail:
		v.Doubt = "fails in a fresh checkout even with the change"
	case r.Base.Outcome == runner.NoTests:
		v.Doubt = "runs no test on the base: its file may be missing from tests.files"
	default:
		v.Doubt = gate.Failure(*r.Base) + " without the change"
	}
	// New code has nothing to compile against on the base, so its red was taken on a stub.
	if r.RedSure || r.Base != nil && r.Base.Outcome == runner.BuildFailed {
		v.Without = r.Red
	}
	return v
}
