// Package workersetup changes a harness's user settings so that a worker starts with what it needs.
// It changes no key of the user's, and whatever goes wrong, the worker still starts.
package workersetup

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/specgate/specgate/workflow/internal/harnessfile"
	"github.com/specgate/specgate/workflow/internal/repo"
	"github.com/specgate/specgate/workflow/internal/userconfig"
)

const (
	marketplace = "specgate"
	plugin      = "specgate@" + marketplace
	trustKey    = "hasTrustDialogAccepted"
	// The files can hold keys and tokens.
	private = 0o600
)

// Report says, in sentences, what was changed and what could not be.
type Report struct {
	Applied, Problems []string

	trustFile, trusted string
	// untrusting is what trustFile held before.
	untrusting []byte
}

// Environment prepares a harness for a worker in dir, which is a real, absolute path. Only Claude Code
// has such settings: the other harnesses leave trust to the user, or have no plugins.
func Environment(harness, dir string, own *userconfig.Config) Report {
	var r Report
	if harness != "claude" || !own.Trust.Enabled && !own.Plugin.Enabled {
		return r
	}
	state, settings, err := claudeFiles()
	if err != nil {
		r.Problems = append(r.Problems, "Claude Code's settings were not prepared: "+err.Error())
		return r
	}
	if own.Trust.Enabled {
		if err := r.trust(state, dir); err != nil {
			r.Problems = append(r.Problems, "the worktree was not marked as trusted: "+err.Error())
		}
	}
	if own.Plugin.Enabled {
		if err := r.enable(settings, own.Plugin.Marketplace); err != nil {
			r.Problems = append(r.Problems, "the plugin was not enabled: "+err.Error())
		}
	}
	return r
}

// claudeFiles refuses a relative folder, which would lie in whichever repository is being worked on.
func claudeFiles() (state, settings string, err error) {
	home := os.Getenv("CLAUDE_CONFIG_DIR")
	folder := home
	if home == "" {
		if home, err = os.UserHomeDir(); err != nil {
			return "", "", err
		}
		folder = filepath.Join(home, ".claude")
	}
	if !filepath.IsAbs(home) {
		return "", "", fmt.Errorf("%q is a relative folder: set CLAUDE_CONFIG_DIR to an absolute one", home)
	}
	return filepath.Join(home, ".claude.json"), filepath.Join(folder, "settings.json"), nil
}

func (r *Report) trust(file, dir string) error {
	dir, added := filepath.ToSlash(dir), false
	change, err := harnessfile.Apply(file, private, harnessfile.JSON(harnessfile.Strict, func(d *harnessfile.Document) (err error) {
		if added, err = d.Add(true, "projects", dir, trustKey); err == nil && added {
			withdrawLeftovers(d, dir)
		}
		return err
	}))
	if err == nil && added {
		r.Applied, r.trustFile, r.trusted = append(r.Applied, "trusted the worktree in "+file), file, dir
		r.untrusting = change.Old
	}
	return err
}

// withdrawLeftovers takes back the trust that a killed run left. Anyone could make such a folder again.
func withdrawLeftovers(d *harnessfile.Document, except string) {
	for _, dir := range d.Keys("projects") {
		if dir != except && repo.WasTempWorktree(dir) {
			_ = d.Remove("projects", dir, trustKey) // an entry of another shape is not one of these
		}
	}
}

// Withdraw takes back the trust that was given, so that it does not outlast a temporary folder.
func (r Report) Withdraw() error {
	if r.trusted == "" {
		return nil
	}
	remove := harnessfile.JSON(harnessfile.Strict, func(d *harnessfile.Document) error {
		return d.Remove("projects", r.trusted, trustKey)
	})
	_, err := harnessfile.Apply(r.trustFile, private, func(old []byte) ([]byte, error) {
		edited, err := remove(old)
		switch {
		case err != nil || edited != nil || old == nil || r.untrusting == nil:
			return edited, err
		case bytes.Contains(r.untrusting, []byte(`"`)):
			return []byte("{}\n"), nil // what it held may be another worker's trust
		}
		return r.untrusting, nil
	})
	return err
}

type marketplaceEntry struct {
	Source marketplaceSource `json:"source"`
}

type marketplaceSource struct {
	Source string `json:"source"`
	Repo   string `json:"repo"`
}

func (r *Report) enable(file, repository string) error {
	if repository != "" && !ownerAndRepo(repository) {
		return fmt.Errorf("plugin.marketplace is %q, which is not of the form owner/repo", repository)
	}
	var registered, enabled bool
	_, err := harnessfile.Apply(file, private, harnessfile.JSON(harnessfile.Strict, func(d *harnessfile.Document) (err error) {
		if repository != "" {
			entry := marketplaceEntry{marketplaceSource{Source: "github", Repo: repository}}
			if registered, err = d.Add(entry, "extraKnownMarketplaces", marketplace); err != nil {
				return err
			}
		}
		enabled, err = d.Add(true, "enabledPlugins", plugin)
		return err
	}))
	if err != nil {
		return err
	}
	if registered {
		r.Applied = append(r.Applied, fmt.Sprintf("registered the marketplace %s in %s", repository, file))
	}
	if enabled {
		r.Applied = append(r.Applied, fmt.Sprintf("enabled the plugin %s in %s", plugin, file))
	}
	return nil
}

func ownerAndRepo(text string) bool {
	matches, _ := regexp.MatchString(`^[A-Za-z0-9][A-Za-z0-9_-]{0,38}/[A-Za-z0-9_.][A-Za-z0-9_.-]{0,99}$`, text) // the pattern is valid
	return matches && !strings.HasSuffix(text, "/.") && !strings.HasSuffix(text, "/..")
}
