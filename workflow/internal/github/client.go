package github

import (
	"context"
	"errors"
	"net/http"
	"time"

	gh "github.com/google/go-github/v93/github"

	"github.com/specgate/specgate/workflow/internal/refusal"
)

const (
	attempts    = 4
	firstPause  = 250 * time.Millisecond
	longestWait = 2 * time.Minute
	maxPages    = 100
)

// Client talks to one repository, one request at a time, as GitHub asks.
type Client struct {
	Repository Repository
	// Wait pauses before a request is tried again. Replace it to tell the user why.
	Wait func(ctx context.Context, d time.Duration, why string) error

	api *gh.Client
}

// New returns a client for the repository. It sends nothing yet.
func New(repo Repository, access Access) (*Client, error) {
	api, err := gh.NewClient(
		gh.WithHTTPClient(&http.Client{Timeout: 30 * time.Second, CheckRedirect: sameOrigin}),
		gh.WithURLs(&access.API, &access.API),
		gh.WithAuthToken(access.Token),
		gh.WithUserAgent("specgate"),
		gh.WithDisableRateLimitCheck(), // retry does the waiting
	)
	if err != nil {
		return nil, err
	}
	wait := func(ctx context.Context, d time.Duration, _ string) error { return Sleep(ctx, d) }
	return &Client{Repository: repo, Wait: wait, api: api}, nil
}

// sameOrigin follows a renamed repository, but not to another host, and not by turning a write into a read.
func sameOrigin(next *http.Request, via []*http.Request) error {
	from := via[0]
	if len(via) > 5 || next.URL.Host != from.URL.Host || next.URL.Scheme != from.URL.Scheme || next.Method != from.Method {
		return http.ErrUseLastResponse
	}
	return nil
}

// Sleep waits for d, or until the context ends.
func Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// retry runs a request that is safe to repeat until it works, or fails in a way that waiting won't mend.
func (c *Client) retry(ctx context.Context, doing string, request func() error) error {
	for attempt := 0; ; attempt++ {
		err := request()
		if err == nil || ctx.Err() != nil {
			return errors.Join(err, ctx.Err())
		}
		failure, pause := c.explain(doing, err, attempt)
		if pause == 0 || pause > longestWait || attempt == attempts-1 {
			return failure
		}
		if err := c.Wait(ctx, pause, failure.Message); err != nil {
			return err
		}
	}
}

// pages reads a whole list. A list that does not end is an error, since its last entries count most.
func pages[T any](ctx context.Context, c *Client, doing string, get func(*gh.ListOptions) ([]T, *gh.Response, error)) ([]T, error) {
	var all []T
	options := &gh.ListOptions{PerPage: 100}
	for range maxPages {
		err := c.retry(ctx, doing, func() error {
			page, resp, err := get(options)
			if err == nil {
				all, options.Page = append(all, page...), resp.NextPage
			}
			return err
		})
		if err != nil {
			return nil, err
		}
		if options.Page == 0 {
			return all, nil
		}
	}
	return nil, refusal.New(refusal.Environment, "open a fresh pull request", "cannot %s: GitHub has more than %d pages of them", doing, maxPages)
}
