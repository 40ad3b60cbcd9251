// Package advice says what is in an item's way, and what to do next.
package advice

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/specgate/specgate/workflow/internal/config"
	"github.com/specgate/specgate/workflow/internal/doctemplate"
	"github.com/specgate/specgate/workflow/internal/gate"
	"github.com/specgate/specgate/workflow/internal/item"
	"github.com/specgate/specgate/workflow/internal/md"
	"github.com/specgate/specgate/workflow/internal/phase"
	"github.com/specgate/specgate/workflow/internal/prcheck"
	"github.com/specgate/specgate/workflow/internal/pull"
)

// Step is workflow.Step, which describes its fields.
type Step struct {
	Guidance, Action, Command string
	Human                     bool
}

// Unmet returns what is in the item's way, after an operation's own findings.
func Unmet(it *item.Item, own ...gate.Finding) []gate.Finding {
	findings := slices.Concat(own, it.TornFindings(), it.Snapshot.Findings(), pull.Objections(it))
	// Hashing all the evidence is left until it is the last thing in the way.
	if len(findings) == 0 && it.Snapshot.Phase().Building() {
		findings = it.RecordFindings()
	}
	for i, f := range findings {
		findings[i].Phase = cmp.Or(f.Phase, it.Snapshot.Phase())
	}
	return findings
}

// Faults returns what `check` says of an item.
func Faults(it *item.Item) []gate.Finding {
	return slices.Concat(it.Integrity(), it.Snapshot.Faults(), collisions(it))
}

// collisions reports a collision in the phases whose gate does not, a complete item's included.
func collisions(it *item.Item) []gate.Finding {
	if it.Options.DocumentsOnly || it.Snapshot.Phase() == phase.Review || it.Snapshot.Phase() == phase.Abandoned {
		return nil
	}
	if !it.Measured && len(it.Snapshot.State.Decisions) == 0 {
		return nil // a complete item is not measured without need
	}
	thawed, err := it.Thawed()
	if err != nil || thawed.Merged() {
		return nil // an item that has ended may outlive its base
	}
	return thawed.Snapshot.Decisions().Findings(thawed.Snapshot)
}

// Next returns the step that clears the first of the findings, or with none, that takes the item on.
func Next(it *item.Item, findings []gate.Finding) Step {
	step := next(it, findings)
	if missed := it.Snapshot.MissedFaults(); len(missed) > 0 && !it.Snapshot.Phase().Ended() {
		step.Guidance = md.Join("\n", step.Guidance, "Tests worth adding, though they block nothing. No test failed when:")
		const most = 10
		for _, m := range missed[:min(len(missed), most)] {
			step.Guidance += "\n  at " + m.Place() + ", " + m.Edit()
		}
		if more := len(missed) - most; more > 0 {
			step.Guidance += "\n  and at " + md.Count(more, "more place", "more places") + ", which the log lists"
		}
	}
	return step
}

func next(it *item.Item, findings []gate.Finding) Step {
	s := it.Snapshot
	const advance = string(gate.OpAdvance)
	switch command := it.Repo.Interrupted(); {
	case command != "" && it.Workspace.HasOwnConflicts():
		return Step{Action: "run `specgate resolve`, which settles the conflicts in the engine's files", Command: "specgate resolve"}
	case command != "":
		return Step{Action: "finish the git " + command + " that is in progress, or abort it, then run `specgate next`", Command: "specgate next"}
	case len(findings) > 0:
	case s.Phase().Ended() && it.Unsettled():
		return Step{Action: "the item's files are not committed; run `" + advance + "`, or where that cannot commit, commit " + it.Folder() + " yourself", Command: advance}
	case s.Phase() == phase.Complete:
		return afterCompletion(it)
	case s.Phase() == phase.Abandoned:
		return Step{Action: "nothing is left to do: the item was abandoned"}
	case s.SealedSlice() != nil && !it.Unsettled():
		return Step{Action: "the slice is ready: push the branch and open its pull request. Once that is merged, carry on from the base, on any branch, with `specgate next --item " + gate.Quote(s.ID()) + "`"}
	case s.Phase().Building():
		return Step{Action: s.Finish().Hint() + approvalToCome(s), Command: s.Finish().Command()}
	case s.State.Selection().Small:
		return build(s, "", "")
	default:
		return Step{Action: "this phase is done; run `" + advance + "`", Command: advance}
	}
	return clearing(it, s.ByFinish(gate.First(findings)))
}

// approvalToCome says why an approval that is missing does not stop the item from completing.
func approvalToCome(s *gate.Snapshot) string {
	if !s.LeavesApproval() {
		return ""
	}
	return "; the item still needs a human's approval, which they can give on its pull request after that"
}

// build is the rest of a small item's way, from its document on.
func build(s *gate.Snapshot, before, guidance string) Step {
	if !s.HasChange() {
		before += "write the tests and the code, "
	}
	return Step{Guidance: guidance, Action: before + s.Finish().Hint(), Command: s.Finish().Command()}
}

func clearing(it *item.Item, first gate.Finding) Step {
	const advance = string(gate.OpAdvance)
	step := Step{Action: first.Remedy.Hint(), Command: first.Remedy.Command(), Human: first.Human}
	if !first.Human && !first.Phase.Ended() {
		step.Guidance = Guidance(it, first.Phase)
		if s := it.Snapshot; first.Phase == phase.Selection || first.Phase == phase.Requirements || !s.State.Item.Kind.Specified() && !s.HasChange() {
			step.Guidance = md.Join("\n", step.Guidance, Quotes(s.State))
		}
	}
	switch {
	case step.Command != "":
	case first.Phase.Building() && !first.Pending:
		step.Command = "specgate next"
	case first.Phase.Building():
		step.Command = it.Snapshot.Finish().Command()
	case it.Snapshot.State.Selection().Small:
		return build(it.Snapshot, "make the edits, ", step.Guidance)
	default:
		step.Action, step.Command = "make the edits, then run `"+advance+"`", advance
	}
	return step
}

