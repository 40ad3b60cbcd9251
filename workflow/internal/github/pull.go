package github

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	gh "github.com/google/go-github/v93/github"
)

const (
	labelPrefix = "specgate:"
	maxLabel    = 50
	maxTitle    = 256
)

// Pull is a pull request.
type Pull struct {
	Number int
	URL    string
	Body   string
	// State is "open", "draft", "merged" or "closed".
	State  string
	Author string
	// Head is the commit at the tip of the proposed branch.
	Head   string
	Labels []string
}

// NewPull is what a new pull request needs.
type NewPull struct {
	Title, Body string
	// Branch lives in Owner's repository, which is a fork if it is not the client's.
	Owner, Branch string
	Base          string
	Draft         bool
}

func pull(p *gh.PullRequest) Pull {
	out := Pull{
		Number: p.GetNumber(), URL: p.GetHTMLURL(), Body: p.GetBody(), State: p.GetState(),
		Author: p.GetUser().GetLogin(), Head: p.GetHead().GetSHA(),
	}
	if p.GetMerged() || !p.GetMergedAt().IsZero() {
		out.State = "merged"
	} else if out.State == "open" && p.GetDraft() {
		out.State = "draft"
	}
	for _, label := range p.GetLabels() {
		out.Labels = append(out.Labels, label.GetName())
	}
	return out
}

// Pull reads a pull request.
func (c *Client) Pull(ctx context.Context, number int) (Pull, error) {
	var p *gh.PullRequest
	err := c.retry(ctx, fmt.Sprintf("read pull request %d", number), func() (err error) {
		p, _, err = c.api.PullRequests.Get(ctx, c.Repository.Owner, c.Repository.Name, number)
		return err
	})
	if err != nil {
		return Pull{}, err
	}
	return pull(p), nil
}

// Open returns the branch's open pull request, and creates it if there is none. Looking first is
// also what makes a second try safe after an answer was lost.
func (c *Client) Open(ctx context.Context, p NewPull) (opened Pull, created bool, err error) {
	owner, name, head := c.Repository.Owner, c.Repository.Name, p.Owner+":"+p.Branch
	err = c.retry(ctx, "open the pull request", func() error {
		open, _, err := c.api.PullRequests.List(ctx, owner, name, &gh.PullRequestListOptions{State: "open", Head: head})
		if err != nil {
			return err
		}
		// GitHub ignores a filter that it cannot resolve.
		if i := slices.IndexFunc(open, func(o *gh.PullRequest) bool { return proposes(o, p) }); i >= 0 {
			opened = pull(open[i])
			return nil
		}
		created = true
		made, _, err := c.api.PullRequests.Create(ctx, owner, name, gh.CreatePullRequest{
			Title: new(clip(p.Title, maxTitle)), Body: &p.Body, Head: head, Base: p.Base, Draft: &p.Draft,
		})
		if err == nil {
			opened = pull(made)
		}
		return err
	})
	return opened, created && err == nil, err
}

func proposes(open *gh.PullRequest, p NewPull) bool {
	owner, _, labelled := strings.Cut(open.GetHead().GetLabel(), ":")
	return open.GetHead().GetRef() == p.Branch && (!labelled || strings.EqualFold(owner, p.Owner))
}

// SetBody replaces a pull request's description.
func (c *Client) SetBody(ctx context.Context, number int, body string) error {
	return c.retry(ctx, "update the pull request's description", func() error {
		_, _, err := c.api.PullRequests.Edit(ctx, c.Repository.Owner, c.Repository.Name, number, &gh.PullRequest{Body: &body})
		return err
	})
}

// SetPhase gives the pull request the phase's label in place of any other phase's, and returns it.
// GitHub creates a label on its first use.
func (c *Client) SetPhase(ctx context.Context, p Pull, phase string) (string, error) {
	owner, name, want := c.Repository.Owner, c.Repository.Name, clip(labelPrefix+phase, maxLabel)
	if !slices.Contains(p.Labels, want) {
		err := c.retry(ctx, "label the pull request", func() error {
			_, _, err := c.api.Issues.AddLabelsToIssue(ctx, owner, name, p.Number, []string{want})
			return err
		})
		if err != nil {
			return "", err
		}
	}
	for _, label := range p.Labels {
		if label == want || !strings.HasPrefix(label, labelPrefix) {
			continue
		}
		err := c.retry(ctx, "remove the label "+label, func() error {
			_, err := c.api.Issues.RemoveLabelForIssue(ctx, owner, name, p.Number, url.PathEscape(label))
			return err
		})
		if err != nil && !errors.Is(err, httpStatus(http.StatusNotFound)) {
			return "", err
		}
	}
	return want, nil
}

func clip(s string, limit int) string {
	if runes := []rune(s); len(runes) > limit {
		return string(runes[:limit-1]) + "…"
	}
	return s
}
