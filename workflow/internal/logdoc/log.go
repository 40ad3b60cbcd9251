// Package logdoc renders an item's state as Markdown for people to read. What it renders follows
// from the ledger alone.
package logdoc

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/specgate/specgate/workflow/internal/ledger"
	"github.com/specgate/specgate/workflow/internal/phase"
)

// frontMatter names the engine's keys in the front matter, which are treated as one more region.
const frontMatter = "front matter"

// region is a part of the log that the engine owns. Its body ends with a newline.
type region struct {
	name, heading, body string
}

// Log is the engine's part of an execution log.
type Log struct {
	item    ledger.Created
	regions []region
}

// Render works the log's regions out from the state.
func Render(s *ledger.State) Log {
	log := Log{item: s.Item, regions: []region{
		{"summary", "", summary(s)},
		{"transitions", "Phase transitions", transitions(s)},
		{"pull-requests", "Pull requests", pullRequests(s)},
		{"progress", "Progress entries", progress(s)},
		{"verification", "Verification results", verification(s)},
		{"design-review", "Design critic review", designReview(s)},
		{"reviews", "Review cycles", reviews(s)},
		{"security", "Security review (gate)", security(s)},
		{"evidence", "Final validation evidence", criteria(s)},
		{"capabilities", "Capability docs", capabilities(s)},
		{"documentation", "Documentation", documentation(s)},
	}}
	log.regions = append(log.regions, workerRegion(s)...)
	// An adopted folder may have a log of its own, whose front matter stays the author's.
	if !s.Item.Adopted {
		status := "in-progress"
		if s.Phase.Ended() {
			status = string(s.Phase)
		}
		body := fmt.Sprintf("phase: %s\nstatus: %s\nriskTier: %d\n", s.Phase, status, s.Assessment.Tier)
		log.regions = append([]region{{name: frontMatter, body: body}}, log.regions...)
	}
	return log
}

// Seal is the hash of the regions.
func (l Log) Seal() string { return seal(l.regions) }

// seal takes the regions in order of name, so that the author may move sections about.
func seal(regions []region) string {
	parts := make([]string, len(regions))
	for i, r := range regions {
		parts[i] = r.name + "\x00" + r.body
	}
	slices.Sort(parts)
	return ledger.Hash([]byte(strings.Join(parts, "\x00")))[:32]
}

// Clock spells a time from the ledger.
func Clock(t time.Time) string { return t.UTC().Format("2006-01-02 15:04") }

// KindName is a kind of item as it stands at the start of a sentence.
func KindName(kind phase.Kind) string {
	return map[phase.Kind]string{phase.Feature: "Feature", phase.Bugfix: "Bug fix", phase.Chore: "Chore"}[kind]
}

// series joins items as a sentence does.
func series(items []string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " and " + items[len(items)-1]
}

func bullets(items []string) string {
	var b strings.Builder
	for _, item := range items {
		b.WriteString("- " + item + "\n")
	}
	return b.String()
}
