package workflow

import (
	"context"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/specgate/specgate/specdocs"
	"github.com/specgate/specgate/templates"
	"github.com/specgate/specgate/workflow/internal/item"
	"github.com/specgate/specgate/workflow/internal/ledger"
	"github.com/specgate/specgate/workflow/internal/phase"
)

// ruleTemplate names the findings of CheckTemplates.
const ruleTemplate = "template"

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
		for _, name := range templateNames(w) {
			t := Template{Name: name}
			if file := path.Join(templates.Dir, name); w.Exists(file) {
				t.Path = file
			}
			list.Templates = append(list.Templates, t)
		}
		return list, nil
	})
}

func templateNames(w *item.Workspace) []string {
	names := templates.Names()
	for _, p := range w.Local.Phases {
		names = append(names, p.Document, "prompts/"+p.Name+".md")
	}
	return names
}

// phaseOf returns the phase whose document a template is for, or the zero value.
func phaseOf(w *item.Workspace, name string) phase.Phase {
	plan := slices.Concat(phase.NewPlan(phase.Feature, false, w.Local.Phases), phase.NewPlan(phase.Bugfix, true, nil))
	if i := slices.IndexFunc(plan, func(p phase.Phase) bool { return p.Document == name }); i >= 0 {
		return plan[i]
	}
	return phase.Phase{}
}

// EjectRequest names a template, with or without its ".md".
type EjectRequest struct {
	Name string
}

// Eject copies a template into the repository, to be edited there.
func (e *Engine) Eject(_ context.Context, req EjectRequest) (*Setup, error) {
	return inWorkspace(e, func(w *item.Workspace) (*Setup, error) {
		name := strings.TrimSuffix(req.Name, ".md") + ".md"
		if !slices.Contains(templateNames(w), name) {
			return nil, refuse(CodeUsage, "`specgate template list` shows them", "there is no template %q", req.Name)
		}
		file := path.Join(templates.Dir, name)
		if w.Exists(file) {
			return nil, refuse(CodeUsage, "edit it, or remove it to start again", "%s exists, and is not overwritten", file)
		}
		text, ok := templates.Builtin(name)
		if p := phaseOf(w, name); !ok && p.Custom {
			text = item.BlankTemplate(p)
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
			text, err := item.Template(w.FS, name)
			checkTemplate(w, name, text, func(line int, message, hint string) {
				findings = append(findings, Finding{Rule: ruleTemplate, Path: file, Line: line, Column: 1, Message: message, Hint: hint, Level: LevelError})
			})
			return err
		})
		return checkResult(checked, findings), err
	})
}

func checkTemplate(w *item.Workspace, name, text string, report func(line int, message, hint string)) {
	if !slices.Contains(templateNames(w), name) {
		report(1, "no template has this name, so the file is never used", "`specgate template list` shows the names")
		return
	}
	prompt := strings.HasPrefix(name, "prompts/")
	if name == item.DecisionTemplate {
		text = item.FillDecision(text, 1, "spec", "decider")
	}
	text = item.Fill(text, ledger.Created{ID: "id", Title: "Title"})
	if prompt {
		text = strings.ReplaceAll(text, "{{document}}", "")
	}
	for i, line := range strings.Split(text, "\n") {
		_, rest, _ := strings.Cut(line, "{{")
		if unknown, _, ok := strings.Cut(rest, "}}"); ok && !strings.Contains(line, "${{") {
			report(i+1, "{{"+unknown+"}} is never filled in", "a template knows {{id}} and {{title}}; a prompt {{document}} too, and decision.md {{number}}, {{date}}, {{decider}} and {{spec}}")
		}
	}
	if strings.TrimSpace(text) == "" {
		report(1, "the template is empty", "write it, or remove it to use the built-in one")
	} else if !prompt {
		checkDocumentTemplate(phaseOf(w, name), name, text, report)
	}
}

func checkDocumentTemplate(p phase.Phase, name, text string, report func(line int, message, hint string)) {
	doc := specdocs.Parse(name, []byte(text))
	for _, f := range doc.Findings {
		report(f.Line, f.Message, f.Hint)
	}
	sections := p.Sections
	switch name {
	case item.TaskTemplate:
		sections = []phase.Section{{"Verification"}}
	case item.CapabilityTemplate:
		sections = []phase.Section{{"Current behaviour", "Current behavior"}}
	case item.DecisionTemplate:
		sections = []phase.Section{{"Context"}, {"Decision"}}
	}
	for _, titles := range sections {
		if doc.Section(titles...) == nil {
			report(1, fmt.Sprintf("there is no %q section, which a gate needs", titles[0]), "add the heading `## "+titles[0]+"`")
		}
	}
	spec, err := specdocs.Read(item.OneFile(name, []byte(text)), ".")
	switch {
	case err != nil:
		report(1, err.Error(), "compare it with the built-in template")
	case p.Name == phase.Requirements && len(spec.Requirements) == 0:
		report(1, "there is no requirement to fill in, which the gate needs", "add `### Requirement 1 — <!-- name -->`, with a numbered list under it")
	case name == "tasks.md" && len(spec.Tasks) == 0:
		report(1, "there is no task to fill in, which the gate needs", "add `- [ ] 1. <!-- what to do -->`")
	case p.Name == phase.TestPlanning && !slices.ContainsFunc(doc.Tables(), isMatrix):
		report(1, "there is no test matrix, which the gate needs", "add the table `| # | Type | Applies? | Proves | Command |`")
	}
}

func isMatrix(table specdocs.Table) bool {
	header := strings.ToLower(strings.Join(table.Header, "|"))
	return strings.Contains(header, "command") && (strings.Contains(header, "proves") || strings.Contains(header, "covers"))
}
