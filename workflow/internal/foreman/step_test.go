package foreman

import (
	"errors"
	"fmt"
	"testing"

	gt "github.com/specgate/specgate/workflow/internal/gate/gatetest"
	"github.com/specgate/specgate/workflow/internal/ledger"
	"github.com/specgate/specgate/workflow/internal/phase"
	"github.com/specgate/specgate/workflow/internal/refusal"
	"github.com/specgate/specgate/workflow/internal/runner"
)

type edits = []gt.Edit

func describe(next step) string {
	switch next.action {
	case advance:
		return "advance"
	case verify:
		return "verify"
	case review:
		return "review " + string(next.review)
	case doTasks:
		return "tasks"
	case doPhase:
		text := "worker on " + next.work.String()
		if next.work.spec {
			text += " +spec"
		}
		if next.work.code {
			text += " +code"
		}
		text += ":"
		for _, f := range next.work.findings {
			text += " " + f.Rule
		}
		return text
	}
	if !errors.Is(next.stop, ErrStopped) {
		return fmt.Sprint("halt: ", next.stop)
	}
	return fmt.Sprintf("exit %d: %s", refusal.From(next.stop).Code, refusal.Text(next.stop))
}

func raised(kind ledger.ReviewKind, id string, severity ledger.Severity, path string) gt.Edit {
	f := ledger.Raised{ID: id, Severity: severity, Path: path, Summary: "it overflows"}
	return gt.With(gt.Round(kind, ledger.Report{Critic: "rex", Reviewer: "rex", Findings: []ledger.Raised{f}}))
}

func ranGate(outcome runner.Outcome, changed ...string) gt.Edit {
	return gt.With(ledger.GateRan{Run: gt.Run("spell", "make spell", outcome), Digests: gt.Now, Changed: changed})
}

func ranRows(t2 runner.Outcome, changed ...string) gt.Edit {
	rows := []ledger.RowRun{{Run: gt.Run("T1", "make empty", runner.Pass)}, {Run: gt.Run("T2", "make huge", t2)}}
	return gt.With(ledger.Verified{Code: gt.Now.Code, Rows: rows, Changed: changed})
}

