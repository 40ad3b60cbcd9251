package workflow

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/specgate/specgate/workflow/internal/gate"
	"github.com/specgate/specgate/workflow/internal/github"
	"github.com/specgate/specgate/workflow/internal/item"
	"github.com/specgate/specgate/workflow/internal/ledger"
	"github.com/specgate/specgate/workflow/internal/phase"
	"github.com/specgate/specgate/workflow/internal/pull"
)

// OpenPullRequest describes the pull request to open.
type OpenPullRequest struct {
	Item  string
	Draft bool
	// Scope says which part of the item it holds. Empty means all of it.
	Scope string
}

// OpenPull commits the item's files, pushes its branch to origin and opens a pull request on GitHub
// with the briefing as its description. If the branch has one already, that one is brought up to date.
func (e *Engine) OpenPull(ctx context.Context, req OpenPullRequest) (*Result, error) {
	return e.change(ctx, req.Item, item.Options{}, func(tx *item.Tx, result *Result) error {
		if tx.Phase() == phase.Abandoned {
			return requireOpen(tx.Item)
		}
		scope, err := optional(tx.Workspace, "--scope", req.Scope)
		if err != nil {
			return err
		}
		client, err := e.connect(ctx, tx.Item)
		if err != nil {
			return err
		}
		proposal, err := pull.NewPull(tx.Item, client.Repository)
		if err != nil {
			return err
		}
		proposal.Draft = req.Draft
		opened, created, err := e.propose(ctx, tx, client, proposal)
		if err != nil {
			return err
		}
		link(tx, ledger.PullRequest{URL: opened.URL, Repository: client.Repository.String(), Number: opened.Number, State: opened.State, Scope: scope})
		if result.Message = "Opened " + opened.URL; !created {
			result.Message = "Pushed to " + opened.URL
		}
		return e.sync(ctx, tx, client, true, result)
	})
}

func (e *Engine) propose(ctx context.Context, tx *item.Tx, client *github.Client, proposal github.NewPull) (opened github.Pull, created bool, err error) {
	if err := tx.SaveAndCommit(ctx, "propose "+tx.State.Item.ID); err != nil {
		return opened, false, err
	}
	it, err := tx.Thawed()
	if err != nil {
		return opened, false, err
	}
	// The links come with the next update, once the commit that they lead into is known.
	if proposal.Body, err = github.WithBriefing("", briefingOf(it, func(string) string { return "" })); err != nil {
		return opened, false, err
	}
	_, err = tx.Unlocked(ctx, func() error {
		e.progress("Pushing %s", proposal.Branch)
		if err := pull.Push(ctx, it); err != nil {
			return err
		}
		opened, created, err = client.Open(ctx, proposal)
		return err
	})
	return opened, created, err
}

// SyncPull takes in the state and the reviews of the item's pull requests on GitHub, commits the
// item's files, and updates the briefing and the phase label of those that are open. It pushes
// nothing, since a push could dismiss a review.
func (e *Engine) SyncPull(ctx context.Context, req ItemRequest) (*Result, error) {
	return e.change(ctx, req.Item, item.Options{}, func(tx *item.Tx, result *Result) error {
		if !slices.ContainsFunc(tx.State.PullRequests, func(p ledger.PullRequest) bool { return p.Repository != "" }) {
			return refuse(CodeUsage, "run `specgate pr open`, or `specgate pr link URL`", "%s has no pull request on GitHub", tx.State.Item.ID)
		}
		client, err := e.connect(ctx, tx.Item)
		if err != nil {
			return err
		}
		return e.sync(ctx, tx, client, false, result)
	})
}

// LinkPullRequest names a pull request that exists.
type LinkPullRequest struct {
	Item string
	// URL is its address on any forge, or its number on GitHub.
	URL   string
	Scope string
}

// LinkPull records a pull request and commits the item's files. It contacts no one.
func (e *Engine) LinkPull(ctx context.Context, req LinkPullRequest) (*Result, error) {
	return e.change(ctx, req.Item, item.Options{}, func(tx *item.Tx, result *Result) error {
		event, err := pullAt(tx.Workspace, strings.TrimSpace(req.URL))
		if err != nil {
			return err
		}
		if event.Scope, err = optional(tx.Workspace, "--scope", req.Scope); err != nil {
			return err
		}
		link(tx, event)
		result.Message = "Linked " + tx.State.Linked(event).URL
		return tx.SaveAndCommit(ctx, "link "+tx.State.Item.ID+" to its pull request")
	})
}

func pullAt(w *item.Workspace, address string) (ledger.PullRequest, error) {
	if number, err := strconv.ParseUint(strings.TrimPrefix(address, "#"), 10, 31); err == nil && number > 0 {
		home, err := pull.Home(w.Repo)
		if err != nil {
			return ledger.PullRequest{}, err
		}
		address = fmt.Sprintf("https://%s/pull/%d", home, number)
	}
	u, err := url.Parse(address)
	const hint = "give the address of its page, such as https://git.example.com/team/project/-/merge_requests/7"
	switch {
	case err != nil || u.Host == "" || u.Scheme != "https" && u.Scheme != "http" || len(address) > 2000:
		return ledger.PullRequest{}, refuse(CodeUsage, hint, "%s is not the address of a pull request", gate.Quote(w.Redactor().String(address)))
	case u.User != nil || w.Redactor().String(address) != address:
		return ledger.PullRequest{}, refuse(CodeUsage, hint, "the address holds credentials, and the ledger would keep them for ever")
	}
	if repo, number, ok := github.ParsePullURL(address); ok {
		return ledger.PullRequest{URL: fmt.Sprintf("%s://%s/pull/%d", u.Scheme, repo, number), Repository: repo.String(), Number: number}, nil
	}
	return ledger.PullRequest{URL: u.String()}, nil
}

// link records a pull request, and keeps what is known of it already.
func link(tx *item.Tx, event ledger.PullRequest) {
	if known := tx.State.Linked(event); known != nil {
		event.URL, event.State, event.Reviews = known.URL, cmp.Or(event.State, known.State), known.Reviews
	}
	recordPull(tx, event)
}

// recordPull records nothing when nothing is new, so that a repeated command makes no commit.
func recordPull(tx *item.Tx, event ledger.PullRequest) {
	known := tx.State.Linked(event)
	if known != nil {
		event.Scope = cmp.Or(event.Scope, known.Scope)
	}
	if known == nil || !reflect.DeepEqual(*known, event) {
		tx.Record(event)
	}
}

// deliveryStep says how a complete item gets to its reviewer.
func deliveryStep(it *item.Item) string {
	const done = "nothing is left to do here"
	pulls, open := it.State.PullRequests, it.State.OpenOnGitHub()
	switch {
	case len(pulls) == 0:
		return done + "; push the branch and open its pull request, which `specgate pr open` does on GitHub"
	case open == nil && pulls[len(pulls)-1].Ended():
		last := pulls[len(pulls)-1]
		return done + ": " + last.URL + " is " + last.State + ". If the base lacks anything, `specgate pr open` opens another pull request"
	case open == nil:
		return done + "; push the branch if its pull request lacks anything"
	}
	step := done + " but `specgate pr open`, which pushes what " + open.URL + " lacks"
	if pull.Delivered(it) {
		step = done + ": " + open.URL + " has the complete item, and a further push could dismiss a review"
	}
	if len(it.State.Awaited()) > 0 {
		step += "; `specgate check --base` passes once a human approves it"
	}
	return step
}
