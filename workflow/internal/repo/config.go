package repo

import (
	"bytes"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"errors"
	"os"
	"path/filepath"
	"strings"

	gitconfig "github.com/go-git/go-git/v5/plumbing/format/config"
)

// format is what the repository's own config file says, which is known without starting git.
type format struct {
	idSize     int
	reftable   bool
	bare       bool
	ignoreCase bool
	settings   map[string]string
}

func (r *Repo) readFormat() format {
	settings, err := decodeConfig(filepath.Join(r.commonDir, "config"))
	if err != nil {
		settings = r.config()
	}
	f := format{
		idSize:     sha1.Size,
		reftable:   settings["extensions.refstorage"] == "reftable",
		bare:       isTrue(settings["core.bare"]),
		ignoreCase: isTrue(settings["core.ignorecase"]),
		settings:   settings,
	}
	if settings["extensions.objectformat"] == "sha256" {
		f.idSize = sha256.Size
	}
	return f
}

// decodeConfig reads only the syntax: go-git's typed config rejects values that git accepts.
func decodeConfig(file string) (map[string]string, error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	var parsed gitconfig.Config
	if err := gitconfig.NewDecoder(bytes.NewReader(data)).Decode(&parsed); err != nil {
		return nil, err
	}
	settings := map[string]string{}
	for _, section := range parsed.Sections {
		for _, option := range section.Options {
			settings[canonicalKey(section.Name+"."+option.Key)] = option.Value
		}
		for _, sub := range section.Subsections {
			for _, option := range sub.Options {
				settings[canonicalKey(section.Name+"."+sub.Name+"."+option.Key)] = option.Value
			}
		}
	}
	return settings, nil
}

// listConfig asks git, which knows every file and include. A broken config reads as empty here, and
// is reported by the next git command that matters.
func (r *Repo) listConfig() map[string]string {
	out, _ := r.run(context.Background(), call{args: []string{"config", "--list", "-z"}, asUser: true})
	settings := map[string]string{}
	for _, entry := range splitNUL(out) {
		key, value, hasValue := strings.Cut(entry, "\n")
		if !hasValue {
			value = "true"
		}
		settings[key] = value
	}
	return settings
}

// canonicalKey lowers the section and the name; a subsection keeps its case.
func canonicalKey(key string) string {
	first, last := strings.Index(key, "."), strings.LastIndex(key, ".")
	if first < 0 {
		return key
	}
	return strings.ToLower(key[:first]) + key[first:last] + strings.ToLower(key[last:])
}

// ConfigValue returns a setting as git sees it, or "" when it is not set.
func (r *Repo) ConfigValue(key string) string { return r.config()[canonicalKey(key)] }

func (r *Repo) enabled(key string, byDefault bool) bool {
	value, set := r.config()[canonicalKey(key)]
	if !set {
		return byDefault
	}
	return isTrue(value)
}

func isTrue(value string) bool {
	switch strings.ToLower(value) {
	case "", "false", "no", "off", "0":
		return false
	}
	return true
}

// Identity is a git user.
type Identity struct{ Name, Email string }

// Identity returns the author that git would put on a commit.
func (r *Repo) Identity() (Identity, error) {
	line, err := r.signature("GIT_AUTHOR_IDENT")
	name, rest, _ := strings.Cut(line, " <")
	email, _, _ := strings.Cut(rest, ">")
	return Identity{Name: name, Email: email}, err
}

// signature returns "Name <email> seconds zone".
func (r *Repo) signature(variable string) (string, error) {
	line, err := r.git("var", variable)
	if status := exitStatus(0); errors.As(err, &status) {
		return "", cannotCommit("git does not know who you are", "set user.name and user.email with `git config`")
	}
	return line, err
}
