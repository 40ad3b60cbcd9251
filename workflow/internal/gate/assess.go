package gate

import (
	"fmt"
	"slices"

	"github.com/specgate/specgate/specdocs"
	"github.com/specgate/specgate/workflow/internal/ledger"
	"github.com/specgate/specgate/workflow/internal/phase"
)

// Assess returns what the log needs to know beyond the events themselves.
func (s *Snapshot) Assess() ledger.Assessed {
	v, _ := s.Verification()
	proofs := s.Proofs()
	a := ledger.Assessed{
		Tier:        s.Tier().Level,
		Floors:      s.Tier().Floors,
		SignOffTier: s.Policy.Risk.SignOffTier,
		Verified:    v != nil,
		Criteria:    proofs,
		Word:        s.takenOnWord(proofs),
		Concerns:    slices.Concat(s.setupConcerns(), s.goalpostsMoved(), s.testConcerns(v), s.unreadConcerns()),
	}
	for _, critic := range s.Policy.Reviews.Critics {
		a.Critics = append(a.Critics, critic.Name)
	}
	return a
}

func (s *Snapshot) takenOnWord(proofs []ledger.Proof) []string {
	var word, claimed []string
	for _, proof := range proofs {
		if proof.Standing == ledger.Reported {
			word = append(word, proof.ID)
		}
	}
	for _, task := range s.Tasks() {
		switch {
		case task.Claimed:
			claimed = append(claimed, task.ID)
		case task.Observed == specdocs.Dropped:
			word = append(word, fmt.Sprintf("task %s (dropped: %s)", task.ID, s.State.Tasks[task.ID].Dropped))
		case task.Observed == specdocs.Done && task.Untested != "":
			word = append(word, fmt.Sprintf("task %s (no test: %s)", task.ID, task.Untested))
		}
	}
	if len(claimed) > 0 {
		word = append(word, "task "+List(claimed)+" (claimed: ticked before the item was adopted)")
	}
	return word
}

func (s *Snapshot) setupConcerns() []string {
	var concerns []string
	if base := s.State.Base(); s.DefaultBase != "" && base != s.DefaultBase && base != "origin/"+s.DefaultBase {
		concerns = append(concerns, fmt.Sprintf("The change and the policy are taken from %s, not from %s", base, s.DefaultBase))
	}
	if s.FirstPolicy && len(s.Policy.Checks)+len(s.Policy.Reviews.Critics)+len(s.Policy.Artifacts) > 0 {
		concerns = append(concerns, "The base has no policy, so the checks, critics and artifacts are the branch's own")
	}
	if !s.Route.Before(s.Phase(), phase.Review) && !s.HasChange() {
		concerns = append(concerns, "The branch changes nothing outside the item's folder")
	}
	return concerns
}
