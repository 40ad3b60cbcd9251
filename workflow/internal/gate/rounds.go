package gate

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/specgate/specgate/workflow/internal/ledger"
)

// reviewStanding is where one reviewer stands on the current spec and change.
type reviewStanding struct {
	// current is set if a report that counts exists; converged if that leaves nothing to look at again.
	current, converged bool
	unavailable        string
	earlier            *ledger.Digests
}

// standing reads the latest round that counts for a critic, or with no name, for any reviewer.
func (s *Snapshot) standing(kind ledger.ReviewKind, critic string) reviewStanding {
	var r reviewStanding
	for _, round := range slices.Backward(s.State.Rounds) {
		if round.Data.Kind != kind || s.State.Lost[round.Data.Evidence.Path] {
			continue
		}
		counts, settled, unavailable := s.weigh(round.Data, critic)
		switch current := s.current(round.Data.Digests, kind == ledger.DesignReview); {
		case current && counts:
			return reviewStanding{current: true, converged: settled, unavailable: r.unavailable}
		case current && r.unavailable == "":
			r.unavailable = unavailable
		case counts && r.earlier == nil:
			r.earlier = &round.Data.Digests
		}
	}
	return r
}

// weigh says whether a round counts, and whether it is settled. Only wontfix settles a blocking
// finding without another round: a fix or a clarification is the author's word until then.
func (s *Snapshot) weigh(round ledger.Reviewed, critic string) (counts, settled bool, unavailable string) {
	settled = true
	required := false
	for _, report := range round.Reports {
		switch {
		case critic != "" && report.Critic != critic:
		case report.Unavailable != "":
			unavailable, required = report.Unavailable, required || !report.Optional
		default:
			counts = true
			for _, raised := range report.Findings {
				if f := s.State.Finding(raised.ID); s.Blocks(raised.Severity) && f.Resolution != ledger.Wontfix {
					settled = false
				}
			}
		}
	}
	return counts && !required, settled, unavailable
}

// Number gives each finding of a new round its id, recognising repeats, and decides whether the
// round escalates.
func (s *Snapshot) Number(round *ledger.Reviewed) {
	var known []ledger.Raised
	for _, f := range s.State.Findings {
		if (f.Kind == ledger.DesignReview) == (round.Kind == ledger.DesignReview) {
			known = append(known, f.Raised)
		}
	}
	count := len(s.State.Findings)
	for _, report := range round.Reports {
		// Within one report, two findings are two, however alike.
		candidates := slices.Clone(known)
		for i := range report.Findings {
			raised := &report.Findings[i]
			if j := closest(candidates, *raised); j >= 0 {
				raised.ID, raised.Repeat = candidates[j].ID, s.State.Finding(candidates[j].ID) != nil
				candidates = slices.Delete(candidates, j, j+1)
				continue
			}
			count++
			raised.ID = fmt.Sprintf("F%d", count)
			known = append(known, *raised)
		}
	}
	round.Escalation = s.escalation(*round)
}

func (s *Snapshot) escalation(round ledger.Reviewed) string {
	for _, report := range round.Reports {
		for _, raised := range report.Findings {
			if f := s.State.Finding(raised.ID); f != nil && f.Resolution == ledger.Fix && s.Blocks(raised.Severity) {
				return raised.ID + " came back after its fix"
			}
		}
	}
	if !s.raisesBlocking(round) {
		return ""
	}
	streak, cleared := 1, s.clearedAt()
	for _, earlier := range slices.Backward(s.State.Rounds) {
		counts, settled, _ := s.weigh(earlier.Data, "")
		switch {
		case earlier.Data.Kind != round.Kind || earlier.Seq < cleared:
			continue
		case s.raisesBlocking(earlier.Data):
			streak++
			continue
		}
		if counts && settled {
			break
		}
	}
	if streak >= s.Policy.Reviews.MaxRounds {
		return fmt.Sprintf("%d %s rounds in a row had new blocking findings", streak, round.Kind)
	}
	return ""
}

func (s *Snapshot) raisesBlocking(round ledger.Reviewed) bool {
	return slices.ContainsFunc(round.Reports, func(report ledger.Report) bool {
		return slices.ContainsFunc(report.Findings, func(f ledger.Raised) bool { return !f.Repeat && s.Blocks(f.Severity) })
	})
}

// closest returns the index of the finding that raised repeats, or -1. Lines move and models
// reword, so a repeat is the same file and nearly the same words; the line only breaks a tie.
func closest(known []ledger.Raised, raised ledger.Raised) int {
	const alike = 0.75
	best, bestScore := -1, 0.0
	words := wordSet(raised.Summary)
	for i, k := range known {
		if path.Clean(k.Path) != path.Clean(raised.Path) {
			continue
		}
		distance := float64(max(k.Line-raised.Line, raised.Line-k.Line))
		overlap := overlap(words, wordSet(k.Summary))
		if score := overlap + 0.001/(1+distance); overlap >= alike && score > bestScore {
			best, bestScore = i, score
		}
	}
	return best
}

func wordSet(text string) []string {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	slices.Sort(words)
	return slices.Compact(words)
}

// overlap is the share of all their words that two sorted sets have in common.
func overlap(a, b []string) float64 {
	common := 0
	for _, word := range a {
		if _, ok := slices.BinarySearch(b, word); ok {
			common++
		}
	}
	return float64(common) / float64(max(len(a)+len(b)-common, 1))
}
