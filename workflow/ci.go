package workflow

import (
	"context"
	"fmt"
	"slices"

	"github.com/specgate/specgate/workflow/internal/gate"
	"github.com/specgate/specgate/workflow/internal/item"
	"github.com/specgate/specgate/workflow/internal/ledger"
)

// checkProposal checks the checkout as a pull request into req.Base.
func (e *Engine) checkProposal(ctx context.Context, req CheckRequest) (*CheckResult, error) {
	return inWorkspace(e, func(w *item.Workspace) (*CheckResult, error) {
		p, err := w.Propose(req.Base)
		if err != nil {
			return nil, err
		}
		if req.Item != "" {
			dir, err := w.Locate(req.Item)
			if err != nil {
				return nil, err
			}
			if !slices.Contains(p.Dirs, dir) {
				p.Dirs = append(p.Dirs, dir)
			}
		}
		var items []*item.Item
		findings := publicFindings(p.Orphans())
		for _, dir := range p.Dirs {
			it, own, err := p.Admit(dir)
			if err != nil {
				return nil, err
			}
			if findings = append(findings, publicFindings(own)...); it != nil {
				items = append(items, it)
			}
		}
		judged, err := e.judgeProposal(ctx, p, items, req.Rerun)
		return checkResult(len(p.Dirs), append(findings, judged...)), err
	})
}

func (e *Engine) judgeProposal(ctx context.Context, p *item.Proposal, items []*item.Item, rerun bool) (findings []Finding, err error) {
	if len(items) == 0 {
		return e.judgeItemless(ctx, p, rerun)
	}
	for _, it := range items {
		if !it.Complete() {
			// A pull request with only the spec may hold that spec's approval.
			if len(p.Code) == 0 && !it.Phase().Ended() {
				ignored, err := e.askGitHub(ctx, it)
				if err != nil {
					return nil, err
				}
				findings = append(findings, ignored...)
			}
			findings = append(findings, publicFindings(p.Unfinished(it, slices.ContainsFunc(items, (*item.Item).Complete)))...)
			continue
		}
		judged, err := e.judgeCompleted(ctx, it)
		if err != nil {
			return nil, err
		}
		if findings = append(findings, judged...); !rerun {
			continue
		}
		if judged, err = e.rerunItem(ctx, p, it); err != nil {
			return nil, err
		}
		findings = append(findings, judged...)
	}
	return findings, nil
}

// judgeCompleted checks a complete item in its own pull request.
func (e *Engine) judgeCompleted(ctx context.Context, it *item.Item) ([]Finding, error) {
	if moved := it.Moved(); len(moved) > 0 {
		return publicFindings(moved), nil
	}
	ignored, err := e.askGitHub(ctx, it)
	if err != nil {
		return nil, err
	}
	findings := append(publicFindings(it.Rejudge()), ignored...)
	for _, c := range it.Consents() {
		if c := c.Data; c.Method == ledger.Terminal && (c.Act == ledger.Waive || it.Approval(c.Subject) != nil && *it.Approval(c.Subject) == c) {
			findings = append(findings, findingIn(it.LogPath(), item.RuleUnverified, LevelWarning,
				fmt.Sprintf("unverified: %s is said to have typed `%s %s` at a terminal", c.By, c.Act, c.Subject),
				"approvals.solo lets this count; --sign makes an approval that can be verified"))
		}
	}
	return findings, nil
}

func (e *Engine) judgeItemless(ctx context.Context, p *item.Proposal, rerun bool) ([]Finding, error) {
	if len(p.Code) == 0 {
		return nil, nil
	}
	f := findingIn(p.Code[0], item.RuleNoItem, LevelWarning, "no work item covers the change to "+gate.List(p.Code), "start one on this branch with `specgate new ID --title TITLE`")
	if p.Policy.CI.RequireItem {
		f.Level = LevelError
	}
	if !rerun {
		return []Finding{f}, nil
	}
	failed, err := e.rerun(ctx, p, checkJobs((&gate.Snapshot{Policy: p.Policy}).Checks()), nil)
	return append([]Finding{f}, failed...), err
}

func findingIn(path, rule string, level Level, message, hint string) Finding {
	return Finding{Rule: rule, Path: path, Line: 1, Column: 1, Message: message, Hint: hint, Level: level}
}
