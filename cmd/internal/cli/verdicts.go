package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/specgate/specgate/cmd/internal/term"
	"github.com/specgate/specgate/workflow"
)

// printRuns gives each run's verdict, and where its output was not shown, an excerpt of it and its place.
func (a *app) printRuns(runs []workflow.TestRun) {
	var evidence []string
	shown := map[string]bool{}
	for _, run := range runs {
		if a.printRun(run); a.quiet && run.Output != "" && !run.FailsOnBase && !shown[run.Output] {
			shown[run.Output] = true
			excerpt := term.Gutter{Out: a.Out}
			_, _ = excerpt.Write([]byte(run.Output + "\n")) // there is nowhere to report a closed stream
		}
		if !slices.Contains(evidence, run.Evidence) {
			evidence = append(evidence, run.Evidence)
		}
	}
	if a.quiet && len(evidence) > 0 {
		a.out.Printf("Evidence: %s", strings.Join(evidence[max(0, len(evidence)-3):], ", "))
	}
}

func (a *app) printMissed(mutants []workflow.Mutant) {
	missed := slices.DeleteFunc(slices.Clone(mutants), func(m workflow.Mutant) bool { return m.Outcome != "missed" })
	for i, m := range missed {
		if a.quiet && i == 5 {
			a.out.Printf("... and %d more, which the log lists", len(missed)-i)
			return
		}
		a.out.Printf("%s  %s:%d  %s", a.out.Paint(term.Yellow, m.Outcome), m.Path, m.Line, m.Kind)
		a.out.Printf("  - %s", m.Before)
		a.out.Printf("  + %s", m.After)
	}
}

func (a *app) printRun(run workflow.TestRun) {
	style, notes := term.Red, []string{fmt.Sprintf("%.1f s", run.Seconds)}
	if run.Outcome == "pass" {
		style = term.Green
	}
	if run.Passed+run.Failed+run.Skipped > 0 {
		notes = append(notes, fmt.Sprintf("%d passed, %d failed, %d skipped", run.Passed, run.Failed, run.Skipped))
	}
	if run.Carried {
		notes = append(notes, "not run again: its paths are unchanged")
	}
	if run.FailsOnBase {
		style, notes = term.Yellow, append(notes, "fails on the base too")
	}
	switch {
	case run.Proof == "mutant":
		notes = append(notes, "proved: it fails on a fault planted in the new code")
	case run.Proved:
		notes = append(notes, "proved: it fails without the change")
	case run.Doubt != "":
		notes = append(notes, "not proved: it "+run.Doubt)
	}
	a.out.Printf("%s  %s (%s)", a.out.Paint(style, run.Outcome), run.Name, strings.Join(notes, "; "))
}

func (a *app) printReview(review workflow.Review) {
	who := review.Reviewer
	if review.Critic != "" && review.Critic != who {
		who = review.Critic + " (" + who + ")"
	}
	if a.finishing {
		who = review.Kind + " review by " + who
	}
	a.out.Printf("%s: %s", who, strings.TrimSuffix(strings.ReplaceAll(review.Outcome, "-", " ")+": "+review.Reason, ": "))
	for _, f := range review.Findings {
		a.printReviewFinding(f)
	}
}

func (a *app) printReviewFinding(f workflow.ReviewFinding) {
	where := ""
	if f.Path != "" {
		where = strings.TrimSuffix(fmt.Sprintf("%s:%d", f.Path, f.Line), ":0") + ":"
	}
	a.out.Printf("  %s (%s, %s) %s", a.out.Paint(term.Bold, f.ID), f.Severity, f.Status, where+" "+f.Summary)
}
