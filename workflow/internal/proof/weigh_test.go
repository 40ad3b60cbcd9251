package proof_test

import (
	"testing"

	"github.com/specgate/specgate/workflow/internal/ledger"
	"github.com/specgate/specgate/workflow/internal/proof"
	"github.com/specgate/specgate/workflow/internal/runner"
)

func TestWeigh(t *testing.T) {
	type runs = proof.Runs
	type verdict = proof.Verdict
	base := func(outcome runner.Outcome) *ledger.Run { return &ledger.Run{Outcome: outcome, Link: "base"} }
	passes, fails := &ledger.Run{Outcome: runner.Pass, Link: "control"}, &ledger.Run{Outcome: runner.Fail, Link: "control"}
	const (
		untried  = "could not be tried on the base"
		anyway   = "also passes without the change"
		worktree = "fails in a fresh checkout even with the change"
		unbuilt  = "did not compile without the change"
		noTest   = "runs no test on the base: its file may be missing from tests.files"
	)
	for _, c := range []struct {
		name string
		runs runs
		want verdict
	}{
		{"nothing is known", runs{}, verdict{}},
		{"a red on the base's own code", runs{Red: "red", RedSure: true}, verdict{Without: "red", Doubt: untried}},
		{"a red on other code", runs{Red: "red"}, verdict{Doubt: untried}},
		{"a red that lapsed", runs{RedLapsed: true},
			verdict{Doubt: "has a red that lapsed: the test was edited since, or the code was not"}},

		{"it fails, and the change mends it", runs{Base: base(runner.Fail), Control: passes}, verdict{Without: "base"}},
		{"that is preferred to a red", runs{Base: base(runner.Fail), Control: passes, Red: "red", RedSure: true},
			verdict{Without: "base"}},
		{"that needs no red", runs{Base: base(runner.Fail), Control: passes, RedLapsed: true}, verdict{Without: "base"}},
		{"it fails with the change too", runs{Base: base(runner.Fail), Control: fails}, verdict{Doubt: worktree}},
		{"it fails, with no control", runs{Base: base(runner.Fail)}, verdict{Doubt: worktree}},
		{"that, with a red on other code", runs{Base: base(runner.Fail), Control: fails, Red: "red"},
			verdict{Doubt: worktree}},
		{"that, with a sure red", runs{Base: base(runner.Fail), Control: fails, Red: "red", RedSure: true},
			verdict{Without: "red", Doubt: worktree}},

		{"it passes", runs{Base: base(runner.Pass)}, verdict{Doubt: anyway, Refuted: true}},
		{"that outweighs a sure red", runs{Base: base(runner.Pass), Red: "red", RedSure: true},
			verdict{Doubt: anyway, Refuted: true}},

		{"it does not compile", runs{Base: base(runner.BuildFailed), Control: passes}, verdict{Doubt: unbuilt}},
		{"that, with a red on a stub", runs{Base: base(runner.BuildFailed), Red: "red"},
			verdict{Without: "red", Doubt: unbuilt}},
		{"it runs no test", runs{Base: base(runner.NoTests), Control: passes, Red: "red"}, verdict{Doubt: noTest}},
		{"it times out", runs{Base: base(runner.TimedOut), Control: passes, Red: "red"},
			verdict{Doubt: "timed out without the change"}},
		{"it is killed", runs{Base: base(runner.Killed), Control: passes},
			verdict{Doubt: "was ended by a signal without the change"}},
		{"its program is missing", runs{Base: base(runner.NotFound), Control: passes},
			verdict{Doubt: "names a command that was not found without the change"}},
	} {
		if got := proof.Weigh(c.runs); got != c.want {
			t.Errorf("%s: got %+v, want %+v", c.name, got, c.want)
		}
	}
}
