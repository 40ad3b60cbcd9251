package gate

import (
	"fmt"
	"slices"

	"github.com/specgate/specgate/workflow/internal/ledger"
	"github.com/specgate/specgate/workflow/internal/phase"
)

// RuleApprovalMissing names the finding for an approval that the tier needs.
const RuleApprovalMissing = "approval-missing"

const ruleRejected = "rejected"

func approvalRules() []Rule {
	return []Rule{
		{Name: ruleRejected, Doc: "What a human rejected has changed since. It then needs their approval, at any tier.", EveryGate: true, Check: checkRejections},
		{Name: RuleApprovalMissing, Doc: "The approvals that the tier needs were given for the current spec and change.", EveryGate: true, Check: checkApprovals},
	}
}

// specGate is the last gate before implementation. A chore has none, and has its spec decided with the change.
func (s *Snapshot) specGate() phase.Name {
	if before := s.Route.Through(phase.Implementation); len(before) > 1 {
		return before[len(before)-2].Name
	}
	return phase.Review
}

// subjectsAt lists what humans decide at a gate.
func (s *Snapshot) subjectsAt(name phase.Name) (subjects []ledger.Subject) {
	if name == s.specGate() {
		subjects = append(subjects, ledger.OfSpec)
	}
	if name == phase.Review {
		subjects = append(subjects, ledger.OfChange, ledger.OfSecurity)
	}
	return subjects
}

// MissingApprovals lists the subjects that a human has still to approve, up to a gate.
func (s *Snapshot) MissingApprovals(last phase.Name) (missing []ledger.Subject) {
	for _, p := range s.Route.Through(last) {
		missing = append(missing, slices.DeleteFunc(s.subjectsAt(p.Name), func(subject ledger.Subject) bool { return !s.lacks(subject) })...)
	}
	return missing
}

func (s *Snapshot) lacks(subject ledger.Subject) bool {
	return s.Needs(subject) && s.Approval(subject) == nil
}

// Needs reports whether a human has to approve a subject.
func (s *Snapshot) Needs(subject ledger.Subject) bool {
	from := map[ledger.Subject]int{ledger.OfSpec: specApprovalTier, ledger.OfChange: approvalTier, ledger.OfSecurity: s.Policy.Risk.SignOffTier}
	return s.Tier().Level >= from[subject] || s.everRejected(subject)
}

func (s *Snapshot) everRejected(subject ledger.Subject) bool {
	return slices.ContainsFunc(s.Consents(), func(c ledger.Stamped[ledger.Consent]) bool {
		return c.Data.Act == ledger.Reject && c.Data.Subject == subject
	})
}

// rejection returns the rejection of a subject that has not been worked on since, or nil.
func (s *Snapshot) rejection(subject ledger.Subject) *ledger.Consent {
	if c := s.lastVerdict(subject); c != nil && c.Act == ledger.Reject && s.current(c.Digests, subject.SpecOnly()) {
		return c
	}
	return nil
}

// checkRejections reports at the gate that the item is in, so that the author hears of it at once.
func checkRejections(p *Pass) {
	at := p.LastGate()
	if at == phase.Complete { // CI judges the last gate again
		at = phase.Review
	}
	for _, subject := range []ledger.Subject{ledger.OfSpec, ledger.OfChange, ledger.OfSecurity} {
		here := p.Phase.Name == at || slices.Contains(p.subjectsAt(p.Phase.Name), subject) && !p.Route.Before(p.Phase.Name, at)
		if c := p.rejection(subject); c != nil && here {
			remedy := Edit("make the edit that this asks for, then run `specgate next`").Needs(SpecWork)
			p.Report(Finding{Message: rejectedBy(c), Remedy: remedy})
		}
	}
}

func rejectedBy(c *ledger.Consent) string {
	return fmt.Sprintf("%s rejected the %s: %s", c.By, Noun(c.Subject), c.Reason)
}

// Noun names a subject in a sentence.
func Noun(subject ledger.Subject) string {
	if subject == ledger.OfSecurity {
		return "security sign-off"
	}
	return string(subject)
}

func checkApprovals(p *Pass) {
	for _, subject := range p.subjectsAt(p.Phase.Name) {
		if !p.lacks(subject) || p.rejection(subject) != nil || slices.Contains(p.SubjectTo(), subject) {
			continue
		}
		remedy := OpApprove.Of(string(subject)).Around("a human runs ", " in their own terminal")
		if !slices.Contains(p.Policy.Approvals.Accept, string(ledger.Terminal)) || p.Untrusting {
			remedy.Flags = "--sign"
		}
		switch {
		case p.AcceptsReviews() && len(p.Policy.Approvals.Accept) == 1:
			remedy = p.viaReview()
		case p.AcceptsReviews():
			remedy.After += ", or " + p.viaReview().Hint()
		}
		remedy.After += "; an agent stops here and asks"
		if subject == ledger.OfChange && p.raisedByMissesAlone() {
			remedy.Before = "add tests that catch the missed faults, commit, and run `specgate finish` again; failing that, " + remedy.Before
		}
		p.Report(Finding{Message: p.whyApproval(subject), Remedy: remedy, Human: true, Pending: true})
	}
}

func (s *Snapshot) whyApproval(subject ledger.Subject) string {
	message := fmt.Sprintf("tier %d needs a human's approval of the %s", s.Tier().Level, subject)
	if subject == ledger.OfSecurity {
		message = fmt.Sprintf("tier %d needs a named security sign-off", s.Tier().Level)
	}
	for _, c := range slices.Backward(s.State.Consents) {
		if c.Data.Subject != subject || c.Data.Act == ledger.Waive {
			continue
		}
		if err := s.Vet(c.Data); err != nil {
			return fmt.Sprintf("%s; the one by %s does not count: %v", message, c.Data.By, err)
		}
		if c.Data.Act == ledger.Reject {
			return fmt.Sprintf("the %s needs a human's approval, since %s rejected an earlier version: %s", Noun(subject), c.Data.By, c.Data.Reason)
		}
		if c.Seq <= s.lastLoss() {
			return fmt.Sprintf("%s; the one by %s was given before a lost verdict was noticed", message, c.Data.By)
		}
		return fmt.Sprintf("%s; %s since the one by %s", message, s.moved(c.Data.Digests), c.Data.By)
	}
	return message
}
