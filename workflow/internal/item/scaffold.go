package item

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/specgate/specgate/specdocs"
	"github.com/specgate/specgate/templates"
	"github.com/specgate/specgate/workflow/internal/ledger"
	"github.com/specgate/specgate/workflow/internal/logdoc"
	"github.com/specgate/specgate/workflow/internal/md"
	"github.com/specgate/specgate/workflow/internal/phase"
	"github.com/specgate/specgate/workflow/internal/refusal"
)

// TaskTemplate is the template of one task file.
const TaskTemplate = "task.md"

const firstTaskFile = "task-01-name.md"

// Template returns the repository's version of a template in fsys, else the built-in one, else "".
func Template(fsys fs.FS, name string) (string, error) {
	file := path.Join(templates.Dir, name)
	data, err := fs.ReadFile(fsys, file)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		text, _ := templates.Builtin(name)
		return text, nil
	case err != nil:
		return "", refusal.New(refusal.Usage, "make it a plain file inside the repository, or remove it", "cannot read %s: %v", file, err)
	}
	return string(data), nil
}

// Prompt returns a prompt from the base, so that a branch cannot instruct its own reviewers.
func (it *Item) Prompt(name string) (string, error) {
	return Template(it.Repo.FS(it.Base.Tip), "prompts/"+name+".md")
}

// Fill puts an item's id and title into a document template.
func Fill(template string, item ledger.Created) string {
	return strings.NewReplacer(
		"workItem: {{id}}", "workItem: "+logdoc.YAMLString(item.ID),
		"{{id}}", item.ID,
		"{{title}}", strings.TrimSpace(strings.TrimPrefix(md.Heading(1, md.Text(item.Title)), "# ")),
	).Replace(template)
}

// Scaffold writes the documents that the item's route calls for and that are missing, and takes away
// those that it does not call for and that no one has touched. It reports whether it did either.
func (t *Tx) Scaffold() (bool, error) {
	pending := len(t.writes)
	hasTaskFiles := slices.ContainsFunc(t.facts.Spec.Documents, func(d *specdocs.Document) bool {
		return d.Role == specdocs.RoleTask && !t.untouched(path.Base(d.Path))
	})
	for _, p := range t.Route.Plan {
		switch {
		case p.Document == "":
		case !t.Route.Takes(p.Name) || t.superseded(p) || p.Document == "tasks.md" && hasTaskFiles:
			t.discard(p.Document)
		case t.Document(p) == nil && (!t.State.Item.Adopted || p.Name == t.Phase()):
			if err := t.scaffold(p.Document, p.Document, p); err != nil {
				return false, err
			}
		}
	}
	switch {
	case hasTaskFiles || !t.Route.Takes(phase.Tasks):
		t.discard(firstTaskFile)
	case t.State.Item.TaskFiles && len(t.facts.Spec.Tasks) == 0:
		if err := t.scaffold(firstTaskFile, TaskTemplate, phase.Phase{}); err != nil {
			return false, err
		}
	}
	return len(t.writes) > pending, nil
}

// superseded reports whether the author wrote a phase's document under another name.
func (t *Tx) superseded(p phase.Phase) bool {
	return p.Role != "" && t.untouched(p.Document) && slices.ContainsFunc(t.facts.Spec.Documents, func(d *specdocs.Document) bool {
		return d.Role == p.Role && path.Base(d.Path) != p.Document
	})
}

func (t *Tx) untouched(name string) bool {
	data, err := fs.ReadFile(t.FS, path.Join(t.Dir, name))
	return err == nil && ledger.Hash(data) == t.State.Scaffolds[name].Hash
}

func (t *Tx) discard(name string) {
	if t.untouched(name) {
		t.Remove(path.Join(t.Dir, name))
	}
}

func (t *Tx) scaffold(name, templateName string, p phase.Phase) error {
	file := path.Join(t.Dir, name)
	if t.Exists(file) {
		return nil
	}
	template, err := Template(t.FS, templateName)
	if err != nil {
		return err
	}
	if template == "" {
		template = BlankTemplate(p)
	}
	text := []byte(Fill(template, t.State.Item))
	t.Record(ledger.Scaffolded{Document: name, Hash: ledger.Hash(text), Placeholder: placeholder(name, text)})
	t.Write(file, text)
	return nil
}

// BlankTemplate serves a repository's own phase that has no template.
func BlankTemplate(p phase.Phase) string {
	text := fmt.Sprintf("---\ntype: %s\nworkItem: {{id}}\nstatus: draft\n---\n\n# %s: {{title}}\n", p.Name, md.Text(string(p.Name)))
	for _, section := range p.Sections {
		text += "\n## " + md.Text(section[0]) + "\n"
	}
	return text
}

// placeholder lists the lines of a scaffold that would read as the author's words.
func placeholder(name string, text []byte) []string {
	texts := []string{specdocs.Parse(name, text).Prose()}
	if spec, err := specdocs.Read(OneFile(name, text), "."); err == nil {
		for _, c := range spec.Criteria() {
			texts = append(texts, c.Text)
		}
		for _, task := range spec.Tasks {
			texts = append(texts, task.Title)
		}
		for _, row := range spec.Matrix {
			texts = append(texts, row.Command, row.Reason)
		}
	}
	var lines []string
	for line := range strings.Lines(strings.Join(texts, "\n")) {
		if line = strings.TrimSpace(line); line != "" && !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	return lines
}

// OneFile is a folder that holds one document.
func OneFile(name string, text []byte) fs.FS { return fstest.MapFS{name: {Data: text}} }
