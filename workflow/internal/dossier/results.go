package dossier

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/specgate/specgate/workflow/internal/gate"
	"github.com/specgate/specgate/workflow/internal/ledger"
	"github.com/specgate/specgate/workflow/internal/logdoc"
	"github.com/specgate/specgate/workflow/internal/md"
	"github.com/specgate/specgate/workflow/internal/runner"
)

func ran(title string, runs []ledger.Run, changed []string, evidence ledger.Evidence) Event {
	event := Event{Title: title + " passed", Outcome: pass, Evidence: evidence.Path}
	var total ledger.Run
	for _, run := range runs {
		total.Passed, total.Failed, total.Skipped = total.Passed+run.Passed, total.Failed+run.Failed, total.Skipped+run.Skipped
		if !run.OK() {
			event.Detail = sentence("\n", event.Detail, run.Name+" "+gate.Failure(run))
		}
	}
	if event.Detail = sentence("\n", event.Detail, labelled("The run changed ", gate.List(changed))); event.Detail != "" {
		event.Title, event.Outcome = title+" failed", fail
	} else {
		event.Detail = sentence(": ", md.Count(len(runs), "command", "commands"), logdoc.Counts(total))
	}
	return event
}

func taskTested(e *ledger.TaskTested) Event {
	if e.Untested != "" {
		return Event{Title: "Task " + e.Task + " done with no test", Detail: e.Untested, Reported: true}
	}
	event := ran("Task "+e.Task, e.Runs, e.Changed, e.Evidence)
	if e.Baseline == nil {
		return event
	}
	event.Title, event.Outcome = "Task "+e.Task+" was not red", ""
	if len(e.Changed) == 0 && slices.ContainsFunc(e.Runs, func(r ledger.Run) bool { return r.Outcome == runner.Fail }) {
		event.Title, event.Outcome = "Task "+e.Task+" seen red", fail
	}
	return event
}

func verified(e *ledger.Verified) Event {
	event := ran("Verification", e.Runs(), e.Changed, e.Evidence)
	if len(e.Runs()) == 0 {
		event.Title, event.Detail, event.Outcome = "Verification ran nothing", "", ""
	}
	for _, report := range e.Reports {
		event.Detail = sentence("\n", event.Detail, report.Row+", on the author's word: "+report.Text)
	}
	return event
}

func reviewed(e *ledger.Reviewed) Event {
	event := Event{Title: capitalised(string(e.Kind)) + " review", Evidence: e.Evidence.Path}
	for _, report := range e.Reports {
		said := md.Count(len(report.Findings), "finding", "findings")
		if report.Unavailable != "" {
			said = "unavailable"
		} else if len(report.Findings) == 0 {
			said = "no findings"
		}
		event.Detail = sentence("\n", event.Detail, sentence(": ", report.Critic, said))
		event.Reported = event.Reported || report.Reported
	}
	event.Detail = sentence("\n", event.Detail, labelled("Escalated: ", e.Escalation))
	return event
}

func consent(e *ledger.Consent) Event {
	verb := map[ledger.Act]string{ledger.Approve: "Approved", ledger.Reject: "Rejected", ledger.Waive: "Waived"}[e.Act]
	return Event{
		Title:   fmt.Sprintf("%s: %s", cmp.Or(verb, string(e.Act)), e.Subject),
		Detail:  sentence("\n", "By "+gate.Signer(*e), e.Reason),
		Outcome: map[ledger.Act]string{ledger.Approve: pass, ledger.Reject: fail}[e.Act],
	}
}
