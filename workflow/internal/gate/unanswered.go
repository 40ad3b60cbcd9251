package gate

import (
	"fmt"
	"slices"

	"github.com/specgate/specgate/workflow/internal/ledger"
)

// Unanswered lists what an author would gain by losing the events of a ledger after the first few,
// and gives the tier that takes the gain away.
func (s *Snapshot) Unanswered(lost *ledger.State, kept int) (floor int, what []string) {
	if n := len(lost.Selections); n > 0 && lost.Selections[n-1].Seq > kept && lost.Selection().Tier > s.State.Selection().Tier {
		floor = lost.Selection().Tier
		what = append(what, fmt.Sprintf("a selection of tier %d", floor))
	}
	for _, c := range lost.Consents {
		if c.Seq > kept && c.Data.Act == ledger.Reject {
			floor, what = max(floor, approvalTier), append(what, fmt.Sprintf("a rejection by %s (%s)", c.Data.By, c.Data.Reason))
		}
	}
	for _, f := range lost.Findings {
		if s.Blocks(f.Severity) && f.Resolution != ledger.Fix && f.Resolution != ledger.Clarify && raisedAfter(lost, f.ID, kept) {
			floor, what = max(floor, approvalTier), append(what, fmt.Sprintf("a blocking finding (%s)", f.Summary))
		}
	}
	for _, n := range lost.Notices {
		if n.Seq > kept && n.Data.Floor > 0 {
			floor, what = max(floor, n.Data.Floor), append(what, "an earlier notice ("+n.Data.What+")")
		}
	}
	if v := lost.Verification; v != nil && v.Seq > kept && slices.ContainsFunc(v.Data.Runs(), ledger.Run.Blocks) {
		what = append(what, "a failed verify")
	}
	return floor, what
}

func raisedAfter(state *ledger.State, id string, seq int) bool {
	return slices.ContainsFunc(state.Rounds, func(round ledger.Stamped[ledger.Reviewed]) bool {
		return round.Seq > seq && slices.ContainsFunc(round.Data.Reports, func(r ledger.Report) bool {
			return slices.ContainsFunc(r.Findings, func(f ledger.Raised) bool { return f.ID == id })
		})
	})
}

// noticedFloor is the highest floor of the notices that no human has waived the tier since.
func (s *Snapshot) noticedFloor() int {
	floor := 0
	for _, n := range s.State.Notices {
		if n.Data.Floor > floor && !s.tierWaived(n.Seq, s.State.Events+1) {
			floor = n.Data.Floor
		}
	}
	return floor
}
