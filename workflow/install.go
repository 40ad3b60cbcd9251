package workflow

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/specgate/specgate/adapters"
	"github.com/specgate/specgate/workflow/internal/harnessfile"
	"github.com/specgate/specgate/workflow/internal/install"
	"github.com/specgate/specgate/workflow/internal/item"
	"github.com/specgate/specgate/workflow/internal/refusal"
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
		chosen, others, err := e.chooseHarnesses(w, req)
		if err != nil {
			return nil, err
		}
		result := &InstallResult{Files: []InstalledFile{}}
		// Each real file is edited once, and a skill stays while another harness still reads it.
		seen := map[string]bool{}
		for _, h := range others {
			if file, err := w.Confine(h.Skill.Path); err == nil && req.Remove && h.Installed(w.FS) {
				seen[file] = true
			}
		}
		var due []install.File
		linked := linkedPaths(w)
		for _, h := range chosen {
			result.Harnesses = append(result.Harnesses, h.Name)
			for _, f := range h.Files() {
				if req.Remove {
					name := realName(w, f.Path)
					f.Remove = install.Originals{Repo: w.Repo}.Remove(f, name, linked[name])
				}
				changed, err := planInstall(w, req, f, seen, result)
				if err != nil {
					return nil, err
				}
				if changed {
					due = append(due, f)
				}
			}
			if !req.Remove {
				result.Notes = append(result.Notes, h.Note)
			}
		}
		if !req.Remove && !onPath("specgate") {
			result.Warnings = append(result.Warnings, notOnPath)
		}
		if req.DryRun {
			return result, nil
		}
		return result, applyInstall(w, req, due, linked)
	})
}

const notOnPath = "specgate is not on the PATH, so a harness cannot start its hooks or its MCP server"

func onPath(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}

func (e *Engine) chooseHarnesses(w *item.Workspace, req InstallRequest) (chosen, others []install.Harness, err error) {
	var names []string
	for _, h := range install.Harnesses(w.FS) {
		names = append(names, h.Name)
		present := func(a adapters.Harness) bool { return a.Profile().Name == h.Name && onPath(a.Profile().Program) }
		if slices.Contains(req.Harnesses, h.Name) || len(req.Harnesses) == 0 && (req.Remove || w.Exists(h.Folder) || slices.ContainsFunc(e.harnesses, present)) {
			chosen = append(chosen, h)
		} else {
			others = append(others, h)
		}
	}
	hint := "name any of " + strings.Join(names, ", ")
	for _, name := range req.Harnesses {
		if !slices.Contains(names, name) {
			return nil, nil, refuse(CodeUsage, hint, "there is nothing to install for %q", name)
		}
	}
	if len(chosen) == 0 {
		return nil, nil, refuse(CodeUsage, hint, "no harness is on the PATH, or has a folder in this project")
	}
	return chosen, others, nil
}

func (req InstallRequest) edit(f install.File) harnessfile.Edit {
	if req.Remove {
		return f.Remove
	}
	return f.Add
}

// planInstall adds to the result what would happen to one file, and reports whether it would change.
func planInstall(w *item.Workspace, req InstallRequest, f install.File, seen map[string]bool, result *InstallResult) (bool, error) {
	file, err := w.Confine(f.Path)
	if err != nil && req.Remove || seen[file] {
		return false, nil // nothing was ever installed through a link that leaves the checkout
	}
	if errors.Is(err, syscall.ENOTDIR) {
		return false, refuse(CodeUsage, "nothing was written; move that file away, and run this again", "%s has a file where one of its folders should be", f.Path)
	}
	if err != nil {
		return false, err
	}
	seen[file] = true
	change, err := harnessfile.Plan(file, req.edit(f))
	if unfit, ok := errors.AsType[*refusal.Error](err); ok {
		return false, unfit.At(f.Path, unfit.Line)
	}
	if errors.Is(err, install.ErrEdited) || req.Remove && bytes.Contains(change.New, []byte("specgate hook ")) {
		result.Warnings, err = append(result.Warnings, f.Path+": "+install.ErrEdited.Error()), nil
	}
	if err != nil || !change.Changed() {
		return false, err
	}
	planned := InstalledFile{Path: f.Path, Action: "update"}
	if change.Old == nil {
		planned.Action = "create"
	} else if change.New == nil {
		planned.Action = "delete"
	}
	if req.DryRun {
		// The lines around a change can hold another server's token.
		_, hunks, _ := strings.Cut(string(diff.Diff("old", change.Old, "new", change.New)), "+++ new\n")
		planned.Diff = w.Redactor().String(hunks)
	}
	result.Files = append(result.Files, planned)
	return true, nil
}

func applyInstall(w *item.Workspace, req InstallRequest, files []install.File, linked map[string]bool) error {
	originals := install.Originals{Repo: w.Repo}
	for _, f := range files {
		change, err := harnessfile.Apply(w.Abs(f.Path), 0o666, req.edit(f))
		if err != nil {
			return refuse(CodeEnvironment, "the files before it were written; run this again to finish", "cannot write %s: %v", f.Path, err)
		}
		// Without the copy, --remove still has git's history to go by.
		if req.Remove {
			_ = originals.Forget(realName(w, f.Path))
		} else {
			_ = originals.Keep(f, realName(w, f.Path), change)
		}
		for dir := path.Dir(f.Path); req.Remove && dir != "." && !linked[realName(w, dir)]; dir = path.Dir(dir) {
			if info, err := os.Lstat(w.Abs(dir)); err != nil || !info.IsDir() || os.Remove(w.Abs(dir)) != nil {
				break
			}
		}
	}
	return nil
}

// realName is the path in the checkout that name leads to through its links, or "" if it leads out.
func realName(w *item.Workspace, name string) string {
	file, err := w.Confine(name)
	if err != nil {
		return ""
	}
	root, _ := filepath.EvalSymlinks(w.Repo.Root()) // Confine has done both of these
	inside, _ := filepath.Rel(root, file)
	return filepath.ToSlash(inside)
}

// linkedPaths are the files and folders that a link among the harnesses' own points at.
func linkedPaths(w *item.Workspace) map[string]bool {
	linked := map[string]bool{}
	for _, h := range install.Harnesses(w.FS) {
		for _, f := range h.Files() {
			for name := f.Path; name != "."; name = path.Dir(name) {
				if _, err := os.Readlink(w.Abs(name)); err == nil {
					linked[realName(w, name)] = true
				}
			}
		}
	}
	return linked
}

// rails tells, for each harness that the project is wired for, what that harness leaves to its user.
func (d *doctor) rails(w *item.Workspace) {
	for _, h := range install.Harnesses(w.FS) {
		switch {
		case !h.Installed(w.FS):
		case onPath("specgate"):
			d.note("install "+h.Name, h.Note, "")
		default:
			d.warn("install "+h.Name, notOnPath, "put the folder that holds specgate on the PATH")
		}
	}
}
