package workflow

import (
	"context"
	"slices"

	"github.com/specgate/specgate/workflow/internal/item"
)

// CheckRequest says what to check.
type CheckRequest struct {
	Item string
}

// CheckResult is what a check found. Its Code is CodeOK unless a finding is an error.
type CheckResult struct {
	Code Code `json:"code"`
	// Checked counts the folders that were looked at.
	Checked  int       `json:"checked"`
	Findings []Finding `json:"findings"`
}

// Check judges an item's gates, and its log and evidence against its ledger. Work that is simply not
// done yet is a note, and does not fail it.
func (e *Engine) Check(_ context.Context, req CheckRequest) (*CheckResult, error) {
	return view(e, req.Item, item.Options{}, func(it *item.Item) (*CheckResult, error) {
		return checkResult(1, checkItem(it)), nil
	})
}

// checkItem returns the findings of a managed item. What is undone in a gate that was passed is wrong.
func checkItem(it *item.Item) []Finding {
	findings := it.Findings()
	for i, f := range findings {
		findings[i].Pending = f.Pending && f.Phase == it.Phase()
	}
	return publicFindings(append(it.Integrity(), findings...))
}

func checkResult(checked int, findings []Finding) *CheckResult {
	result := &CheckResult{Checked: checked, Findings: append([]Finding{}, findings...)}
	if slices.ContainsFunc(findings, func(f Finding) bool { return f.Level == LevelError }) {
		result.Code = CodeUnmet
	}
	return result
}
