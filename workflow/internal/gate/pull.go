package gate

import (
	"errors"
	"slices"

	"github.com/specgate/specgate/specdocs"
	"github.com/specgate/specgate/workflow/internal/ledger"
	"github.com/specgate/specgate/workflow/internal/phase"
)

// AcceptsGitHub reports whether a review on GitHub can be an approval.
func (s *Snapshot) AcceptsGitHub() bool {
	return slices.Contains(s.Policy.Approvals.Accept, string(ledger.GitHub))
}

func (s *Snapshot) vetReview(c ledger.Consent) error {
	switch {
	case s.Untrusting && !s.AskedGitHub && c.Act != ledger.Reject:
		return errors.New("CI takes a GitHub approval only from GitHub, and has not had it from there")
	case !s.State.ReviewStands(c.Review):
		return errors.New("it was dismissed, replaced or overruled on GitHub")
	}
	return nil
}

// SubjectTo lists the missing approvals that are left to the item's pull request, because the push
// that follows completion could dismiss a review. A change to the policy cannot wait in that way: its
// approval decides which checks have to pass.
func (s *Snapshot) SubjectTo() []ledger.Subject {
	if s.Untrusting || !s.AcceptsGitHub() || s.State.OpenOnGitHub() == nil || s.ChangesPolicy() {
		return nil
	}
	return slices.DeleteFunc(s.subjectsAt(phase.Review), func(subject ledger.Subject) bool {
		return subject == ledger.OfSpec || !s.lacks(subject) && !s.onlyOnGitHub(subject)
	})
}

// onlyOnGitHub reports whether an approval that the item needs rests on a review.
func (s *Snapshot) onlyOnGitHub(subject ledger.Subject) bool {
	c := s.Approval(subject)
	return c != nil && c.Method == ledger.GitHub && s.Needs(subject)
}

// viaGitHub says how a missing approval can come from a review, or is empty if it cannot.
func (s *Snapshot) viaGitHub() (hint, command string) {
	pull := s.State.OpenOnGitHub()
	switch {
	case !s.AcceptsGitHub():
		return "", ""
	case s.Untrusting:
		return "someone other than its author approves the pull request on GitHub", ""
	case pull != nil:
		return "a human approves " + pull.URL + ", and `specgate pr sync` takes that in", "specgate pr sync"
	}
	return "`specgate pr open` asks for a review on GitHub", "specgate pr open"
}

// Objected returns the finding for a request for changes to an item that is already complete, or nil.
func (s *Snapshot) Objected() *Finding {
	c := s.State.Objection()
	if c == nil {
		return nil
	}
	const command = `specgate reopen needs-review --reason "<what the review asks for>"`
	return &Finding{
		Rule:     ruleRejected,
		Phase:    phase.Complete,
		Position: specdocs.Position{Path: s.LogPath(), Line: 1, Column: 1},
		Message:  rejectedBy(c),
		Hint:     "run `" + command + "` and make that edit; if " + c.By + " approves after all, `specgate pr sync` takes that in",
		Command:  command,
	}
}
