// Package userconfig holds what concerns the user's computer and not a repository. Nothing here is ever
// read from a working tree, so a cloned repository cannot set it.
package userconfig

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/specgate/specgate/workflow/internal/config"
)

// Config is the user's own configuration.
type Config struct {
	Harnesses map[string]Harness `yaml:"harnesses"`
	Trust     Trust              `yaml:"trust"`
	Plugin    Plugin             `yaml:"plugin"`
}

// Harness is what the user has said about one harness.
type Harness struct {
	// Path is the program, when it is not the one on PATH.
	Path      string        `yaml:"path"`
	Qualified Qualification `yaml:"qualified"`
}

// Qualification is a human's word that one version of a harness is fit to be a worker.
type Qualification struct {
	Version string `yaml:"version"`
	By      string `yaml:"by"`
	On      string `yaml:"date"`
}

// Covers reports whether a named human qualified exactly this version.
func (q Qualification) Covers(version string) bool {
	return q.By != "" && version != "" && q.Version == version
}

// Trust says whether a worker's folder is marked as trusted in its harness.
type Trust struct {
	Enabled bool `yaml:"enabled"`
}

// Plugin says whether the plugin is enabled in a worker's harness, and from which marketplace.
type Plugin struct {
	Enabled     bool   `yaml:"enabled"`
	Marketplace string `yaml:"marketplace"`
}

// Path returns where the user's configuration is kept.
func Path() (string, error) { return userPath("XDG_CONFIG_HOME", os.UserConfigDir, "config.yaml") }

// userPath honours the XDG variable on every system. A relative folder would resolve inside the
// repository, so it is refused.
func userPath(variable string, standard func() (string, error), name string) (string, error) {
	dir := os.Getenv(variable)
	if dir == "" {
		var err error
		if dir, err = standard(); err != nil {
			return "", fmt.Errorf("%w: %w", errNoHome, err)
		}
	}
	if !filepath.IsAbs(dir) {
		return "", fmt.Errorf("%q is a relative folder: set %s to an absolute one", dir, variable)
	}
	return filepath.Join(dir, "specgate", name), nil
}

var errNoHome = errors.New("this user has no home folder")

// Load reads the user's configuration. With no file, or no home, it returns the defaults.
func Load() (*Config, error) {
	path, err := Path()
	if errors.Is(err, errNoHome) {
		return parse("", nil)
	} else if err != nil {
		return nil, err
	}
	src, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return parse(path, src)
}

func parse(path string, src []byte) (*Config, error) {
	c := &Config{Trust: Trust{Enabled: true}, Plugin: Plugin{Enabled: true}}
	if err := config.Decode(path, src, c); err != nil {
		return nil, err
	}
	return c, nil
}
