package workflow

import (
	"context"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/specgate/specgate/templates"
	"github.com/specgate/specgate/workflow/internal/doctemplate"
	"github.com/specgate/specgate/workflow/internal/item"
)

// TemplateList is every template that a repository can override.
type TemplateList struct {
	Templates []Template `json:"templates"`
}

// Template is a document or a prompt. Path is set where the repository has its own version.
type Template struct {
	Name string `json:"name"`
	Path string `json:"path,omitempty"`
}

// Templates lists the templates, those of the repository's own phases included.
func (e *Engine) Templates(context.Context) (*TemplateList, error) {
	return inWorkspace(e, func(w *item.Workspace) (*TemplateList, error) {
		list := &TemplateList{}
		for _, name := range doctemplate.Names(w.Local) {
			t := Template{Name: name}
			if file := path.Join(templates.Dir, name); w.Exists(file) {
				t.Path = file
			}
			list.Templates = append(list.Templates, t)
		}
		return list, nil
	})
}

// EjectRequest names a template, with or without its ".md".
type EjectRequest struct {
	Name string
}

// Eject copies a template into the repository, to be edited there.
func (e *Engine) Eject(_ context.Context, req EjectRequest) (*Setup, error) {
	return inWorkspace(e, func(w *item.Workspace) (*Setup, error) {
		name := strings.TrimSuffix(req.Name, ".md") + ".md"
		if !slices.Contains(doctemplate.Names(w.Local), name) {
			return nil, refuse(CodeUsage, "`specgate template list` shows them", "there is no template %q", req.Name)
		}
		file := path.Join(templates.Dir, name)
		if w.Exists(file) {
			return nil, refuse(CodeUsage, "edit it, or remove it to start again", "%s exists, and is not overwritten", file)
		}
		text, ok := templates.Builtin(name)
		if p := doctemplate.PhaseOf(w.Local, name); !ok && p.Custom {
			text = doctemplate.Blank(p)
		} else if !ok {
			text = "Fill in {{document}}.\n"
		}
		return &Setup{Message: "Edit it, run `specgate template check`, and commit it", Files: []string{file}}, w.WriteFile(file, []byte(text))
	})
}

// CheckTemplates tells where the repository's own templates lack what a gate needs.
func (e *Engine) CheckTemplates(context.Context) (*CheckResult, error) {
	return inWorkspace(e, func(w *item.Workspace) (*CheckResult, error) {
		var findings []Finding
		checked := 0
		if !w.Exists(templates.Dir) {
			return checkResult(0, nil), nil
		}
		err := fs.WalkDir(w.FS, templates.Dir, func(file string, d fs.DirEntry, err error) error {
			if err != nil || d.IsDir() || strings.HasPrefix(d.Name(), ".") {
				return err
			}
			checked++
			name := strings.TrimPrefix(file, templates.Dir+"/")
			text, err := doctemplate.Read(w.FS, name)
			doctemplate.Check(w.Local, name, text, func(line int, message, hint string) {
				findings = append(findings, Finding{Rule: doctemplate.Rule, Path: file, Line: line, Column: 1, Message: message, Hint: hint, Level: LevelError})
			})
			return err
		})
		return checkResult(checked, findings), err
	})
}
