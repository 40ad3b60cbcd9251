package workflow

import (
	"context"
	"fmt"
	"slices"

	"github.com/specgate/specgate/workflow/internal/config"
	"github.com/specgate/specgate/workflow/internal/gate"
	"github.com/specgate/specgate/workflow/internal/item"
	"github.com/specgate/specgate/workflow/internal/ledger"
	"github.com/specgate/specgate/workflow/internal/phase"
)

// Advance leaves the current phase if its gate and every earlier one hold, goes on through each
// further gate that holds, and commits the item's files. Its Code is CodeOK if the item moved. On
// an item that has ended, it only renders and commits what a crash may have left.
func (e *Engine) Advance(ctx context.Context, req ItemRequest) (*Result, error) {
	return e.advanceTo(ctx, req.Item, phase.Complete)
}

// advanceTo is Advance, and goes no further than into last.
func (e *Engine) advanceTo(ctx context.Context, name string, last phase.Name) (*Result, error) {
	return e.change(ctx, name, item.Options{}, func(tx *item.Tx, result *Result) error {
		id, from := tx.State.Item.ID, tx.Phase()
		if from.Ended() {
			result.Message = fmt.Sprintf("%s is already %s", id, from)
			return tx.SaveAndCommit(ctx, fmt.Sprintf("%s is %s", id, from))
		}
		findings, err := e.passGates(ctx, tx, last, result)
		if err != nil {
			return err
		}
		if tx.Phase() == from {
			result.Code, result.Message = codeOf(findings), "Not advanced: a gate is unmet"
			return nil
		}
		result.Message = fmt.Sprintf("Advanced from %s to %s", from, tx.Phase())
		if len(tx.State.Awaited()) > 0 {
			result.Message += ", subject to approval"
		}
		return tx.SaveAndCommit(ctx, fmt.Sprintf("advance %s to %s", id, tx.Phase()))
	})
}

// passGates moves the item as far as it can go, and returns what stopped it.
func (e *Engine) passGates(ctx context.Context, tx *item.Tx, last phase.Name, result *Result) ([]gate.Finding, error) {
	ran := map[string]bool{}
	for !tx.Phase().Ended() && tx.Route.Before(tx.Phase(), last) {
		if err := scaffoldNow(tx); err != nil {
			return nil, err
		}
		findings := tx.Findings()
		if due, ok := dueGate(tx.Item, findings, ran); ok {
			ran[due.Name] = true
			if err := e.runGate(ctx, tx, due, result); err != nil {
				return nil, err
			}
			continue
		}
		if len(findings) == 0 {
			findings = tx.RecordFindings()
			result.own = findings
		}
		if len(findings) > 0 {
			return findings, nil
		}
		tx.Record(passage(tx.Item))
	}
	return nil, nil
}

func scaffoldNow(tx *item.Tx) error {
	wrote, err := tx.Scaffold()
	if err != nil || !wrote {
		return err
	}
	return tx.Save()
}

// dueGate returns one of the repository's own gates to run, once nothing else is in the way of it
// but a human.
func dueGate(it *item.Item, findings []gate.Finding, ran map[string]bool) (config.Gate, bool) {
	if len(findings) == 0 {
		return config.Gate{}, false
	}
	at := findings[0].Phase
	if slices.ContainsFunc(findings, func(f gate.Finding) bool {
		return f.Phase == at && !f.Human && f.Rule != gate.RuleCustomGate && f.Rule != gate.RuleRunChangedFiles
	}) {
		return config.Gate{}, false
	}
	for _, g := range it.DueGates(at) {
		if !ran[g.Name] {
			return g, true
		}
	}
	return config.Gate{}, false
}

func (e *Engine) runGate(ctx context.Context, tx *item.Tx, g config.Gate, result *Result) error {
	digests := tx.Digests
	var runs []execution
	changed, err := tx.Unlocked(ctx, func() (err error) {
		runs, err = e.executeAll(ctx, tx.Item, []job{{g.Name, g.Run, g.Timeout}})
		return err
	})
	if err != nil {
		return err
	}
	transcript := tx.Transcript("gate", "The gate "+g.Name, takenOn(digests.Code))
	run := runs[0].transcribe(transcript)
	tx.Record(ledger.GateRan{Run: run, Digests: digests, Changed: changed, Evidence: tx.Attach(transcript)})
	result.Runs = append(result.Runs, publicRun(tx.Item, run))
	return tx.Save() // the gates that follow check that the evidence is on disk
}

// passage is the event for leaving the current phase, whose gate holds.
func passage(it *item.Item) ledger.Advanced {
	from := it.Phase()
	to, _ := it.Route.Advance(from)
	event := ledger.Advanced{From: from, To: to, Passage: it.Passage(it.Route.Plan[it.Route.Plan.Index(from)])}
	for _, skip := range it.State.Selection().Skips {
		if it.Route.Before(from, skip.Phase) && it.Route.Before(skip.Phase, to) {
			event.Over = append(event.Over, skip)
		}
	}
	switch to {
	case phase.Implementation:
		event.Outline = it.Outline()
	case phase.Complete:
		event.Completion = &ledger.Completion{Commit: it.Head.Commit, Digests: it.Digests, Approval: it.ApprovalNote(), SubjectTo: it.SubjectTo()}
	}
	return event
}
