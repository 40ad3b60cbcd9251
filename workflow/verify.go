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
)

// VerifyRequest runs an item's tests.
type VerifyRequest struct {
	Item string
	// Prove also runs each row without the change, in a temporary worktree.
	Prove bool
	// Reports gives the author's account of each manual row, by the row's id.
	Reports map[string]string
}

// Verify runs every applicable row and every repository check, and ties the results to the code.
func (e *Engine) Verify(ctx context.Context, req VerifyRequest) (*Result, error) {
	return e.change(ctx, req.Item, item.Options{}, func(tx *item.Tx, result *Result) (err error) {
		if err := requireBuilding(tx.Item, "`verify`"); err != nil {
			return err
		}
		it := tx.Item
		event := ledger.Verified{Code: it.Digests.Code, MergeBase: it.Base.MergeBase}
		if event.Reports, err = manualReports(it, req.Reports); err != nil {
			return err
		}
		event.DeletedTests, event.SkippedTests = it.TestChanges()
		event.Concerns = it.TestConcerns()

		jobs := rowJobs(it, it.Rows())
		rows := len(jobs)
		jobs = append(jobs, checkJobs(it.Checks())...)
		var runs []execution
		var trials []*trial
		event.Changed, err = tx.Unlocked(ctx, func() (err error) {
			if runs, err = e.executeAll(ctx, it, jobs); err != nil {
				return err
			}
			trials, err = e.prove(ctx, it, jobs[:rows], runs, req.Prove)
			return err
		})
		if err != nil {
			return err
		}

		transcript := tx.Transcript("verify", "Verification", takenOn(event.Code))
		for i, x := range runs {
			if i < rows {
				event.Rows = append(event.Rows, trials[i].conclude(x.transcribe(transcript), transcript))
			} else {
				event.Checks = append(event.Checks, x.transcribe(transcript))
			}
		}
		event.Evidence = tx.Attach(transcript)
		tx.Record(event)
		reportVerification(tx.Item, event, result)
		return nil
	})
}

// manualReports returns the new reports, with the earlier ones that were made on the same code.
func manualReports(it *item.Item, given map[string]string) ([]ledger.Account, error) {
	var manual []string
	for _, row := range it.Rows() {
		if row.Command == "" {
			manual = append(manual, row.ID)
		}
	}
	texts := map[string]string{}
	if last := it.State.Verification; last != nil && last.Data.Code == it.Digests.Code {
		for _, report := range last.Data.Reports {
			texts[report.Row] = report.Text
		}
	}
	for _, id := range slices.Sorted(maps.Keys(given)) {
		i := slices.IndexFunc(manual, func(row string) bool { return strings.EqualFold(row, id) })
		if i < 0 {
			return nil, refuse(CodeUsage, "a row that has a command is run, and cannot be reported; the manual rows are: "+cmp.Or(gate.List(manual), "none"), "%q is not a manual row", id)
		}
		text, err := required(it.Workspace, "the text in --report "+id+"=TEXT", given[id])
		if err != nil {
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

func reportVerification(it *item.Item, event ledger.Verified, result *Result) {
	failed := 0
	for i, run := range event.Runs() {
		public := publicRun(it, run)
		if i < len(event.Rows) {
			if public.Proved = event.Rows[i].Without != ""; !public.Proved {
				public.Doubt = event.Rows[i].Doubt
			}
		}
		if result.Runs = append(result.Runs, public); !run.OK() {
			failed++
		}
	}
	switch {
	case failed > 0:
		result.Code, result.Message = CodeUnmet, fmt.Sprintf("Not verified: %d of %s did not pass", failed, md.Count(len(result.Runs), "command", "commands"))
	case len(event.Changed) > 0:
		result.Code, result.Message = CodeUnmet, "Not verified: the run changed "+gate.List(event.Changed)
	case len(result.Runs) == 0:
		result.Message = "There was nothing to run, and the log will say so"
	default:
		result.Message = "Verified: " + md.Count(len(result.Runs), "command passes", "commands pass")
	}
}
