package logdoc

import (
	"fmt"
	"slices"
	"strings"

	"github.com/specgate/specgate/workflow/internal/gate"
	"github.com/specgate/specgate/workflow/internal/ledger"
	"github.com/specgate/specgate/workflow/internal/md"
	"github.com/specgate/specgate/workflow/internal/runner"
)

func verification(s *ledger.State) string {
	if s.Verification == nil {
		return ""
	}
	v := s.Verification.Data
	var rows [][]string
	for _, run := range v.Runs() {
		rows = append(rows, []string{md.Text(run.Name), md.CellCode(run.Command), Outcome(run), link(s, "output", run.Link)})
	}
	for _, report := range v.Reports {
		rows = append(rows, []string{md.Text(report.Row), "manual", "**reported**: " + md.Text(report.Text), "—"})
	}
	if len(rows) == 0 && len(v.Inapplicable) > 0 {
		return "Nothing was run." + inapplicable(v) + "\n"
	}
	if len(rows) == 0 {
		return "Nothing was run: there is no test command and no repository check.\n"
	}
	text := md.Table([]string{"Row", "Command", "Outcome", "Evidence"}, rows) + "\nRun on code " + md.Code(ledger.Short(v.Code)) + "." + inapplicable(v)
	text = md.Join(" ", text, gate.Uncounted(v.Mutation))
	if len(v.Changed) > 0 {
		text += " **The run changed** " + md.Text(gate.List(v.Changed)) + "."
	}
	if !s.Assessment.Verified {
		text += " **Stale:** the code or the commands have changed since."
	}
	return text + "\n"
}

// inapplicable is a further sentence, or nothing.
func inapplicable(v ledger.Verified) string {
	if len(v.Inapplicable) == 0 {
		return ""
	}
	return " Did not apply, since the change touches none of their paths: " + md.Text(strings.Join(v.Inapplicable, ", ")) + "."
}

// Outcome says in a few words how a run went.
func Outcome(run ledger.Run) string {
	if run.From != "" {
		return outcome(run) + "; run on code " + ledger.Short(run.From) + ", and its paths are unchanged since"
	}
	return outcome(run)
}

// failure keeps the words of the logs that are stored, which have to render as they were written.
func failure(run ledger.Run) string {
	if run.Outcome == runner.BuildFailed {
		return "did not compile"
	}
	return gate.Failure(run)
}

func outcome(run ledger.Run) string {
	text := "pass"
	if !run.OK() {
		text = "**" + failure(run) + "**"
	}
	text += fmt.Sprintf(", %.1f s", float64(run.Millis)/1000)
	if run.Sandbox != "" {
		text += ", " + Confinement(run.Sandbox)
	}
	if counts := Counts(run); counts != "" {
		return text + "; " + counts
	}
	if run.Format == "" && run.OK() {
		return text + "; by exit code"
	}
	return text
}

// Counts gives the numbers of tests that a run's output told of.
func Counts(run ledger.Run) string {
	var parts []string
	for _, count := range []struct {
		n    int
		word string
	}{{run.Passed, "passed"}, {run.Failed, "failed"}, {run.Skipped, "skipped"}} {
		if count.n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", count.n, count.word))
		}
	}
	return strings.Join(parts, ", ")
}

func criteria(s *ledger.State) string {
	switch {
	case s.Verification == nil, !s.Item.Kind.Specified():
		return ""
	case !s.Assessment.Verified:
		return "The current code is not verified.\n"
	case len(s.Assessment.Criteria) == 0:
		return "The item has no acceptance criteria.\n"
	}
	runs := map[string]ledger.RowRun{}
	for _, run := range s.Verification.Data.Rows {
		runs[run.Name] = run
	}
	var rows [][]string
	for _, proof := range s.Assessment.Criteria {
		rows = append(rows, []string{md.CellProse(proof.ID + " — " + proof.Text), proofCell(s, proof, runs)})
	}
	return md.Table([]string{"Acceptance criterion", "Proof"}, rows)
}

func proofCell(s *ledger.State, proof ledger.Proof, runs map[string]ledger.RowRun) string {
	if proof.Standing == ledger.Untried {
		return "Not tested since its words changed"
	}
	if proof.Earlier != "" {
		return "**proved** in " + link(s, "an earlier slice", proof.Earlier) + ", and still " + link(s, "passes", runs[proof.Rows[0]].Link)
	}
	var parts []string
	for _, row := range proof.Rows {
		run, name := runs[row], rowName(proof, row)
		switch {
		case proof.Standing == ledger.Proved && run.Mutant != nil:
			parts = append(parts, fmt.Sprintf("by %s: %s with a fault planted in the new code (at %s, %s became %s), %s without it", name, link(s, "fails", run.Without),
				md.CellCode(run.Mutant.Place()), md.CellCode(run.Mutant.Before), md.CellCode(run.Mutant.After), link(s, "passes", run.Link))+witness(run))
		case proof.Standing == ledger.Proved && run.OnBase() == runner.BuildFailed && len(s.Verification.Data.Words) > 0: // the first release's logs keep their words
			parts = append(parts, fmt.Sprintf("by %s: %s on a stub, which the base could not confirm, and %s after the work", name, link(s, "fails", run.Without), link(s, "passes", run.Link)))
		case proof.Standing == ledger.Proved && run.Doubt != "":
			parts = append(parts, fmt.Sprintf("by %s: %s before the work, which the base could not confirm, and %s after it", name, link(s, "fails", run.Without), link(s, "passes", run.Link)))
		case proof.Standing == ledger.Proved:
			parts = append(parts, fmt.Sprintf("by %s: %s without the change, %s with it", name, link(s, "fails", run.Without), link(s, "passes", run.Link))+witness(run))
		case run.Vacuous:
			parts = append(parts, "under "+link(s, name, run.Link)+", which cannot fail")
		case slices.Contains(run.Reworded, proof.ID):
			parts = append(parts, link(s, name, run.Link)+", whose red was taken before these words")
		case proof.Standing == ledger.Reported:
			if i := slices.IndexFunc(s.Verification.Data.Reports, func(a ledger.Account) bool { return a.Row == row }); i >= 0 {
				parts = append(parts, "under "+name+": "+md.Text(s.Verification.Data.Reports[i].Text))
			}
		case run.Doubt != "" && run.Base != nil:
			parts = append(parts, link(s, name, run.Link)+", which "+link(s, md.Text(run.Doubt), run.Base.Link))
		case run.Doubt != "":
			parts = append(parts, link(s, name, run.Link)+", which "+md.Text(run.Doubt))
		default:
			parts = append(parts, link(s, name, run.Link))
		}
	}
	if len(parts) == 0 {
		return "**reported**: no test covers it"
	}
	return "**" + string(proof.Standing) + "** " + strings.Join(parts, "; ")
}

func rowName(proof ledger.Proof, row string) string {
	if row == proof.ID {
		return "its own test"
	}
	return md.Text(row)
}

// witness names the test that gave both verdicts.
func witness(run ledger.RowRun) string {
	names := run.Catchers
	if run.Mutant == nil && run.Base != nil {
		names = run.Base.Failing
	}
	if len(names) == 0 {
		return ""
	}
	text := " (" + md.CellCode(md.Clip(names[0], 120))
	if len(names) > 1 {
		text += " and others"
	}
	return text + ")"
}
