package item

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"

	"github.com/specgate/specgate/specdocs"
	"github.com/specgate/specgate/workflow/internal/gate"
	"github.com/specgate/specgate/workflow/internal/ledger"
	"github.com/specgate/specgate/workflow/internal/phase"
	"github.com/specgate/specgate/workflow/internal/refusal"
)

// The names of the findings of check --base.
const (
	ruleRewritten        = "ledger-rewritten"
	ruleOrphan           = "log-without-ledger"
	ruleFrozen           = "item-frozen"
	ruleIncomplete       = "item-incomplete"
	ruleChanged          = "changed-after-completion"
	RuleNoItem           = "no-item"
	RuleUnverified       = "approval-unverified"
	RuleRerunFailed      = "rerun-failed"
	RuleProofNotRepeated = "proof-not-repeated"
)

// ProposalRules describes the findings of check --base.
var ProposalRules = []gate.Rule{
	{Name: ruleRewritten, Doc: "Each ledger on the base is intact in the pull request: events are only added."},
	{Name: ruleOrphan, Doc: "A new or changed log that has the engine's regions has its ledger beside it."},
	{Name: ruleFrozen, Doc: "An item that had ended on the base keeps its documents and its outcome."},
	{Name: ruleIncomplete, Doc: "A pull request that changes code has completed its item. One with only the spec need not."},
	{Name: ruleChanged, Doc: "The change and the spec are those with which the item was completed."},
	{Name: RuleNoItem, Doc: "A change has a work item. This is a warning unless `ci.requireItem` is set."},
	{Name: RuleUnverified, Doc: "A warning: a terminal approval is taken on trust, because `approvals.solo` is set."},
	{Name: RuleRerunFailed, Doc: "With `--rerun`, each row, check and custom gate passes again."},
	{Name: RuleProofNotRepeated, Doc: "With `--rerun`, a test that proved a criterion does not pass on the base. This is a warning, unless it leaves a bug fix with no proof."},
}

const reopenHint = "run `specgate reopen needs-review --reason \"<why>\"`, then "

func findingAt(rule, file, message, hint string) gate.Finding {
	return gate.Finding{Rule: rule, Position: specdocs.Position{Path: file, Line: 1, Column: 1}, Message: message, Hint: hint}
}

// Admit checks an item's own files against the base's, and loads it under the base's policy. It
// returns no item when there is nothing more to judge: it is gone, broken, or had already ended.
func (p *Proposal) Admit(dir string) (*Item, []gate.Finding, error) {
	name := path.Join(dir, ledger.FileName)
	inherited, from := p.inherited(dir)
	// A ledger that is broken on the base can only be mended by rewriting it.
	before, broken := ledger.Parse(name, inherited)
	if f := p.rewritten(name, inherited); broken == nil && f != nil {
		return nil, []gate.Finding{*f}, nil
	}
	frozen := broken == nil && before.State.Phase.Ended()
	it, err := p.Load(dir, Options{Base: p.Base.Ref, Thaw: true, Untrusting: true, DocumentsOnly: frozen})
	if errors.Is(err, ledger.ErrBroken) {
		fault := refusal.From(err)
		f := findingAt(ruleRewritten, name, fault.Message, "put back the last good copy; `git log -- "+gate.Quote(name)+"` lists them")
		f.Line = fault.Line
		return nil, []gate.Finding{f}, nil
	}
	if err != nil {
		return nil, nil, err
	}
	if frozen {
		return nil, append(it.Integrity(), p.thawed(it, before.State, from)...), nil
	}
	return it, it.Integrity(), nil
}

func (p *Proposal) rewritten(name string, inherited []byte) *gate.Finding {
	now, err := fs.ReadFile(p.FS, name)
	tip, _ := fs.ReadFile(p.Repo.FS(p.Base.Tip), name) // the base need not have it
	var message string
	switch {
	case err != nil:
		message = "the ledger is on " + p.Base.Ref + ", and is removed here"
	case !ledger.Extends(now, inherited):
		message = "events that " + p.Base.Ref + " has are changed or missing here"
	case !ledger.Extends(now, tip) && !ledger.Extends(tip, now):
		message = "the ledger has gone another way on " + p.Base.Ref
	default:
		return nil
	}
	hint := fmt.Sprintf("restore it with `git checkout %s -- %s`, then run `specgate next`", gate.Quote(p.Base.Ref), gate.Quote(path.Dir(name)))
	return new(findingAt(ruleRewritten, name, message, hint))
}

