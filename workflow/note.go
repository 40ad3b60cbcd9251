package workflow

import (
	"context"

	"github.com/specgate/specgate/workflow/internal/item"
	"github.com/specgate/specgate/workflow/internal/ledger"
)

// NoteRequest adds a progress entry.
type NoteRequest struct {
	Item     string
	Title    string
	Did      string
	Next     string
	Blockers string
}

// Note adds a progress entry to the log, labelled as the author's word.
func (e *Engine) Note(ctx context.Context, req NoteRequest) (*Result, error) {
	return e.change(ctx, req.Item, item.Options{}, func(tx *item.Tx, result *Result) (err error) {
		if err := requireOpen(tx.Item); err != nil {
			return err
		}
		var note ledger.Noted
		if note.Title, err = required(tx.Workspace, "the note's title", req.Title); err != nil {
			return err
		}
		if note.Did, err = optional(tx.Workspace, "--did", req.Did); err != nil {
			return err
		}
		if note.Next, err = optional(tx.Workspace, "--next", req.Next); err != nil {
			return err
		}
		if note.Blockers, err = optional(tx.Workspace, "--blockers", req.Blockers); err != nil {
			return err
		}
		tx.Record(note)
		result.Message = "Noted"
		return nil
	})
}

// DocsRequest accounts for the user-facing documentation.
type DocsRequest struct {
	Item string
	// Changed says what changed, or why nothing had to.
	Changed string
}

// Docs records the author's account of the documentation, in place of any earlier one.
func (e *Engine) Docs(ctx context.Context, req DocsRequest) (*Result, error) {
	return e.change(ctx, req.Item, item.Options{}, func(tx *item.Tx, result *Result) error {
		if err := requireOpen(tx.Item); err != nil {
			return err
		}
		changed, err := required(tx.Workspace, "--changed", req.Changed)
		if err != nil {
			return err
		}
		tx.Record(ledger.DocsNoted{Changed: changed})
		result.Message = "Recorded the documentation"
		return nil
	})
}
