package workflow

import (
	"context"
	"fmt"
	"strings"

	"github.com/specgate/specgate/workflow/internal/item"
)

// DecisionRequest names a choice that the item makes.
type DecisionRequest struct {
	Item  string
	Title string
}

// NewDecision writes a decision record from the template, with the next number that is free on both
// the branch and its base, and adds its row to the index.
func (e *Engine) NewDecision(ctx context.Context, req DecisionRequest) (*Result, error) {
	return e.change(ctx, req.Item, item.Options{}, func(tx *item.Tx, result *Result) error {
		if err := requireOpen(tx.Item); err != nil {
			return err
		}
		title, err := required(tx.Workspace, "the decision's title", req.Title)
		if err != nil {
			return err
		}
		file, err := tx.NewDecision(title)
		if err != nil {
			return err
		}
		result.Message = "Wrote " + file + "; fill in its Context and its Decision"
		return tx.SaveAndReload()
	})
}

// RenumberDecisions moves each of the branch's decisions whose number the base has taken, and the
// references to it that the branch added. It commits nothing.
func (e *Engine) RenumberDecisions(ctx context.Context, req ItemRequest) (*Result, error) {
	return e.change(ctx, req.Item, item.Options{}, func(tx *item.Tx, result *Result) error {
		if err := requireOpen(tx.Item); err != nil {
			return err
		}
		moves, err := tx.Renumber()
		if err != nil {
			return err
		}
		if len(moves) == 0 {
			result.Message = "No decision of this branch has a number that " + tx.State.Base() + " uses"
			return nil
		}
		var told []string
		for _, move := range moves {
			text := fmt.Sprintf("Moved decision %03d to %s", move.From, move.Path)
			if len(move.References) > 0 {
				text += ", with the references at " + strings.Join(move.References, ", ")
			}
			told = append(told, text)
			if !move.Rebased {
				result.Warnings = append(result.Warnings, fmt.Sprintf(
					"earlier commits of this branch may still add decision %03d; merge %s, or squash them before a rebase", move.From, tx.State.Base()))
			}
		}
		result.Message = strings.Join(told, ". ")
		return tx.SaveAndReload()
	})
}
