package workflow

import (
	"context"
	"fmt"
	"strings"

	"github.com/specgate/specgate/workflow/internal/item"
	"github.com/specgate/specgate/workflow/internal/ledger"
	"github.com/specgate/specgate/workflow/internal/phase"
)

// ReopenRequest sends an item back to a phase.
type ReopenRequest struct {
	Item   string
	Phase  string
	Reason string
}

// Reopen goes back to a phase, from complete too until the item is merged. Results that are still
// current stay good, except those whose evidence was edited or removed.
func (e *Engine) Reopen(ctx context.Context, req ReopenRequest) (*Result, error) {
	return e.change(ctx, req.Item, item.Options{Thaw: true}, func(tx *item.Tx, result *Result) error {
		from, to := tx.Phase(), phase.Name(req.Phase)
		if from == phase.Abandoned {
			return requireOpen(tx.Item)
		}
		if !tx.Route.CanReopen(from, to) {
			choices := tx.Route.Plan.Names(func(p phase.Phase) bool { return tx.Route.CanReopen(from, p.Name) })
			return refuse(CodeUsage, "it can go back to "+strings.Join(choices, ", "), "%s cannot be reopened at %q", tx.State.Item.ID, to)
		}
		reason, err := required(tx.Workspace, "--reason", req.Reason)
		if err != nil {
			return err
		}
		if tx.Merged() {
			return refuse(CodeUnmet, "start another item with `specgate new`", "%s is merged into %s, and frozen for good", tx.State.Item.ID, tx.State.Base())
		}
		event := ledger.Reopened{To: to, Reason: reason}
		for _, damage := range tx.DamagedEvidence() {
			event.Lost = append(event.Lost, damage.Path)
		}
		tx.Record(event)
		tx.Redraft()
		result.Message = fmt.Sprintf("Reopened %s", to)
		return nil
	})
}

// AbandonRequest ends an item unfinished.
type AbandonRequest struct {
	Item   string
	Reason string
}

// Abandon ends an item. Its files and its branch stay.
func (e *Engine) Abandon(ctx context.Context, req AbandonRequest) (*Result, error) {
	return e.change(ctx, req.Item, item.Options{DocumentsOnly: true}, func(tx *item.Tx, result *Result) error {
		if !tx.Route.CanAbandon(tx.Phase()) {
			return requireOpen(tx.Item)
		}
		reason, err := required(tx.Workspace, "--reason", req.Reason)
		if err != nil {
			return err
		}
		tx.Record(ledger.Abandoned{Reason: reason})
		result.Message = "Abandoned " + tx.State.Item.ID + "; `specgate advance` commits that"
		return nil
	})
}
