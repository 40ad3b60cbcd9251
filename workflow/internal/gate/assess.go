package gate

import (
	"fmt"
	"slices"

	"github.com/specgate/specgate/specdocs"
	"github.com/specgate/specgate/workflow/internal/ledger"
	"github.com/specgate/specgate/workflow/internal/phase"
	"github.com/specgate/specgate/workflow/internal/runner"
)

// Assess returns what the log needs to know beyond the events themselves.
func (s *Snapshot) Assess() ledger.Assessed {
	v, _ := s.Verification()
	a := ledger.Assessed{
		Tier:        s.Tier().Level,
		Floors:      s.Tier().Floors,
		SignOffTier: s.Policy.Risk.SignOffTier,
		Verified:    v != nil,
		Criteria:    s.Proofs(),
		Word:        s.takenOnWord(),
		Concerns:    slices.Concat(s.setupConcerns(), s.removedFromSpec(), s.testConcerns(v)),
	}
	for _, critic := range s.Policy.Reviews.Critics {
		a.Critics = append(a.Critics, critic.Name)
	}
	return a
}

func (s *Snapshot) takenOnWord() []string {
	var word, claimed []string
	for _, proof := range s.Proofs() {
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

// Outline lists the ids in the spec.
func (s *Snapshot) Outline() *ledger.Outline {
	var o ledger.Outline
	for _, c := range s.Spec.Criteria() {
		o.Criteria = append(o.Criteria, c.ID)
	}
	for _, row := range s.Spec.Matrix {
		if row.Applies {
			o.Rows = append(o.Rows, row.ID)
		}
	}
	for _, task := range s.Spec.Tasks {
		o.Tasks = append(o.Tasks, task.ID)
	}
	return &o
}

func (s *Snapshot) removedFromSpec() []string {
	if s.State.Planned == nil {
		return nil
	}
	var removed []string
	missing := func(prefix string, then, now []string) {
		present := make(map[string]bool, len(now))
		for _, id := range now {
			present[id] = true
		}
		for _, id := range then {
			if !present[id] {
				removed = append(removed, prefix+id)
			}
		}
	}
	then, now := s.State.Planned, s.Outline()
	missing("", then.Criteria, now.Criteria)
	missing("", then.Rows, now.Rows)
	missing("task ", then.Tasks, now.Tasks)
	if len(removed) == 0 {
		return nil
	}
	return []string{"Removed from the spec after implementation began: " + List(removed)}
}

func (s *Snapshot) testConcerns(v *ledger.Verified) []string {
	if v == nil {
		return nil
	}
	var concerns []string
	if len(v.Runs()) == 0 {
		concerns = append(concerns, "Nothing was run: the item has no test command, and the repository has no checks")
	}
	if len(v.DeletedTests) > 0 {
		concerns = append(concerns, "Deleted tests: "+List(v.DeletedTests))
	}
	if len(v.SkippedTests) > 0 {
		concerns = append(concerns, "Newly skipped tests: "+List(v.SkippedTests))
	}
	tests := slices.Clone(s.Rows())
	for _, task := range s.Tasks() {
		tests = append(tests, task.Tests...)
	}
	seen := map[string]bool{"": true}
	for _, test := range tests {
		if seen[test.Command] {
			continue
		}
		seen[test.Command] = true
		if err := runner.Inspect(test.Command); err != nil {
			concerns = append(concerns, fmt.Sprintf("The test of %s shows nothing: %v", test.ID, err))
		}
	}
	return concerns
}
