// Package github opens pull requests, keeps them current and reads their reviews. It is the only
// importer of go-github.
package github

import (
	"net/url"
	"strconv"
	"strings"
)

const publicHost = "github.com"

// Repository names a repository on github.com or an Enterprise host.
type Repository struct {
	Host, Owner, Name string
}

func (r Repository) String() string { return r.Host + "/" + r.Owner + "/" + r.Name }

// Is reports whether both name the same repository.
func (r Repository) Is(other Repository) bool { return strings.EqualFold(r.String(), other.String()) }

// ParseRemote reads a git remote's URL, in the https, ssh or scp form.
func ParseRemote(remote string) (Repository, bool) {
	if host, rest, scp := strings.Cut(remote, ":"); scp && !strings.Contains(remote, "://") {
		remote = "ssh://" + host + "/" + strings.TrimPrefix(rest, "/")
	}
	u, err := url.Parse(remote)
	if err != nil {
		return Repository{}, false
	}
	host := u.Host
	if u.Scheme != "https" && u.Scheme != "http" {
		host = strings.TrimPrefix(u.Hostname(), "ssh.") // the port and the ssh. name are not the API's
	}
	return repository(host, strings.TrimSuffix(strings.Trim(u.Path, "/"), ".git"))
}

// ParsePullURL reads the address of a pull request's page, or of a tab on it.
func ParsePullURL(address string) (repo Repository, number int, ok bool) {
	u, err := url.Parse(address)
	if err != nil {
		return Repository{}, 0, false
	}
	parts := strings.Split(strings.Trim(u.Path, "/"), "/")
	if len(parts) < 4 || parts[2] != "pull" {
		return Repository{}, 0, false
	}
	repo, ok = repository(u.Host, parts[0]+"/"+parts[1])
	number, err = strconv.Atoi(parts[3])
	return repo, number, ok && err == nil && number > 0
}

// FromEnvironment returns the repository that GH_REPO or a GitHub Actions job names.
func FromEnvironment(getenv func(string) string) (Repository, bool) {
	name := first(getenv, "GH_REPO", "GITHUB_REPOSITORY")
	if strings.Count(name, "/") == 2 {
		host, rest, _ := strings.Cut(name, "/")
		return repository(host, rest)
	}
	for _, host := range []string{hostOf(getenv("GITHUB_SERVER_URL")), getenv("GH_HOST")} {
		if host != "" {
			return repository(host, name)
		}
	}
	return repository(publicHost, name)
}

func repository(host, fullName string) (Repository, bool) {
	owner, name, _ := strings.Cut(fullName, "/")
	host = strings.ToLower(host)
	if host == "www."+publicHost {
		host = publicHost
	}
	if !plain(strings.Replace(host, ":", "", 1)) || host[0] == '-' || !plain(owner) || !plain(name) {
		return Repository{}, false
	}
	return Repository{Host: host, Owner: owner, Name: name}, true
}

// plain reports whether s can stand as one segment of a URL without changing its meaning.
func plain(s string) bool {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_."
	return strings.Trim(s, ".") != "" && strings.Trim(s, allowed) == ""
}

func hostOf(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return strings.ToLower(u.Host)
}

func first(getenv func(string) string, names ...string) string {
	for _, name := range names {
		if value := strings.TrimSpace(getenv(name)); value != "" {
			return value
		}
	}
	return ""
}
