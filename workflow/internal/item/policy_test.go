package item_test

import (
	"slices"
	"testing"

	"github.com/specgate/specgate/workflow/internal/config"
	"github.com/specgate/specgate/workflow/internal/ledger"
)

func TestABranchCannotLoosenItsPolicy(t *testing.T) {
	t.Parallel()
	c := start(t, "risk: {minimum: 3}\nchecks: [{run: make vet}]\n")
	c.Write(policyFile, "checks: [{run: make less}]\n")
	c.Write(".specgate/allowed_signers", "author ssh-ed25519 AAAA\n")
	c.Commit("Loosen the policy")
	s := c.load().Snapshot
	if s.Policy.Risk.Minimum != 3 || s.Policy.Checks[0].Run != "make vet" || s.Signers != nil || s.FirstPolicy {
		t.Errorf("the policy is %+v, and the signers %q", s.Policy, s.Signers)
	}

	c.record(ledger.Consent{Act: ledger.Approve, Subject: ledger.OfChange, Method: ledger.Terminal, Digests: s.Digests,
		After: s.State.Head()})
	if policy := c.load().Snapshot.Policy; policy.Risk.Minimum != 3 || policy.Checks[0].Run != "make less" {
		t.Errorf("an approval is to bring in the branch's checks and no more, and the policy is %+v", policy)
	}
}

func TestThePolicyIsThatOfTheBasesTip(t *testing.T) {
	t.Parallel()
	c := start(t, "risk: {minimum: 2}\n")
	c.Commit("Add the item")
	c.Git("switch", "--quiet", "main")
	c.Write(policyFile, "risk: {minimum: 4}\n")
	c.Commit("Tighten the policy")
	c.Git("switch", "--quiet", "specgate/mean")
	if s := c.load().Snapshot; s.Policy.Risk.Minimum != 4 || s.Change != nil {
		t.Errorf("the minimum is %d, and the change %v", s.Policy.Risk.Minimum, s.Change)
	}
}

func TestAFirstPolicyOnlyAdds(t *testing.T) {
	t.Parallel()
	c := start(t, "")
	c.Write(policyFile, `
checks: [{run: make vet}]
artifacts: ["*.go", "out/**"]
risk: {largeDiff: 9000}
approvals: {solo: true}
reviews: {blockAt: blocker, critics: [{command: ./rex}]}
`)
	s := c.load().Snapshot
	p := s.Policy
	if !s.FirstPolicy || len(p.Checks) != 1 || len(p.Reviews.Critics) != 1 {
		t.Errorf("the branch's checks and critics are not taken: %+v", p)
	}
	if p.Risk.LargeDiff != 800 || p.Approvals.Solo || p.Reviews.BlockAt != "major" || !slices.Equal(p.Artifacts, config.Globs{"out/**"}) {
		t.Errorf("the branch has loosened the defaults: %+v", p)
	}
}
