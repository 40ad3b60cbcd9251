package workflow

import (
	"slices"
	"strings"

	"github.com/specgate/specgate/workflow/internal/gate"
	"github.com/specgate/specgate/workflow/internal/item"
	"github.com/specgate/specgate/workflow/internal/phase"
)

// maxText bounds, in bytes, a reason or a note. The ledger keeps them for ever.
const maxText = 16 << 10

// requireOpen refuses an item that has ended.
func requireOpen(it *item.Item) error {
	switch it.Phase() {
	case phase.Complete:
		return refuse(CodeUnmet, "until it is merged, `specgate reopen needs-review --reason \"<why>\"` opens it again", "%s is complete, and frozen", it.State.Item.ID)
	case phase.Abandoned:
		return refuse(CodeUnmet, "start another with `specgate new`", "%s was abandoned", it.State.Item.ID)
	}
	return nil
}

// requireBuilding refuses unless the item has reached implementation and its documents still pass
// their gates: a test taken from a broken document would show nothing.
func requireBuilding(it *item.Item, what string) error {
	if err := requireOpen(it); err != nil {
		return err
	}
	if !it.Phase().Building() {
		err := unmet(it.Findings(), "%s has to wait for implementation, and the item is in %s", what, it.Phase())
		err.Code, err.Hint = max(err.Code, CodeUnmet), "run `specgate next`"
		return err
	}
	var findings []gate.Finding
	for _, p := range it.Route.Through(phase.Implementation) {
		if p.Name != phase.Implementation {
			findings = append(findings, gate.JudgeOne(it.Snapshot, p)...)
		}
	}
	if findings = slices.DeleteFunc(findings, func(f gate.Finding) bool { return f.Rule == gate.RuleCustomGate }); len(findings) > 0 {
		return unmet(findings, "%s has to wait: an earlier gate no longer holds", what)
	}
	return nil
}

// required returns a user's text as it is stored, and refuses one that says nothing.
func required(w *item.Workspace, flag, text string) (string, error) {
	if !gate.Says(text) {
		return "", refuse(CodeUsage, "give it in words that a reviewer can use", "%s is missing", flag)
	}
	return optional(w, flag, text)
}

// optional returns a user's text as it is stored.
func optional(w *item.Workspace, flag, text string) (string, error) {
	if len(text) > maxText {
		return "", refuse(CodeUsage, "shorten it, or put it in a document", "%s is longer than %d bytes", flag, maxText)
	}
	return w.Redactor().String(strings.ToValidUTF8(strings.TrimSpace(text), "\uFFFD")), nil
}