func TestDecide(t *testing.T) {
	var (
		unverified, unreviewed, noDocs = gt.Without("verified"), gt.Without("reviewed"), gt.Without("docs")

		tier3       = gt.With(ledger.Selected{Tier: 3})
		bugfix      = func(it *gt.Item) { it.Created.Kind = phase.Bugfix }
		noDesign    = func(it *gt.Item) { delete(it.Files, "design.md") }
		uncommitted = func(it *gt.Item) { it.Uncommitted = []string{"mean.go"} }
		question    = gt.Replace("design.md", "Unit tests.", "Unit tests. [NEEDS CLARIFICATION: fuzz?]")
		manualT2    = gt.Replace("testing-plan.md", "`make huge`", "manual — send a long list")
		spellGate   = gt.Policy("gates: [{name: spell, run: make spell, phase: design}]")
		rex         = gt.Policy("reviews: {critics: [{name: rex, command: ./rex}]}")
		optionalRex = gt.Policy("reviews: {critics: [{name: rex, command: ./rex, optional: true}]}")
		rexLooked   = gt.With(gt.Round(ledger.CriticReview, ledger.Report{Critic: "rex"}))
		rejection   = gt.With(ledger.Consent{Act: ledger.Reject, Subject: ledger.OfChange, Method: ledger.Terminal,
			Digests: gt.Now})
		escalation = gt.With(ledger.Reviewed{Kind: ledger.CriticReview, Escalation: "F1 came back"})
	)
	for _, c := range []struct {
		name  string
		edits edits
		// first is the step that is due, and again the one once that has been tried, if it differs.
		first, again string
	}{
		{"complete", edits{gt.At(phase.Complete), unverified}, "halt: <nil>", ""},
		{"every gate holds", nil, "advance", "exit 1: the item did not advance"},

		{"no tier", edits{gt.Without("selected")}, "worker on phase-selection: tier-unselected", ""},
		{"a missing document", edits{noDesign}, "worker on design +spec: document-missing", ""},
		{"only the earliest gate", edits{noDesign, noDocs}, "worker on design +spec: document-missing", ""},
		{"only a question", edits{question},
			"exit 3: a clarification is still open: fuzz?; put the answer in place of the marker in docs/specs/mean/design.md",
			""},
		{"a question and other work", edits{question, gt.Replace("design.md", "A1:", "")},
			"worker on design +spec: abuse-case-unanswered open-clarification", ""},

		{"a custom gate", edits{spellGate}, "advance", "exit 1: the gate spell has not been run on this"},
		{"one that failed", edits{spellGate, ranGate(runner.Fail)}, "advance", "worker on design +spec: custom-gate"},
		{"one that wrote a file", edits{spellGate, ranGate(runner.Pass, "out")}, "worker on design +spec: run-changed-files",
			""},
		{"one that is due is not the worker's", edits{spellGate, noDesign}, "worker on design +spec: document-missing", ""},

		{"open tasks", edits{gt.Without("task")}, "tasks", ""},
		{"a task with no test", edits{gt.Without("task"), gt.Replace("tasks.md", "  - _Test:_ T2\n", "")},
			"worker on implementation +spec +code: task-without-test", ""},

		{"not verified", edits{unverified}, "verify", "exit 1: the tests have not been run"},
		{"a failed test", edits{ranRows(runner.Fail)}, "verify", "worker on verification +code: test-failed"},
		{"no proof", edits{bugfix, ranRows(runner.Pass)}, "verify", "worker on verification +code: bugfix-unproved"},
		{"a test that wrote a file", edits{ranRows(runner.Pass, "out")}, "worker on verification +code: run-changed-files",
			""},
		{"a manual row", edits{manualT2, gt.With(ledger.TaskDropped{Task: "2", Reason: "by hand"})},
			"worker on verification +code: manual-unreported", ""},

		{"uncommitted work before the tests", edits{unverified, uncommitted},
			"exit 3: the checkout has uncommitted work: mean.go; commit it, ignore it or put it aside", ""},
		{"uncommitted work in review", edits{uncommitted},
			"exit 3: the checkout has uncommitted work: mean.go; commit it, ignore it or put it aside", ""},
		{"uncommitted work beside tasks", edits{gt.Without("task"), uncommitted}, "tasks", ""},

		{"the author's reviews", edits{unreviewed}, "worker on needs-review +code: self-review security-review", ""},
		{"critics are not the worker's", edits{unreviewed, rex}, "worker on needs-review +code: self-review", ""},
		{"a critic", edits{rex}, "review critic", "exit 1: the review by rex has not been done"},
		{"a critic of the design", edits{rex, gt.With(ledger.Selected{Tier: 2, With: []phase.Name{phase.DesignCritic}})},
			"review design", "exit 1: the review by rex has not been done"},
		{"a finding in the code", edits{rex, raised("critic", "F1", "major", "mean.go")},
			"worker on needs-review +code: finding-open", ""},
		{"a finding in the spec", edits{rex, raised("critic", "F1", "major", "docs/specs/mean/design.md")},
			"worker on needs-review +spec +code: finding-open", ""},

		{"an optional critic goes first", edits{optionalRex, noDocs}, "review critic",
			"worker on needs-review +code: docs-unaccounted"},
		{"it has seen this change", edits{optionalRex, noDocs, rexLooked}, "worker on needs-review +code: docs-unaccounted",
			""},
		{"it has seen another", edits{optionalRex, noDocs, gt.With(ledger.Reviewed{Kind: ledger.CriticReview})},
			"review critic", "worker on needs-review +code: docs-unaccounted"},
		{"it waits for a fix", edits{optionalRex, raised("self", "F1", "major", "mean.go")},
			"worker on needs-review +code: finding-open self-review", ""},
		{"it waits for the review", edits{optionalRex, noDesign}, "worker on design +spec: document-missing", ""},

		{"an approval", edits{tier3}, "exit 3: tier 3 needs a human's approval of the change", ""},
		{"the author's work comes before it", edits{tier3, noDocs}, "worker on needs-review +code: docs-unaccounted", ""},
		{"a rejection", edits{rejection}, "worker on needs-review +spec +code: rejected", ""},
		{"an escalation", edits{escalation, unverified}, "exit 3: the review is escalated: F1 came back", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := gt.Build(t, c.edits...)
			first := decide(s, nil)
			if got := describe(first); got != c.first {
				t.Errorf("got %q, want %q", got, c.first)
			}
			if c.again == "" {
				c.again = c.first
			}
			if got := describe(decide(s, map[string]bool{first.name: true})); got != c.again {
				t.Errorf("once tried, got %q, want %q", got, c.again)
			}
		})
	}
}

func TestAdvanceIsTriedOnceInEachPhase(t *testing.T) {
	tried := map[string]bool{decide(gt.Build(t, gt.At(phase.Design)), nil).name: true}
	if got := describe(decide(gt.Build(t, gt.At(phase.TestPlanning)), tried)); got != "advance" {
		t.Errorf("got %q", got)
	}
}

func TestNewBlockingFindingsGetNewAttempts(t *testing.T) {
	key := func(all ...gt.Edit) string { return decide(gt.Build(t, all...), nil).work.key }
	f1, fixed := raised("self", "F1", "major", "mean.go"), gt.With(ledger.Resolved{Finding: "F1", Resolution: ledger.Fix})
	for name, c := range map[string]struct {
		then  gt.Edit
		fresh bool
	}{
		"a new major finding":      {raised("self", "F2", "major", "sum.go"), true},
		"the review after its fix": {fixed, true},
		"a new nit":                {raised("self", "F2", "nit", "sum.go"), false},
		"the same finding":         {f1, false},
	} {
		if before, after := key(f1), key(f1, c.then); after == "" || (before != after) != c.fresh {
			t.Errorf("%s: the budget %q is followed by %q", name, before, after)
		}
	}
}

func TestATasksWorkerMayEditOnlyCode(t *testing.T) {
	work := taskAssignment(gt.Build(t).Tasks()[1])
	if got := describe(step{action: doPhase, work: work}); got != "worker on task 2 +code:" {
		t.Errorf("got %q", got)
	}
}
