package gate

import (
	"fmt"
	"slices"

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