// afterCompletion is the step for a complete item: nothing if its base has it, `finish` if its branch has gone on, or else its delivery.
func afterCompletion(it *item.Item) Step {
	log, backport := ". The log is "+it.Snapshot.LogPath(), false
	// It is only advice, so where nothing can be measured the ledger has to do.
	if it.Snapshot.State.Item.Start == "" && it.Head.Branch != "" {
		if proposed, err := it.Proposed(); err == nil && proposed.Measured {
			if proposed.Merged() {
				return Step{Action: "nothing is left to do here: it is merged into " + proposed.Base.Ref + log}
			}
			if moved := drift(proposed); len(moved) > 0 {
				return Step{Action: moved[0].Message + ", so `specgate check --base` would fail; " + moved[0].Remedy.Hint(), Command: moved[0].Remedy.Command()}
			}
			backport = proposed.Options.Base != it.Options.Base
		}
	}
	return Step{Action: deliveryStep(it, backport) + log}
}

// drift is what `check --base` will say of a complete item whose branch has gone on since. It is silent off that branch.
func drift(it *item.Item) []gate.Finding {
	if it.Snapshot.State.Item.Branch != it.Head.Branch {
		if dir, _ := it.Workspace.Locate(""); dir != it.Dir {
			return nil
		}
	}
	return Stale(it)
}

// Stale says why a complete item that is measured, and not merged, has to be finished again.
func Stale(it *item.Item) []gate.Finding {
	if !it.Snapshot.Complete() || it.Merged() {
		return nil
	}
	if moved := prcheck.Moved(it.Snapshot, it.Base.Ref); len(moved) > 0 {
		return moved
	}
	findings := append(prcheck.Dropped(it, it.Dropped()), it.Rejudged()...)
	// What was left to the pull request is for CI to ask about, and what is not committed is in the digest.
	findings = slices.DeleteFunc(findings, func(f gate.Finding) bool {
		return f.Remedy.Op == gate.OpCommit || f.Rule == gate.RuleApprovalMissing && len(it.Snapshot.State.Completion.SubjectTo) > 0
	})
	for i := range findings {
		findings[i].Remedy = gate.OpFinish.Of("")
	}
	return findings
}

// deliveryStep says how a complete item gets to its reviewer. A backport's ledger also has the original's pull requests.
func deliveryStep(it *item.Item, backport bool) string {
	const done = "nothing is left to do here"
	pulls, open := it.Snapshot.State.PullRequests, it.Snapshot.State.OpenOnForge()
	switch {
	case len(pulls) == 0, backport && pulls[len(pulls)-1].Branch != it.Head.Branch:
		return done + "; push the branch and open its pull request, which `specgate pr open` does"
	case open == nil && pulls[len(pulls)-1].Ended():
		last := pulls[len(pulls)-1]
		return done + ": " + last.URL + " is " + last.State + ". If the base lacks anything, `specgate pr open` opens another pull request"
	case open == nil:
		return done + "; push the branch if its pull request lacks anything"
	}
	step := done + " but `specgate pr open`, which pushes what " + open.URL + " lacks"
	if pull.Delivered(it) {
		step = done + ": " + open.URL + " has the complete item, and a further push could dismiss a review"
	}
	if len(it.Snapshot.State.Awaited()) > 0 {
		step += "; `specgate check --base` passes once a human approves it"
	}
	return step
}

// Guidance says how to go about a phase.
func Guidance(it *item.Item, name phase.Name) string {
	s := it.Snapshot
	i := s.Route.Plan.Index(name)
	if i < 0 {
		return ""
	}
	p := s.Route.Plan[i]
	text, _ := doctemplate.Read(it.Workspace.FS, "prompts/"+string(name)+".md") // `template check` reports one that cannot be read
	if text == "" && p.Document != "" {
		text = "Fill in {{document}}."
	}
	document := path.Join(it.Dir, p.Document)
	if doc := s.Document(p); doc != nil {
		document = doc.Path
	}
	lines := []string{strings.TrimSpace(strings.ReplaceAll(doctemplate.Fill(text, s.State.Item), "{{document}}", document))}
	if name == phase.Requirements && !s.Route.Takes(phase.TestPlanning) {
		lines = append(lines, "There is no testing plan, so put ``- _Test:_ `<command>` `` under each criterion. One with no test takes the item to tier 3.")
	}
	if name == phase.TestPlanning || name == phase.Requirements && !s.Route.Takes(phase.TestPlanning) {
		if i := slices.IndexFunc(s.Policy.Checks, func(c config.Check) bool { return strings.Contains(c.Name, "test") }); i >= 0 {
			lines = append(lines, "The whole suite runs as "+md.Code(s.Policy.Checks[i].Run)+". Keep what that sets up, and name the one test.")
		}
	}
	if name == phase.Requirements {
		if paths, total := it.Living().RelevantCapabilities(s.Spec); len(paths) > 0 {
			lines = append(lines, "First read what the product does today: "+strings.Join(paths, ", ")+".")
		} else if total > 0 {
			lines = append(lines, "What the product does today is written down in "+s.Policy.Capabilities+"/.")
		}
	}
	return strings.Join(lines, "\n")
}
