// Package opencode adapts OpenCode.
package opencode

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/specgate/specgate/adapters"
)

// The built-in plan agent can write through its shell, so a critic gets an agent of its own.
const (
	criticAgent      = "specgate-critic"
	criticDefinition = `{"mode":"primary","permission":{"*":"deny","read":"allow","grep":"allow","glob":"allow"}}`
	configVariable   = "OPENCODE_CONFIG_CONTENT"
)

var readTools = []string{"read", "grep", "glob"}

type harness struct{}

// New returns the OpenCode harness.
func New() adapters.Harness { return harness{} }

func (harness) Profile() adapters.Profile {
	return adapters.Profile{
		Name:       "opencode",
		Program:    "opencode",
		Version:    "1.18.33",
		Grade:      adapters.GradeStandIn,
		Install:    "npm install -g opencode-ai",
		HelpArgs:   []string{"run", "--help"},
		EnvMarkers: []string{"OPENCODE"},
		Aliases:    map[string]string{"-m": "--model"},
		Bypass:     []string{"--auto", "--yolo", "--dangerously-skip-permissions"},
		Loosening:  []string{"--agent", "--no-pure", "--pure=false", "--attach", "--command", "--dir"},
	}
}

func (harness) Command(req adapters.Request) (adapters.Command, error) {
	c := adapters.Command{Args: []string{"run", "--format", "json"}, Stdin: req.Brief}
	if req.Model != "" {
		c.Args = append(c.Args, "-m", req.Model)
	}
	if req.Effort != "" {
		c.Args = append(c.Args, "--variant", req.Effort)
	}
	c.Args = append(c.Args, "--title", "specgate")
	if req.Worker {
		c.Args = append(c.Args, "--agent", "build")
	} else {
		config, err := withCritic(os.Getenv(configVariable))
		if err != nil {
			return c, fmt.Errorf("%s must be a JSON object, so that the critic's agent can be added: %w", configVariable, err)
		}
		c.Env = []string{"OPENCODE_DISABLE_PROJECT_CONFIG=1", configVariable + "=" + config}
		c.Args = append(c.Args, "--pure", "--agent", criticAgent)
	}
	// Without --dir it would believe an inherited $PWD.
	c.Args = append(append(c.Args, "--dir", req.Dir), req.Args...)
	return c, nil
}

// withCritic adds the critic's agent to the user's inline configuration, which may hold their provider.
func withCritic(inline string) (string, error) {
	var config, agents map[string]json.RawMessage
	if err := json.Unmarshal([]byte(cmp.Or(inline, "{}")), &config); err != nil {
		return "", err
	}
	if err := json.Unmarshal([]byte(cmp.Or(string(config["agent"]), "{}")), &agents); err != nil {
		return "", err
	}
	if config == nil || agents == nil {
		return "", errors.New("found null")
	}
	agents[criticAgent] = json.RawMessage(criticDefinition)
	var err error
	if config["agent"], err = json.Marshal(agents); err != nil {
		return "", err
	}
	merged, err := json.Marshal(config)
	return string(merged), err
}

func (harness) NewReader(req adapters.Request) adapters.Reader { return &reader{worker: req.Worker} }

func (harness) ListArgs() []string { return []string{"models"} }

func (harness) ParseModels(output []byte) ([]string, error) {
	var ids []string
	for line := range strings.Lines(string(output)) {
		if words := strings.Fields(line); len(words) == 1 && strings.Contains(words[0], "/") && !strings.ContainsAny(words[0], `"{`) && !strings.Contains(words[0], "://") {
			ids = append(ids, words[0])
		}
	}
	if len(ids) == 0 {
		return nil, errors.New(`no "provider/model" line`)
	}
	return ids, nil
}
