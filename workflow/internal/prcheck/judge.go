package prcheck

import (
	"context"
	"slices"

	"github.com/specgate/specgate/workflow/internal/gate"
	"github.com/specgate/specgate/workflow/internal/item"
	"github.com/specgate/specgate/workflow/internal/ledger"
	"github.com/specgate/specgate/workflow/internal/phase"
	"github.com/specgate/specgate/workflow/internal/proof"
	"github.com/specgate/specgate/workflow/internal/pull"
	"github.com/specgate/specgate/workflow/internal/testrun"
)

// Check is one judging of a pull request.
type Check struct {
	Request *Request
	// Rerun, if it is not nil, runs the tests again.
	Rerun    *testrun.Tester
	Progress func(format string, args ...any)
}

// Judge returns all that is wrong with the pull request, and what its reviewer should be warned of.
func (c Check) Judge(ctx context.Context) ([]gate.Finding, error) {
	findings := c.Request.orphanedLogs()
	var items []*item.Item
	covered := false
	for _, dir := range c.Request.Dirs {
		it, own, err := c.Request.admit(dir)
		if err != nil {
			return nil, err
		}
		if findings = append(findings, own...); it != nil {
			items, covered = append(items, it), covered || it.Snapshot.Complete()
		}
	}
	for _, it := range items {
		judged, err := c.judgeItem(ctx, it, covered)
		if err != nil {
			return nil, err
		}
		findings = append(findings, judged...)
	}
	code := c.Request.Code
	if len(items) > 0 || len(code) == 0 {
		return findings, nil
	}
	f := gate.At(ruleNoItem, code[0], "no work item covers the change to "+gate.List(code), gate.Edit("start one on this branch with `specgate new ID --title TITLE`"))
	f.Warning = !c.Request.Policy.CI.RequireItem
	failed, err := c.rerunChecks(ctx)
	return slices.Concat(findings, []gate.Finding{f}, failed), err
}

// judgeItem judges one item. covered means that a complete one is in the pull request.
func (c Check) judgeItem(ctx context.Context, it *item.Item, covered bool) (findings []gate.Finding, err error) {
	if !it.Snapshot.Complete() {
		// A pull request with only the spec may hold that spec's approval.
		if len(c.Request.Code) == 0 && !it.Snapshot.Phase().Ended() {
			findings, err = c.askGitHub(ctx, it)
		}
		return append(findings, unfinished(it.Snapshot, c.Request.Code, covered)...), err
	}
	if findings = Moved(it.Snapshot, it.Base.Ref); len(findings) == 0 {
		ignored, err := c.askGitHub(ctx, it)
		if err != nil {
			return nil, err
		}
		it.AsCompleted()
		findings = slices.Concat(rejudge(it.Snapshot), ignored, unverified(it.Snapshot))
	}
	failed, err := c.rerunItem(ctx, it)
	return append(findings, failed...), err
}

// askGitHub has an item take its reviews from GitHub itself, if it lacks an approval that could come
// from there. It returns a warning for each review that does not count.
func (c Check) askGitHub(ctx context.Context, it *item.Item) (findings []gate.Finding, err error) {
	if !it.Snapshot.AcceptsGitHub() || len(it.Snapshot.MissingApprovals(it.Snapshot.Phase())) == 0 {
		return nil, nil
	}
	number := pull.Number(it.Repo, it.Snapshot.State)
	if number == 0 {
		return nil, nil
	}
	client, err := pull.Connect(ctx, it.Repo, c.Progress)
	if err != nil {
		return nil, err
	}
	verdicts, err := pull.Ask(ctx, client, it, number)
	it.TakeReviews(verdicts.Event(client.Repository), verdicts.Consents)
	for _, message := range verdicts.Ignored {
		findings = append(findings, warning(gate.At(ruleIgnored, it.Snapshot.LogPath(), message, gate.Edit("ask an approver to review %s", verdicts.Pull.URL))))
	}
	return findings, err
}

func warning(f gate.Finding) gate.Finding {
	f.Warning = true
	return f
}

// rerunChecks runs the base's checks on a change that has no item.
func (c Check) rerunChecks(ctx context.Context) ([]gate.Finding, error) {
	if c.Rerun == nil {
		return nil, nil
	}
	return c.rerun(ctx, c.Rerun, testrun.Checks((&gate.Snapshot{Policy: c.Request.Policy}).Checks()))
}

// rerunItem runs again all that a complete item's ledger says has passed, and then what it says is proved.
func (c Check) rerunItem(ctx context.Context, it *item.Item) ([]gate.Finding, error) {
	s := it.Snapshot
	if c.Rerun == nil {
		return nil, nil
	}
	t, checks := testrun.For(it, c.Rerun.Output, c.Progress), s.Checks()
	for _, g := range s.Policy.Gates {
		if at := phase.Name(g.Phase); at != phase.Verification && s.Route.Takes(at) {
			checks = append(checks, g.Check)
		}
	}
	findings, err := c.rerun(ctx, t, append(t.Rows(s.Rows()), testrun.Checks(checks)...))
	v, _ := s.Verification() // with none, another finding has said so
	if err != nil || len(findings) > 0 || v == nil {
		return findings, err
	}
	refuted, left, err := proof.Repeat(ctx, it, t, v)
	for _, row := range refuted {
		f := gate.At(ruleProofNotRepeated, s.LogPath(), "the log says that "+row+" fails without the change, and here it passes on "+it.Base.Ref,
			gate.Edit("if the base has had the same fix since, say so in the pull request; otherwise reopen the item and run `specgate verify --prove`"))
		f.Warning = left || s.State.Item.Kind != phase.Bugfix || s.Waived(ledger.OfProof)
		findings = append(findings, f)
	}
	return findings, err
}

func (c Check) rerun(ctx context.Context, t *testrun.Tester, jobs []testrun.Job) (findings []gate.Finding, err error) {
	ran, err := t.RunAll(ctx, jobs)
	if err != nil {
		return nil, err
	}
	for _, x := range slices.DeleteFunc(ran, func(x testrun.Execution) bool { return x.Run.OK() || x.Shared }) {
		f := gate.At(ruleRerunFailed, x.Job.Path, "run again, "+x.Job.Name+" "+gate.Failure(x.Run),
			gate.Edit("its output is above; if it passes for the author, it may need a file that is not committed, or a tool that this machine lacks"))
		f.Line = x.Job.Line
		findings = append(findings, f)
	}
	after, err := t.Workspace.Repo.Scan()
	if err != nil {
		return nil, err
	}
	for _, file := range slices.DeleteFunc(after.Differences(c.Request.Tree), item.Scope{Policy: t.Policy}.Artifact) {
		findings = append(findings, gate.ChangedByRun(file, gate.OpRerun.Of(c.Request.Base.Ref)))
	}
	return findings, nil
}
