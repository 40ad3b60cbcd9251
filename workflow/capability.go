package workflow

import (
	"context"

	"github.com/specgate/specgate/workflow/internal/item"
	"github.com/specgate/specgate/workflow/internal/ledger"
)

// CapabilityNoneRequest says why an item changes no capability.
type CapabilityNoneRequest struct {
	Item   string
	Reason string
}

// CapabilityNone records the reason why no capability doc changes.
func (e *Engine) CapabilityNone(ctx context.Context, req CapabilityNoneRequest) (*Result, error) {
	return e.change(ctx, req.Item, item.Options{}, func(tx *item.Tx, result *Result) error {
		if err := requireOpen(tx.Item); err != nil {
			return err
		}
		reason, err := required(tx.Workspace, "--reason", req.Reason)
		if err != nil {
			return err
		}
		tx.Record(ledger.CapabilityNoted{Text: reason})
		result.Message = "Recorded that no capability changed"
		return nil
	})
}
