package gate

import (
	"fmt"
	"slices"

	"github.com/specgate/specgate/workflow/internal/ledger"
	"github.com/specgate/specgate/workflow/internal/md"
	"github.com/specgate/specgate/workflow/internal/phase"
)

// Catches says in a sentence how the tests did on the planted faults.
func Catches(m *ledger.Mutation) string {
	caught := len(m.With(ledger.Caught))
	built := caught + len(m.With(ledger.Missed))
	text := fmt.Sprintf("The tests caught %d of %s planted in the change", caught, md.Count(built, "fault", "faults"))
	switch {
	case len(m.Mutants) == 0 && m.Untried == 0:
		return "The change has no line in which a fault could be planted."
	case len(m.Mutants) == 0:
		return "No fault was planted in the change: " + m.Stopped + "."
	case built == 0:
		text = "None of the faults planted in the change would build"
	}
	if m.Untried > 0 {
		text += fmt.Sprintf("; %s not tried, since %s", md.Count(m.Untried, "more was", "more were"), m.Stopped)
	}
	if m.Flaky {
		text += "; a flaky test was not counted"
	}
	return text + "."
}

// Uncounted says which faults, if any, are not in that sentence. m may be nil.
func Uncounted(m *ledger.Mutation) (text string) {
	if n := len(m.With(ledger.Unviable)); n > 0 && n < len(m.Mutants) {
		text = md.Count(n, "other fault", "other faults") + " could not be run."
	}
	if m != nil && m.Finer > 0 {
		text = md.Join(" ", text, md.Count(m.Finer, "finer fault was", "finer faults were")+" left to "+ThoroughSearch()+".")
	}
	return text
}

// ThoroughSearch names one, and says how to ask for it.
func ThoroughSearch() string {
	return fmt.Sprintf("a thorough search, which needs tests.mutants.max at %d or more", ledger.Thorough)
}

// MissedFaults lists the faults that the tests of the current code did not catch.
func (s *Snapshot) MissedFaults() []ledger.Mutant {
	if v, _ := s.Verification(); v != nil {
		return v.Mutation.With(ledger.Missed)
	}
	return nil
}

// worthProving reports whether an item has tests and no task to take a red for, so that only --prove can prove it.
func (s *Snapshot) worthProving() bool {
	return s.State.Item.Kind.Specified() && !s.Route.Takes(phase.Tasks) && s.ChangesCode() &&
		slices.ContainsFunc(s.Rows(), func(r Row) bool { return r.Command != "" })
}

// blindFloor goes by the last verification even if it is stale, since the next one plants the faults again.
func (s *Snapshot) blindFloor() string {
	if last := s.State.Verification; last != nil && s.State.Item.Kind.Specified() && last.Data.Mutation.Blind() {
		return "the tests caught none of the faults planted in the change"
	}
	return ""
}

// raisedByMissesAlone reports whether better tests would do in place of a human's approval.
func (s *Snapshot) raisedByMissesAlone() bool {
	return s.blindFloor() != "" && len(s.Tier().Floors) == 1 && s.SelectedTier() < approvalTier && !s.everRejected(ledger.OfChange)
}
