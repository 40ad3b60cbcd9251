package dossier

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/specgate/specgate/specdocs"
)

// claimLimit is the most that is kept of one passage in a hand-kept log.
const claimLimit = 480

var datePattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d{4}-\d\d-\d\d`) })

// ClaimedTimeline merges a hand-kept log's transitions and entries by their dates. Whatever has no
// date stays behind its neighbour.
func ClaimedTimeline(log *specdocs.Log) []Event {
	type dated struct {
		day string
		Event
	}
	var all []dated
	day := ""
	add := func(e Event) {
		if found := datePattern().FindString(e.When); found != "" {
			day = found
		}
		e.Detail, e.Reported = clip(e.Detail, claimLimit), true
		all = append(all, dated{day, e})
	}
	for _, t := range log.Transitions {
		// A row with no digit in its date is one that the template left, or a phase that was passed over.
		if strings.ContainsAny(t.Entered, "0123456789") {
			add(Event{When: t.Entered, Title: "Entered " + t.Phase, Phase: t.Phase, Detail: sentence("\n", t.Notes, labelled("Reviewed by: ", strings.TrimLeft(t.By, "—- ")))})
		}
	}
	day = ""
	for _, e := range log.Entries {
		add(Event{When: e.Date, Title: e.Title, Detail: prose(clip(e.Text, 2*claimLimit))})
	}
	slices.SortStableFunc(all, func(a, b dated) int { return strings.Compare(a.day, b.day) })
	var events []Event
	for _, d := range all {
		events = append(events, d.Event)
	}
	for _, pr := range log.PullRequests {
		events = append(events, Event{Title: "Pull request " + pr.Name, Detail: clip(sentence("\n", pr.Scope, pr.Status), claimLimit), Reported: true})
	}
	return events
}

// ClaimedOutputs gives each passage of evidence in a hand-kept log, under its place.
func ClaimedOutputs(log *specdocs.Log, shown func(string) string) []Output {
	var outputs []Output
	for _, e := range log.Evidence {
		outputs = append(outputs, Output{Place: fmt.Sprintf("%s:%d", shown(e.Path), e.Line), Note: clip(e.Text, claimLimit), Claimed: true})
	}
	return outputs
}
