package gate

import (
	"errors"
	"fmt"
	"slices"

	"github.com/specgate/specgate/workflow/internal/ledger"
	"github.com/specgate/specgate/workflow/internal/sshsig"
)

// SignersPath is where a repository lists the keys that may sign approvals.
const SignersPath = ".specgate/allowed_signers"

// Vet says why the policy does not accept a consent, or returns nil.
func (s *Snapshot) Vet(c ledger.Consent) error {
	policy := s.Policy.Approvals
	if !slices.Contains(policy.Accept, string(c.Method)) {
		return fmt.Errorf("approvals.accept does not list %s approvals", c.Method)
	}
	allowed, key := policy.Approvers, "approvers"
	if c.Subject == ledger.OfSecurity && len(policy.Security) > 0 {
		allowed, key = policy.Security, "security"
	}
	// Whoever may give the security sign-off may also refuse the change.
	mayRefuse := c.Act == ledger.Reject && containsFold(policy.Security, c.By)
	if len(allowed) > 0 && !containsFold(allowed, c.By) && !mayRefuse {
		return fmt.Errorf("%s is not listed in approvals.%s", c.By, key)
	}
	switch c.Method {
	case ledger.Signed:
		return sshsig.Verify(s.Signers, c.By, c.Signature, c.Message(s.State.Item.ID))
	case ledger.GitHub:
		return s.vetReview(c)
	case ledger.Terminal:
		if s.Untrusting && !policy.Solo && c.Act != ledger.Reject {
			return errors.New("CI cannot verify a terminal approval, and approvals.solo is not set")
		}
	}
	return nil
}

// Consents returns the consents that the policy accepts, current or not, oldest first.
func (s *Snapshot) Consents() []ledger.Stamped[ledger.Consent] {
	if !s.vetted {
		s.vetted = true
		s.consents = slices.DeleteFunc(slices.Clone(s.State.Consents), func(c ledger.Stamped[ledger.Consent]) bool {
			return c.Seq == 0 || s.Vet(c.Data) != nil
		})
		slices.SortStableFunc(s.consents, func(a, b ledger.Stamped[ledger.Consent]) int { return a.Seq - b.Seq })
	}
	return s.consents
}

// consent returns the latest approval or waiver of a subject that still holds, or nil.
func (s *Snapshot) consent(act ledger.Act, subject ledger.Subject) *ledger.Consent {
	for _, c := range slices.Backward(s.Consents()) {
		switch {
		case c.Data.Subject != subject:
		case c.Data.Act == ledger.Reject:
			return nil
		case c.Data.Act == act && s.current(c.Data.Digests, subject.SpecOnly()):
			return &c.Data
		}
	}
	return nil
}

// Approval returns the approval of a subject that holds for the current spec and change, or nil.
func (s *Snapshot) Approval(subject ledger.Subject) *ledger.Consent {
	return s.consent(ledger.Approve, subject)
}

// Waived reports whether a waiver of a subject holds for the current spec and change.
func (s *Snapshot) Waived(subject ledger.Subject) bool {
	return s.consent(ledger.Waive, subject) != nil
}

// lastVerdict returns the latest approval or rejection of a subject, current or not, or nil.
func (s *Snapshot) lastVerdict(subject ledger.Subject) *ledger.Consent {
	for _, c := range slices.Backward(s.Consents()) {
		if c.Data.Subject == subject && c.Data.Act != ledger.Waive {
			return &c.Data
		}
	}
	return nil
}
