package github

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	gh "github.com/google/go-github/v93/github"

	"github.com/specgate/specgate/workflow/internal/refusal"
)

// httpStatus is the cause of a refusal that GitHub answered with.
type httpStatus int

func (s httpStatus) Error() string { return http.StatusText(int(s)) }

// explain also says how long to wait before trying again, or zero if that cannot help.
func (c *Client) explain(doing string, err error, attempt int) (e *refusal.Error, pause time.Duration) {
	resp, said := answer(err) //nolint:bodyclose // go-github has closed it
	if resp == nil {
		e = refusal.New(refusal.Environment, "check the connection, then run the command again",
			"cannot %s: no complete answer from GitHub: %v", doing, err)
		if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); !untrusted {
			pause = firstPause << (2 * attempt)
		}
		return e, pause
	}
	e = refusal.New(refusal.Environment, "", "cannot %s: GitHub answered %d: %s", doing, resp.StatusCode, said)
	e.Cause = httpStatus(resp.StatusCode)
	switch pause = rateLimit(resp, said, attempt); {
	case pause > 0:
		e.Message = fmt.Sprintf("cannot %s: GitHub's rate limit is reached", doing)
		e.Hint = fmt.Sprintf("run the command again in %s", pause.Round(time.Second))
	case resp.StatusCode >= http.StatusInternalServerError:
		pause, e.Hint = firstPause<<(2*attempt), "run the command again later"
	case resp.StatusCode == http.StatusUnauthorized:
		e.Hint = "the token is wrong or has expired: replace it, or run `gh auth login`"
	case resp.StatusCode == http.StatusForbidden || resp.StatusCode == http.StatusNotFound:
		e.Hint = fmt.Sprintf("check that it exists and that the token has access to the pull requests of %s", c.Repository)
	case resp.StatusCode < http.StatusBadRequest:
		e.Hint = "the repository has moved: correct the remote with `git remote set-url`"
	default:
		e.Hint = "mend that, then run the command again"
	}
	return e, pause
}

// answer returns the response behind an error, if one came, and what it said.
func answer(err error) (*http.Response, string) {
	if e, ok := errors.AsType[*gh.RateLimitError](err); ok {
		return e.Response, e.Message
	}
	if e, ok := errors.AsType[*gh.AbuseRateLimitError](err); ok {
		return e.Response, "secondary rate limit"
	}
	if e, ok := errors.AsType[*gh.RedirectionError](err); ok {
		return e.Response, "a redirect that is not safe to follow"
	}
	e, ok := errors.AsType[*gh.ErrorResponse](err)
	if !ok {
		return nil, ""
	}
	said := e.Message
	if said == "" {
		said = http.StatusText(e.Response.StatusCode)
	}
	for _, detail := range e.Errors {
		if detail.Message == "" {
			detail.Message = detail.Field + " is " + detail.Code
		}
		said += "; " + detail.Message
	}
	return e.Response, said
}

// rateLimit returns the wait that GitHub asks for, or zero if the answer is no rate limit:
// Retry-After if given, else until the quota's reset, else a minute that doubles with each attempt.
func rateLimit(resp *http.Response, said string, attempt int) time.Duration {
	if resp.StatusCode != http.StatusForbidden && resp.StatusCode != http.StatusTooManyRequests {
		return 0
	}
	if seconds, err := strconv.ParseInt(resp.Header.Get("Retry-After"), 10, 32); err == nil {
		return max(time.Duration(seconds)*time.Second, firstPause)
	}
	reset, err := strconv.ParseInt(resp.Header.Get("X-RateLimit-Reset"), 10, 64)
	if err == nil && resp.Header.Get("X-RateLimit-Remaining") == "0" {
		now, err := http.ParseTime(resp.Header.Get("Date")) // this machine's clock may differ from GitHub's
		if err != nil {
			now = time.Now()
		}
		return max(time.Unix(reset, 0).Sub(now), 0) + time.Second
	}
	if resp.StatusCode == http.StatusTooManyRequests || strings.Contains(strings.ToLower(said), "rate limit") {
		return time.Minute << attempt
	}
	return 0
}
