package workflow

import (
	"context"
	"slices"

	"github.com/specgate/specgate/workflow/internal/config"
	"github.com/specgate/specgate/workflow/internal/gate"
	"github.com/specgate/specgate/workflow/internal/item"
	"github.com/specgate/specgate/workflow/internal/ledger"
	"github.com/specgate/specgate/workflow/internal/phase"
)

func checkJobs(checks []config.Check) []job {
	var jobs []job
	for _, check := range checks {
		jobs = append(jobs, job{check.Name, check.Run, check.Timeout})
	}
	return jobs
}

// rerunItem runs again all that a complete item's ledger says has passed, and records nothing.
func (e *Engine) rerunItem(ctx context.Context, p *item.Proposal, it *item.Item) ([]Finding, error) {
	checks := it.Checks()
	for _, g := range it.Policy.Gates {
		if at := phase.Name(g.Phase); at != phase.Verification && it.Route.Takes(at) {
			checks = append(checks, g.Check)
		}
	}
	findings, err := e.rerun(ctx, p, append(rowJobs(it, it.Rows()), checkJobs(checks)...), it)
	if err != nil || len(findings) > 0 {
		return findings, err
	}
	return e.reprove(ctx, it)
}

// rerun runs jobs in the checkout. it is nil for a change that has no item.
func (e *Engine) rerun(ctx context.Context, p *item.Proposal, jobs []job, it *item.Item) ([]Finding, error) {
	site := site{workspace: p.Workspace, policy: p.Policy, item: "none", untrusted: true}
	var rows []gate.Row
	if it != nil {
		site, rows = siteOf(it), it.Rows()
	}
	var findings []Finding
	ran := map[string]bool{}
	for _, j := range jobs {
		if ran[j.command] {
			continue
		}
		ran[j.command] = true
		x, err := e.executeAt(ctx, site, p.Repo.Root(), j)
		if err != nil {
			return nil, err
		}
		if x.OK() {
			continue
		}
		f := findingIn(config.Path, item.RuleRerunFailed, LevelError, "run again, "+j.name+" "+gate.Failure(x.Run),
			"its output is above; if it passes for the author, it may need a file that is not committed, or a tool that this machine lacks")
		if i := slices.IndexFunc(rows, func(r gate.Row) bool { return r.ID == j.name }); i >= 0 {
			f.Path, f.Line = rows[i].Path, rows[i].Line
		}
		findings = append(findings, f)
	}
	after, err := p.Repo.Scan()
	if err != nil {
		return nil, err
	}
	for _, file := range slices.DeleteFunc(after.Differences(p.Tree), item.Scope{Policy: site.policy}.Artifact) {
		findings = append(findings, publicFindings([]gate.Finding{gate.ChangedByRun(file, "specgate check --base "+gate.Quote(p.Base.Ref)+" --rerun")})...)
	}
	return findings, nil
}

// reprove tries the rows that the ledger calls proved on the base again.
func (e *Engine) reprove(ctx context.Context, it *item.Item) ([]Finding, error) {
	v, _ := it.Verification()
	if v == nil {
		return nil, nil // Moved or Rejudge has reported that
	}
	var due []*trial
	for _, j := range rowJobs(it, it.Rows()) {
		if slices.ContainsFunc(v.Rows, func(r ledger.RowRun) bool { return r.Name == j.name && r.Without != "" }) {
			due = append(due, &trial{job: j})
		}
	}
	if err := e.runOnBase(ctx, it, due, false); err != nil {
		return nil, err
	}
	level := LevelWarning
	if it.State.Item.Kind == phase.Bugfix && !it.Waived(ledger.OfProof) && !slices.ContainsFunc(due, func(t *trial) bool { return !t.base.OK() }) {
		level = LevelError
	}
	var findings []Finding
	for _, t := range due {
		if t.base.OK() {
			findings = append(findings, findingIn(it.LogPath(), item.RuleProofNotRepeated, level,
				"the log says that "+t.job.name+" fails without the change, and here it passes on "+it.Base.Ref,
				"if the base has had the same fix since, say so in the pull request; otherwise reopen the item and run `specgate verify --prove`"))
		}
	}
	return findings, nil
}
