package workflow

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/specgate/specgate/workflow/internal/gate"
	"github.com/specgate/specgate/workflow/internal/item"
	"github.com/specgate/specgate/workflow/internal/living"
	"github.com/specgate/specgate/workflow/internal/livingedit"
)

// CapabilityRequest says what an item changes in one capability.
type CapabilityRequest struct {
	Item string
	// Name is the doc's file name, without ".md".
	Name    string
	Changed string
}

// NewCapability makes a capability doc from the template, with the item's History row and a row in the index.
func (e *Engine) NewCapability(ctx context.Context, req CapabilityRequest) (*Result, error) {
	return e.noteCapability(ctx, req, "Wrote ", func(it *item.Item, name string, known []string) error {
		const longest = 100
		odd := func(r rune) bool {
			return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_.", r)
		}
		if i := slices.IndexFunc(known, func(k string) bool { return strings.EqualFold(k, name) }); i >= 0 {
			return refuse(CodeUsage, "edit it, and run `specgate capability update "+gate.Quote(known[i])+" --changed TEXT`", "%s exists, and is not overwritten", it.Living().CapabilityPath(known[i]))
		}
		file := it.Living().CapabilityPath(name)
		if name == "" || len(name) > longest || strings.ContainsFunc(name, odd) || strings.ContainsAny(name[:1], "-.") ||
			!living.IsCapability(it.Snapshot.Policy.Capabilities, file) || it.Workspace.Exists(file) {
			return refuse(CodeUsage, "use letters, digits and dashes, as in rate-limits", "%q cannot name a capability doc", req.Name)
		}
		return nil
	})
}

// UpdateCapability writes the item's row in a capability doc's History, in place of any earlier one.
// The gate also wants an edit to Current behaviour, which may come before or after.
func (e *Engine) UpdateCapability(ctx context.Context, req CapabilityRequest) (*Result, error) {
	return e.noteCapability(ctx, req, "Wrote the History row in ", func(it *item.Item, name string, known []string) error {
		if slices.Contains(known, name) {
			return nil
		}
		hint := "`specgate capability new NAME --changed TEXT` makes one"
		if len(known) > 0 {
			hint = "there are " + gate.List(known) + "; " + hint
		}
		return refuse(CodeUsage, hint, "%s has no capability doc %q", it.Snapshot.Policy.Capabilities, req.Name)
	})
}

func (e *Engine) noteCapability(ctx context.Context, req CapabilityRequest, did string, vet func(it *item.Item, name string, known []string) error) (*Result, error) {
	return e.changeOpen(ctx, req.Item, func(tx *item.Tx, result *Result) error {
		var known []string
		for _, d := range tx.Snapshot().CapabilityDocs() {
			if d.Name == "" {
				return refuse(CodeUsage, "make it a folder of plain files inside the repository", "%s", d.Problem)
			}
			known = append(known, d.Name)
		}
		name := tx.Item.Living().CapabilityName(req.Name)
		if err := vet(tx.Item, name, known); err != nil {
			return err
		}
		if err := required(tx.Workspace, "--changed", &req.Changed); err != nil {
			return err
		}
		if err := livingedit.NoteCapability(tx, name, req.Changed); err != nil {
			return err
		}
		result.Message = did + tx.Item.Living().CapabilityPath(name)
		if err := tx.SaveAndReload(); err != nil {
			return err
		}
		if slices.ContainsFunc(tx.Snapshot().CapabilityDocs(), func(d gate.CapabilityDoc) bool { return d.Name == name && !d.Edited() && !d.Delivered }) {
			result.Message += "; now say under Current behaviour what the product does"
		}
		return nil
	})
}

// CapabilityNoneRequest says why an item changes no capability, beyond those that it has updated.
type CapabilityNoneRequest struct {
	Item   string
	Reason string
}

// CapabilityNone records the reason why no further capability doc changes. It answers for the docs
// that the change asks for now, and for none that it comes to ask for later.
func (e *Engine) CapabilityNone(ctx context.Context, req CapabilityNoneRequest) (*Result, error) {
	return e.changeOpen(ctx, req.Item, func(tx *item.Tx, result *Result) error {
		if err := required(tx.Workspace, "--reason", &req.Reason); err != nil {
			return err
		}
		if err := livingedit.NoteNoCapability(tx, req.Reason); err != nil {
			return err
		}
		if result.Message = "Recorded that no capability changed"; len(tx.State().Capabilities) > 0 {
			result.Message = "Recorded that no other capability changed"
		}
		if excused := tx.State().NoCapability.Excused; len(excused) > 0 {
			tx.Warn("the change touches " + gate.List(excused) + ", so the reviewer is shown this reason")
		}
		return nil
	})
}
