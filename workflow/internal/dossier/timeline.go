package dossier

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/specgate/specgate/workflow/internal/gate"
	"github.com/specgate/specgate/workflow/internal/ledger"
	"github.com/specgate/specgate/workflow/internal/logdoc"
	"github.com/specgate/specgate/workflow/internal/md"
	"github.com/specgate/specgate/workflow/internal/runner"
)

// Event is workflow.Event, which describes its fields.
type Event struct {
	When, Actor, Title, Detail string
	Phase, Outcome             string
	Reported                   bool
	Evidence                   string
}

const (
	pass = "pass"
	fail = "fail"
)

// Clock spells a time from the ledger.
func Clock(at time.Time) string { return at.UTC().Format("2006-01-02 15:04") }

// Timeline describes the events that a reader cares about. Evidence is named from the item's folder.
func Timeline(history []ledger.Stamped[ledger.Payload]) []Event {
	var events []Event
	for _, stamped := range history {
		if e := describe(stamped.Data); e.Title != "" {
			e.When, e.Actor = Clock(stamped.At), stamped.Actor
			events = append(events, e)
		}
	}
	return events
}

func describe(p ledger.Payload) Event {
	switch e := p.(type) {
	case *ledger.Scaffolded, *ledger.Assessed:
		return Event{}
	case *ledger.Created:
		return created(e)
	case *ledger.Selected:
		return Event{Title: fmt.Sprintf("Tier %d selected", e.Tier), Detail: e.Reason}
	case *ledger.Advanced:
		return advanced(e)
	case *ledger.Reopened:
		return Event{Title: "Reopened " + string(e.To), Phase: string(e.To), Detail: sentence("\n", e.Reason, labelled("Evidence given up: ", strings.Join(e.Lost, ", ")))}
	case *ledger.Abandoned:
		return Event{Title: "Abandoned", Phase: "abandoned", Detail: e.Reason}
	case *ledger.TaskTested:
		return taskTested(e)
	case *ledger.TaskDropped:
		return Event{Title: "Task " + e.Task + " dropped", Detail: e.Reason, Reported: true}
	case *ledger.Verified:
		return verified(e)
	case *ledger.GateRan:
		return ran("The gate "+e.Name, []ledger.Run{e.Run}, e.Changed, e.Evidence)
	case *ledger.Reviewed:
		return reviewed(e)
	case *ledger.Consent:
		return consent(e)
	case *ledger.Noticed:
		return Event{Title: "Something irregular", Detail: e.What, Outcome: fail, Evidence: e.Evidence.Path}
	}
	return account(p)
}

// account describes what the author said. A type with no words of its own is shown by its name.
func account(p ledger.Payload) Event {
	switch e := p.(type) {
	case *ledger.Noted:
		return Event{Title: e.Title, Detail: sentence("\n", e.Did, labelled("Next: ", e.Next), labelled("Blockers: ", e.Blockers)), Reported: true}
	case *ledger.Resolved:
		return Event{Title: fmt.Sprintf("%s closed as %s", e.Finding, e.Resolution), Detail: e.Reason, Reported: true}
	case *ledger.CapabilityNoted:
		return Event{Title: cmp.Or(labelled("Capability ", e.Name), "No capability changed"), Detail: e.Text, Reported: true}
	case *ledger.DocsNoted:
		return Event{Title: "Documentation", Detail: e.Changed, Reported: true}
	}
	return Event{Title: capitalised(strings.ReplaceAll(p.Type(), "-", " "))}
}

func capitalised(word string) string {
	if word == "" {
		return ""
	}
	return strings.ToUpper(word[:1]) + word[1:]
}

func created(e *ledger.Created) Event {
	event := Event{Title: "Created", Detail: labelled("From ", e.Base)}
	if e.Adopted {
		event.Title, event.Detail = "Adopted", labelled("Already ticked, and so only claimed: ", gate.List(e.Claimed))
	}
	return event
}

func advanced(e *ledger.Advanced) Event {
	event := Event{Title: "Entered " + string(e.To), Phase: string(e.To)}
	for _, skip := range e.Over {
		event.Detail = sentence("\n", event.Detail, fmt.Sprintf("Skipped %s: %s", skip.Phase, skip.Reason))
	}
	if c := e.Completion; c != nil {
		event.Title, event.Detail = "Complete", sentence("\n", "Commit "+ledger.Short(c.Commit), labelled("Approval: ", c.Approval))
	}
	return event
}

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