// Orphans reports each log that poses as the engine's with no ledger behind it. Nothing else would look at it.
func (p *Proposal) Orphans() []gate.Finding {
	var findings []gate.Finding
	for _, name := range p.orphans {
		if data, err := fs.ReadFile(p.FS, name); err == nil && bytes.Contains(data, []byte("specgate:begin")) {
			findings = append(findings, findingAt(ruleOrphan, name, "this log has the engine's regions, and no ledger bears them out",
				"commit the "+ledger.FileName+" that belongs beside it, or remove the log"))
		}
	}
	return findings
}

// thawed reports an item that had ended on the base and is not as it was there.
func (p *Proposal) thawed(it *Item, before *ledger.State, from string) []gate.Finding {
	what := "it is reopened here"
	if len(it.State.Stays) == len(before.Stays) {
		spec, err := specdocs.Read(p.start, from)
		done := before.Completion
		if done == nil || done.Digests.Spec == it.Digests.Spec || err == nil && SpecDigest(spec) == it.Digests.Spec {
			return nil
		}
		what = "its documents are edited here"
	}
	return []gate.Finding{findingAt(ruleFrozen, it.LogPath(), fmt.Sprintf("%s is %s on %s, and %s", it.State.Item.ID, before.Phase, p.Base.Ref, what),
		"undo that, and start another item with `specgate new`")}
}

// Complete reports whether the item was finished through its last gate.
func (it *Item) Complete() bool { return it.Phase() == phase.Complete && it.State.Completion != nil }

// Unfinished judges an item that is not complete. covered means that a complete one is beside it.
func (p *Proposal) Unfinished(it *Item, covered bool) []gate.Finding {
	id, at := it.State.Item.ID, it.Phase()
	message, hint := fmt.Sprintf("%s is still in %s, and the branch changes %s", id, at, gate.List(p.Code)), "run `specgate next`, and do what it says"
	switch {
	case at == phase.Abandoned && (covered || len(p.Code) == 0):
		return nil
	case at == phase.Abandoned:
		message, hint = fmt.Sprintf("%s was abandoned, and the branch still changes %s", id, gate.List(p.Code)), "take the change out, or start an item for it with `specgate new`"
	case at == phase.Complete:
		message, hint = id+" is marked complete, and its ledger does not say on what", reopenHint+"`specgate next`"
	case len(p.Code) > 0:
	case at == phase.Selection, it.State.Item.Kind == phase.Chore:
		message = fmt.Sprintf("%s is in %s, with neither a spec nor a change", id, at)
	default:
		// Only the spec is proposed. The gates that it has passed must hold, and the rest is to do.
		findings := it.Findings()
		for i, f := range findings {
			findings[i].Pending = f.Pending && f.Phase == at
		}
		return findings
	}
	return []gate.Finding{findingAt(ruleIncomplete, it.LogPath(), message, hint)}
}

// Moved reports a change or a spec that is not the one with which a complete item was completed.
func (it *Item) Moved() []gate.Finding {
	then := it.State.Completion.Digests
	what, hint := "the code", reopenHint+"`specgate next`"
	same, artifacts := then.Change == it.Digests.Change && then.Spec == it.Digests.Spec, it.UnlabelledArtifacts()
	switch {
	case same && len(artifacts) == 0:
		return nil
	case same: // no digest covers an artifact, so the log at least has to name it
		what = "what is committed under artifacts (" + gate.List(artifacts) + ")"
	case then.Change == it.Digests.Change:
		what = "the spec"
	case len(it.Uncommitted) > 0:
		hint = "what is not committed counts too (" + gate.List(it.Uncommitted) + "); if that belongs to the change, " + hint
	case !slices.Contains([]string{it.State.Base(), "origin/" + it.State.Base()}, it.Base.Ref):
		hint = fmt.Sprintf("the item was measured from %s, and not from %s: merge that first, or %s", it.State.Base(), it.Base.Ref, hint)
	}
	return []gate.Finding{findingAt(ruleChanged, it.LogPath(), fmt.Sprintf("%s has changed since %s was completed", what, it.State.Item.ID), hint)}
}

// Rejudge puts a complete item through every gate again, since a ledger's last line can be forged.
func (it *Item) Rejudge() []gate.Finding {
	it.AsCompleted()
	findings := gate.Judge(it.Snapshot, phase.Review)
	for i, f := range findings {
		findings[i].Pending, findings[i].Hint = false, reopenHint+f.Hint
		if f.Rule == gate.RuleApprovalMissing && it.AskedGitHub {
			findings[i].Hint = "an approver who is not its author approves the pull request on GitHub; nothing more needs committing"
		}
	}
	return findings
}
