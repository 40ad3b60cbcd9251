package github

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

	gh "github.com/google/go-github/v93/github"
)

// The states of a review that give or take back a verdict. A comment does neither.
const (
	Approved         = "APPROVED"
	ChangesRequested = "CHANGES_REQUESTED"
	Dismissed        = "DISMISSED"
)

// Review is one person's latest verdict on a pull request.
type Review struct {
	ID    int64
	Login string
	State string
	Body  string
	URL   string
	At    time.Time
	// Commit is what they saw. It is empty when GitHub no longer tells.
	Commit string
}

// Reviews returns the latest verdict of each person, oldest first. Bots and the author are left out.
func (c *Client) Reviews(ctx context.Context, p Pull) ([]Review, error) {
	all, err := pages(ctx, c, "list the reviews", func(o *gh.ListOptions) ([]*gh.PullRequestReview, *gh.Response, error) {
		return c.api.PullRequests.ListReviews(ctx, c.Repository.Owner, c.Repository.Name, p.Number, o)
	})
	if err != nil {
		return nil, err
	}
	// The list is in the order in which reviews were begun, and a pending one is submitted later.
	slices.SortStableFunc(all, func(a, b *gh.PullRequestReview) int { return a.GetSubmittedAt().Compare(b.GetSubmittedAt().Time) })
	var latest []Review
	for _, r := range all {
		login := r.GetUser().GetLogin()
		verdict := slices.Contains([]string{Approved, ChangesRequested, Dismissed}, r.GetState())
		if !verdict || !human(r.GetUser()) || strings.EqualFold(login, p.Author) {
			continue
		}
		latest = slices.DeleteFunc(latest, func(earlier Review) bool { return strings.EqualFold(earlier.Login, login) })
		latest = append(latest, Review{
			ID: r.GetID(), Login: login, State: r.GetState(), Body: r.GetBody(), URL: r.GetHTMLURL(),
			At: r.GetSubmittedAt().Time, Commit: r.GetCommitID(),
		})
	}
	if err := c.forgetMoved(ctx, p, latest); err != nil {
		return nil, err
	}
	return latest, nil
}

func human(u *gh.User) bool {
	login := u.GetLogin()
	return plain(login) && login != "ghost" && (u.GetType() == "" || u.GetType() == "User")
}

// forgetMoved clears the commit of an approval that names what a later force push brought. GitHub
// moves approvals to the new head in that way, and its author never saw that commit.
func (c *Client) forgetMoved(ctx context.Context, p Pull, reviews []Review) error {
	if !slices.ContainsFunc(reviews, func(r Review) bool { return r.State == Approved }) {
		return nil
	}
	events, err := pages(ctx, c, "list the pull request's events", func(o *gh.ListOptions) ([]*gh.IssueEvent, *gh.Response, error) {
		return c.api.Issues.ListIssueEvents(ctx, c.Repository.Owner, c.Repository.Name, p.Number, o)
	})
	if err != nil {
		return err
	}
	for _, e := range events {
		if e.GetEvent() != "head_ref_force_pushed" {
			continue
		}
		for i, r := range reviews {
			// Older servers do not say what was pushed.
			if r.State == Approved && e.GetCreatedAt().After(r.At) && (e.GetCommitID() == r.Commit || e.GetCommitID() == "") {
				reviews[i].Commit = ""
			}
		}
	}
	return nil
}

// CanWrite reports whether a person may push to the repository.
func (c *Client) CanWrite(ctx context.Context, login string) (bool, error) {
	var level *gh.RepositoryPermissionLevel
	err := c.retry(ctx, "read the permissions of "+login, func() (err error) {
		level, _, err = c.api.Repositories.GetPermissionLevel(ctx, c.Repository.Owner, c.Repository.Name, login)
		return err
	})
	if errors.Is(err, httpStatus(http.StatusNotFound)) {
		return false, nil
	}
	return slices.Contains([]string{"admin", "maintain", "write"}, level.GetPermission()), err
}
