package dossier

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/specgate/specgate/workflow/internal/gate"
	"github.com/specgate/specgate/workflow/internal/ledger"
	"github.com/specgate/specgate/workflow/internal/logdoc"
)

// Event is workflow.TimelineEvent, which describes its fields.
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

// Timeline describes the events that a reader cares about. Evidence is named from the item's folder.
func Timeline(history []ledger.Stamped[ledger.Payload]) []Event {
	var events []Event
	workers := 0
	for _, stamped := range history {
		e := describe(stamped.Data)
		// The ledger numbers workers by the order in which they start.
		if _, started := stamped.Data.(*ledger.WorkerStarted); started {
			workers++
			e.Title = fmt.Sprintf("Worker %d %s", workers, e.Title)
		}
		if e.Title != "" {
			e.When, e.Actor = logdoc.Clock(stamped.At), stamped.Actor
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
		return Event{Title: fmt.Sprintf("Risk tier %d", e.Tier), Detail: e.Reason}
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
	return delegated(p)
}

// delegated describes what happened away from the author: at a worker, or on the forge.
func delegated(p ledger.Payload) Event {
	switch e := p.(type) {
	case *ledger.WorkerStarted:
		return Event{Title: "started on " + cmp.Or(labelled("task ", e.Task), string(e.Phase)), Detail: e.Harness}
	case *ledger.WorkerFinished:
		event := Event{Title: fmt.Sprintf("Worker %d finished", e.Attempt), Evidence: e.Evidence.Path}
		use := strings.TrimPrefix(e.Model+logdoc.Usage(e.AgentUse), "; ")
		if event.Detail = sentence("\n", e.Failure, use, labelled("Edited ", gate.List(e.Files)), labelled("Discarded: ", gate.List(e.Overstepped))); e.Failure != "" {
			event.Outcome = fail
		}
		return event
	case *ledger.WorkerJudged:
		outcome := map[ledger.Verdict]string{ledger.Accepted: pass, ledger.Rejected: fail}[e.Verdict]
		return Event{Title: fmt.Sprintf("Worker %d: %s", e.Attempt, e.Verdict), Detail: sentence("\n", e.Reason, labelled("Commit ", ledger.Short(e.Commit))), Outcome: outcome}
	case *ledger.PullRequest:
		return Event{Title: "Pull request " + cmp.Or(e.State, "linked"), Detail: sentence("\n", e.URL, e.Scope)}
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
	case *ledger.Decided:
		return Event{Title: "Decision: " + e.Title, Detail: e.Path + labelled(", renumbered from ", e.From)}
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
