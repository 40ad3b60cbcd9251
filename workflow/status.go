package workflow

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/specgate/specgate/workflow/internal/gate"
	"github.com/specgate/specgate/workflow/internal/item"
	"github.com/specgate/specgate/workflow/internal/phase"
)

// ItemRequest names a work item by its id or its folder. In every request, an empty Item means the
// current branch's.
type ItemRequest struct {
	Item string
}

// Status is where an item stands, and what comes next.
type Status struct {
	Item  string `json:"item"`
	Title string `json:"title"`
	Kind  string `json:"kind"`
	Dir   string `json:"dir"`
	Log   string `json:"log"`
	Phase string `json:"phase"`
	// Phases are those that the item takes, in order.
	Phases []string `json:"phases"`
	// Tier is the effective tier, and TierReasons say what raised it above the selected one.
	Tier        int      `json:"tier"`
	TierReasons []string `json:"tierReasons,omitempty"`
	// Findings are what is unmet in the current gate and in those before it, earliest first.
	Findings []Finding `json:"findings"`
	Next     Step      `json:"next"`
}

// Step is the next thing to do.
type Step struct {
	// Guidance says how to go about the phase, and Action what to do now.
	Guidance string `json:"guidance,omitempty"`
	Action   string `json:"action"`
	// Command is the command that Action ends in, with <words> for the caller to fill in. It is empty
	// once the item has ended and is committed.
	Command string `json:"command,omitempty"`
	// Human is set when only a human can go on.
	Human bool `json:"human"`
}

// Status judges an item and says what comes next. It runs nothing from the repository.
func (e *Engine) Status(_ context.Context, req ItemRequest) (*Status, error) {
	return view(e, req.Item, item.Options{}, func(it *item.Item) (*Status, error) {
		status := statusOf(it)
		return &status, nil
	})
}

func statusOf(it *item.Item, own ...gate.Finding) Status {
	findings := slices.Concat(own, it.TornFindings(), it.Findings(), it.Objections())
	// Hashing all the evidence is left until it is the last thing in the way.
	if len(findings) == 0 && it.Phase().Building() {
		findings = it.RecordFindings()
	}
	status := Status{
		Item:        it.State.Item.ID,
		Title:       it.State.Item.Title,
		Kind:        string(it.State.Item.Kind),
		Dir:         it.Dir,
		Log:         it.LogPath(),
		Phase:       string(it.Phase()),
		Phases:      it.Route.Plan.Names(func(p phase.Phase) bool { return it.Route.Takes(p.Name) }),
		Tier:        it.State.Assessment.Tier,
		TierReasons: it.State.Assessment.Floors,
		Findings:    publicFindings(findings),
		Next:        nextStep(it, findings),
	}
	if it.Measured {
		status.Tier, status.TierReasons = it.Tier().Level, it.Tier().Floors
	}
	return status
}

func nextStep(it *item.Item, findings []gate.Finding) Step {
	const advance = "specgate advance"
	if command := it.Repo.Interrupted(); command != "" && !it.Phase().Ended() {
		return Step{Action: "finish the git " + command + " that is in progress, or abort it, then run `specgate next`", Command: "specgate next"}
	}
	switch {
	case len(findings) > 0:
	case it.Phase().Ended() && it.Unsettled():
		return Step{Action: "the item's files are not committed; run `" + advance + "`, or where that cannot commit, commit " + it.Dir + " yourself", Command: advance}
	case it.Phase() == phase.Complete:
		if drift := it.Drift(); drift != nil {
			return Step{Action: drift.Message + ", so `specgate check --base` would fail; " + drift.Hint}
		}
		return Step{Action: deliveryStep(it) + ". The log is " + it.LogPath()}
	case it.Phase() == phase.Abandoned:
		return Step{Action: "nothing is left to do: the item was abandoned"}
	default:
		return Step{Action: "the gate holds; run `" + advance + "`", Command: advance}
	}
	first := gate.First(findings)
	step := Step{Action: first.Hint, Command: first.Command, Human: first.Human}
	if !first.Human && !first.Phase.Ended() {
		step.Guidance = guidance(it, first.Phase)
	}
	switch {
	case step.Command != "":
	case first.Phase.Building() && !first.Pending:
		step.Command = "specgate next"
	case first.Phase.Building():
		step.Command = advance
	default:
		step.Action, step.Command = "make the edits, then run `"+advance+"`", advance
	}
	return step
}

func guidance(it *item.Item, name phase.Name) string {
	i := it.Route.Plan.Index(name)
	if i < 0 {
		return ""
	}
	p := it.Route.Plan[i]
	text, _ := item.Template(it.FS, "prompts/"+string(name)+".md") // `template check` reports one that cannot be read
	if text == "" && p.Document != "" {
		text = "Fill in {{document}}."
	}
	document := path.Join(it.Dir, p.Document)
	if doc := it.Document(p); doc != nil {
		document = doc.Path
	}
	lines := []string{strings.TrimSpace(strings.ReplaceAll(item.Fill(text, it.State.Item), "{{document}}", document))}
	if name == phase.Requirements && !it.Route.Takes(phase.TestPlanning) {
		lines = append(lines, "There is no testing plan, so put ``- _Test:_ `<command>` `` under each criterion. One with no test takes the item to tier 3.")
	}
	if name == phase.Requirements {
		lines = append(lines, capabilityGuidance(it)...)
	}
	return strings.Join(lines, "\n")
}
