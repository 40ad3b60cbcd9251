package gate_test

import (
	"github.com/specgate/specgate/workflow/internal/gate"
	gt "github.com/specgate/specgate/workflow/internal/gate/gatetest"
	"github.com/specgate/specgate/workflow/internal/ledger"
	"github.com/specgate/specgate/workflow/internal/phase"
	"github.com/specgate/specgate/workflow/internal/runner"
)

// The ways in which the cases of several subjects differ from the builder's item.

var (
	manualT2  = gt.Replace("testing-plan.md", "`make huge`", "manual — send a long list")
	withCheck = gt.Policy("checks: [{name: vet, run: make vet}]")

	passedT1 = ledger.RowRun{Run: gt.Run("T1", "make empty", runner.Pass)}
	passedT2 = ledger.RowRun{Run: gt.Run("T2", "make huge", runner.Pass)}
)

func bugfix(it *gt.Item)     { it.Created.Kind = phase.Bugfix }
func codeEdited(it *gt.Item) { it.Digests.Code, it.Digests.Change = "other code", "other change" }
func specEdited(it *gt.Item) { it.Digests.Spec = "other spec" }
func inCI(it *gt.Item)       { it.Untrusting = true }

// rebased changes the code, and leaves the branch's own change as it was.
func rebased(it *gt.Item) { it.Digests.Code = "other code" }

func chore(it *gt.Item) {
	it.Created.Kind = phase.Chore
	clear(it.Files)
	gt.Without("selected")(it)
}

func write(name, text string) gt.Edit { return func(it *gt.Item) { it.Files[name] = text } }
func remove(name string) gt.Edit      { return func(it *gt.Item) { delete(it.Files, name) } }

func changes(files ...gate.ChangedFile) gt.Edit { return func(it *gt.Item) { it.Change = files } }
func touches(path string) gt.Edit               { return changes(gate.ChangedFile{Path: path, Lines: 1}) }

func tier(n int) gt.Edit { return gt.With(ledger.Selected{Tier: n, Reason: "why"}) }

func skipping(name phase.Name) gt.Edit {
	return gt.With(ledger.Selected{Tier: 2, Skips: []ledger.Skip{{Phase: name, Reason: "why"}}})
}

func optingIn(name phase.Name) gt.Edit {
	return gt.With(ledger.Selected{Tier: 2, With: []phase.Name{name}})
}

func lost(evidence string) gt.Edit {
	return gt.With(ledger.Reopened{To: phase.Review, Reason: "damaged", Lost: []string{evidence}})
}

// verified adds a verification of the current code.
func verified(v ledger.Verified) gt.Edit {
	v.Code, v.Evidence.Path = gt.Now.Code, "evidence/01.md"
	return gt.With(v)
}

func ranRows(rows ...ledger.RowRun) gt.Edit { return verified(ledger.Verified{Rows: rows}) }

func endedT2(outcome runner.Outcome) ledger.RowRun {
	return ledger.RowRun{Run: gt.Run("T2", "make huge", outcome)}
}

func consent(act ledger.Act, subject ledger.Subject) ledger.Consent {
	return ledger.Consent{Act: act, Subject: subject, Method: ledger.Terminal, By: "ann", Reason: "too slow",
		Digests: gt.Now}
}

func approved(subject ledger.Subject) gt.Edit { return gt.With(consent(ledger.Approve, subject)) }
func rejected(subject ledger.Subject) gt.Edit { return gt.With(consent(ledger.Reject, subject)) }
func waived(subject ledger.Subject) gt.Edit   { return gt.With(consent(ledger.Waive, subject)) }

// raised adds a round in which the critic rex finds F1.
func raised(kind ledger.ReviewKind, severity ledger.Severity, path string) gt.Edit {
	f := ledger.Raised{ID: "F1", Severity: severity, Path: path, Line: 7, Summary: "it overflows"}
	return gt.With(gt.Round(kind, ledger.Report{Critic: "rex", Reviewer: "rex", Findings: []ledger.Raised{f}}))
}

func closed(how ledger.Resolution) gt.Edit {
	return gt.With(ledger.Resolved{Finding: "F1", Resolution: how, Reason: "why"})
}
