package workflow

import (
	"context"

	"github.com/specgate/specgate/workflow/internal/install"
	"github.com/specgate/specgate/workflow/internal/item"
)

// InstallRequest puts specgate into harnesses' project files, or takes it out.
type InstallRequest struct {
	// Harnesses are named as in a profile. With none, Install takes those that the project has a
	// folder for or that are on the PATH, and Remove takes all.
	Harnesses []string
	DryRun    bool
	Remove    bool
}

// InstallResult is what Install changed or, in a dry run, would change.
type InstallResult struct {
	Harnesses []string        `json:"harnesses"`
	Files     []InstalledFile `json:"files"`
	// Notes say what each harness leaves to its user, such as trusting the hooks.
	Notes    []string `json:"notes,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
}

// InstalledFile is a change to one file.
type InstalledFile struct {
	Path string `json:"path"`
	// Action is "create", "update" or "delete". Diff is given in a dry run.
	Action string `json:"action"`
	Diff   string `json:"diff,omitempty"`
}

// Install adds a skill, the MCP server and the hooks to each harness's files in the project. It adds
// only what is absent and commits nothing. If one file cannot be understood, none is written.
func (e *Engine) Install(_ context.Context, req InstallRequest) (*InstallResult, error) {
	return inWorkspace(e, func(w *item.Workspace) (*InstallResult, error) {
		done, err := install.Run(w, e.harnesses, install.Request(req))
		if err != nil {
			return nil, err
		}
		result := &InstallResult{Harnesses: done.Harnesses, Files: []InstalledFile{}, Notes: done.Notes, Warnings: done.Warnings}
		for _, change := range done.Files {
			result.Files = append(result.Files, InstalledFile(change))
		}
		return result, nil
	})
}
