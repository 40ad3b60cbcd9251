package workflow

import (
	"context"
	"time"

	"github.com/specgate/specgate/workflow/internal/gate"
	"github.com/specgate/specgate/workflow/internal/github"
	"github.com/specgate/specgate/workflow/internal/item"
	"github.com/specgate/specgate/workflow/internal/pull"
)

// reviewIgnored describes the warning for a review on GitHub that is no approval or rejection here.
var reviewIgnored = gate.Rule{Name: "review-ignored", Doc: "A review on GitHub is by someone who may approve, was not dismissed, and names a commit that can be read."}

func (e *Engine) connect(ctx context.Context, it *item.Item) (*github.Client, error) {
	client, err := pull.Connect(ctx, it.Repo)
	if err != nil {
		return nil, err
	}
	client.Wait = func(ctx context.Context, d time.Duration, why string) error {
		e.progress("%s; trying again in %s", why, d)
		return github.Sleep(ctx, d)
	}
	return client, nil
}

// askGitHub has an item that is being checked take its reviews from GitHub itself, if it lacks an
// approval that could come from there. It returns a warning for each review that does not count.
func (e *Engine) askGitHub(ctx context.Context, it *item.Item) ([]Finding, error) {
	if !it.AcceptsGitHub() || len(it.MissingApprovals(it.Phase())) == 0 {
		return nil, nil
	}
	number := pull.Number(it.Repo, it.State)
	if number == 0 {
		return nil, nil
	}
	client, err := e.connect(ctx, it)
	if err != nil {
		return nil, err
	}
	verdicts, err := pull.Ask(ctx, client, it, number)
	if err != nil {
		return nil, err
	}
	it.Witness(verdicts.Event(client.Repository), verdicts.Consents)
	var findings []Finding
	for _, message := range verdicts.Ignored {
		findings = append(findings, findingIn(it.LogPath(), reviewIgnored.Name, LevelWarning, message, "ask an approver to review "+verdicts.Pull.URL))
	}
	return findings, nil
}
