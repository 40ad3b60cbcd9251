package github

import (
	"context"
	"fmt"
	"net"
	"net/url"
	"strings"
	"time"

	"github.com/specgate/specgate/adapters/proc"
	"github.com/specgate/specgate/workflow/internal/refusal"
)

// Access is the address of an API and a token that belongs to it.
type Access struct {
	API   string
	Token string
}

// Discover finds the API and the token for a host. The host comes from a remote, which a cloned
// repository may have chosen, so it gets only a token that the user has tied to it by name.
func Discover(ctx context.Context, host string, getenv func(string) string) (Access, error) {
	api, variables := endpoint(host, getenv)
	if !private(api) {
		return Access{}, refusal.New(refusal.Environment, "correct or unset GITHUB_API_URL",
			"GITHUB_API_URL is %q, and a token is sent only over https or to this machine", api)
	}
	token := first(getenv, variables...)
	if token == "" && (api == defaultAPI(host) || hostOf(api) == host) {
		token = storedToken(ctx, host)
	}
	if token != "" {
		return Access{API: api, Token: token}, nil
	}
	set := "GH_HOST=" + host + " and GH_ENTERPRISE_TOKEN"
	if len(variables) > 0 {
		set = variables[0]
	}
	return Access{}, refusal.New(refusal.Environment, fmt.Sprintf("set %s, or run `gh auth login --hostname %s`", set, host),
		"no GitHub token for %s", host)
}

// endpoint returns the API for a host, and the variables whose token may go there.
func endpoint(host string, getenv func(string) string) (api string, variables []string) {
	public := []string{"GH_TOKEN", "GITHUB_TOKEN"}
	enterprise := []string{"GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"}
	chosen, server := getenv("GITHUB_API_URL"), hostOf(getenv("GITHUB_SERVER_URL"))
	switch {
	case chosen != "" && (server == "" || server == host):
		if host != publicHost && hostOf(chosen) == host {
			public = append(enterprise, public...)
		}
		return strings.TrimSuffix(chosen, "/") + "/", public
	case host == publicHost && (server == "" || server == host):
		return defaultAPI(host), public
	case host == publicHost || !strings.EqualFold(getenv("GH_HOST"), host):
		return defaultAPI(host), nil
	case strings.HasSuffix(host, ".ghe.com"):
		return defaultAPI(host), public
	}
	return defaultAPI(host), enterprise
}

func defaultAPI(host string) string {
	if host == publicHost || strings.HasSuffix(host, ".ghe.com") {
		return "https://api." + host + "/"
	}
	return "https://" + host + "/api/v3/"
}

func private(api string) bool {
	u, err := url.Parse(api)
	if err != nil || u.Host == "" {
		return false
	}
	local := u.Hostname() == "localhost" || net.ParseIP(u.Hostname()).IsLoopback()
	return u.Scheme == "https" || u.Scheme == "http" && local
}

// storedToken asks gh for the token that the user logged in with. The variables are emptied because
// gh would hand their value out for any host.
func storedToken(ctx context.Context, host string) string {
	var out strings.Builder
	exit, err := proc.Run(ctx, proc.Command{
		Argv:    []string{"gh", "auth", "token", "--hostname", host},
		Env:     []string{"GH_TOKEN=", "GITHUB_TOKEN=", "GH_ENTERPRISE_TOKEN=", "GITHUB_ENTERPRISE_TOKEN="},
		Stdout:  &out,
		Timeout: 20 * time.Second,
	})
	if err != nil || !exit.OK() {
		return ""
	}
	return strings.TrimSpace(out.String())
}
