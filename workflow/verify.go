package workflow

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/specgate/specgate/workflow/internal/gate"
	"github.com/specgate/specgate/workflow/internal/item"
	"github.com/specgate/specgate/workflow/internal/ledger"
	"github.com/specgate/specgate/workflow/internal/md"
	"github.com/specgate/specgate/workflow/internal/proof"
)

// VerifyRequest runs an item's tests.
type VerifyRequest struct {
	Item string
	// Prove also runs each row without the change, and compares each check with the base, in temporary worktrees.
	Prove bool
	// Mutate also plants faults in the changed lines, one at a time in a temporary worktree, to see whether the tests fail.
	Mutate bool
	// Reports gives the author's account of each manual row, by the row's id.
	Reports map[string]string
}

// Verify runs every applicable row and every repository check, and ties the results to the code. If they
// fall short, it commits the item's files, so that they do not keep git from switching branches.
func (e *Engine) Verify(ctx context.Context, req VerifyRequest) (*Result, error) {
	return e.change(ctx, req.Item, item.Options{}, func(tx *item.Tx, result *Result) error {
		if err := requireBuilding(tx.Snapshot(), "`verify`"); err != nil {
			return err
		}
		if err := e.verify(ctx, tx, req, result); err != nil || result.Code == CodeOK {
			return err
		}
		return tx.SaveInterim(ctx)
	})
}

func (e *Engine) verify(ctx context.Context, tx *item.Tx, req VerifyRequest, result *Result) error {
	reports, err := manualReports(tx.Item, req.Reports)
	if err != nil {
		return err
	}
	event, err := proof.Verify(ctx, tx, e.tester(tx.Item), reports, proof.Depth{Prove: req.Prove, Mutate: req.Mutate})
	for _, c := range event.Compared {
		for _, list := range gate.Listed(c) {
			tx.Warn(list.Label + ": " + gate.List(list.Tests))
		}
	}
	if ids := tx.Snapshot().BrokenBefore(event.Lapsed); len(ids) > 0 {
		tx.Warn("Earlier requirements that did not hold on the base either: " + gate.List(ids))
	}
	reportVerification(tx.Snapshot(), event, result)
	return err
}

// manualReports returns the new reports, with the earlier ones that were made on the same code.
func manualReports(it *item.Item, given map[string]string) ([]ledger.Account, error) {
	var manual []string
	for _, row := range it.Snapshot.Rows() {
		if row.Command == "" {
			manual = append(manual, row.ID)
		}
	}
	texts := map[string]string{}
	if last := it.Snapshot.State.Verification; last != nil && last.Data.Code == it.Snapshot.Digests.Code {
		for _, report := range last.Data.Reports {
			texts[report.Row] = report.Text
		}
	}
	for _, id := range slices.Sorted(maps.Keys(given)) {
		i := slices.IndexFunc(manual, func(row string) bool { return strings.EqualFold(row, id) })
		if i < 0 {
			return nil, refuse(CodeUsage, "a row that has a command is run, and cannot be reported; the manual rows are: "+cmp.Or(gate.List(manual), "none"), "%q is not a manual row", id)
		}
		text := given[id]
		if err := required(it.Workspace, "the text in --report "+id+"=TEXT", &text); err != nil {
			return nil, err
		}
		texts[manual[i]] = text
	}
	var reports []ledger.Account
	for _, id := range manual {
		if texts[id] != "" {
			reports = append(reports, ledger.Account{Row: id, Text: texts[id]})
		}
	}
	return reports, nil
}

func reportVerification(s *gate.Snapshot, event ledger.Verified, result *Result) {
	total := len(event.Runs())
	for _, row := range event.Rows {
		result.addRuns(s.Dir, row.Run)
		if run := &result.Runs[len(result.Runs)-1]; row.Proved() {
			run.Proved, run.Proof = true, string(row.Ground())
		} else {
			run.Doubt = row.Doubt
		}
	}
	result.addRuns(s.Dir, event.Checks...)
	short := len(slices.DeleteFunc(event.Runs(), ledger.Run.OK))
	excused := len(slices.DeleteFunc(slices.Clone(event.Checks), func(r ledger.Run) bool { return r.OK() || s.Fails(r) }))
	var broken []string
	for _, l := range s.Breaks(event.Lapsed) {
		broken = append(broken, l.ID)
	}
	switch failed := short - excused; {
	case failed > 0:
		result.Code, result.Message = CodeUnmet, fmt.Sprintf("Not verified: %d of %s did not pass", failed, md.Count(total, "command", "commands"))
	case len(broken) > 0:
		result.Code, result.Message = CodeUnmet, "Not verified: the change breaks "+gate.List(broken)
	case len(event.Changed) > 0:
		result.Code, result.Message = CodeUnmet, "Not verified: the run changed "+gate.List(event.Changed)
	case total == 0:
		result.Message = "There was nothing to run, and the log will say so"
	case excused > 0:
		result.Message = fmt.Sprintf("Verified: %s, and %s", md.Count(total-excused, "command passes", "commands pass"),
			md.Count(excused, "check fails on the base too or is waived", "checks fail on the base too or are waived"))
	default:
		result.Message = "Verified: " + md.Count(total, "command passes", "commands pass")
	}
	if event.Held > 0 {
		result.Message += ". " + md.Count(event.Held, "earlier requirement holds", "earlier requirements hold")
	}
	if len(event.Inapplicable) > 0 {
		result.Message += ". Did not apply: " + gate.List(event.Inapplicable)
	}
	if event.Mutation != nil {
		result.Message += ". " + strings.TrimSuffix(md.Join(" ", gate.Catches(event.Mutation), gate.Uncounted(event.Mutation)), ".")
		for _, m := range event.Mutation.Mutants {
			result.Mutants = append(result.Mutants, Mutant{m.Path, m.Line, m.Before, m.After, string(m.Outcome), m.Kind})
		}
	}
}
