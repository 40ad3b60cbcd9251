package config

import (
	"fmt"
	"slices"
	"strings"
)

// phases checks the custom phases, and returns the name of every phase that can have a gate.
func (v *validator) phases(custom []Phase) []string {
	anchors := []string{"phase-selection", "brainstorming", "requirements-definition", "design", "test-planning", "tasks-breakdown"}
	later := []string{"implementation", "verification", "needs-review"}
	taken := map[string]bool{}
	for _, name := range slices.Concat(anchors, later, []string{"design-critic-review", "complete", "abandoned"}) {
		taken[name] = true
	}
	documents := []string{"brainstorm.md", "requirements.md", "bugfix.md", "design.md", "testing-plan.md", "tasks.md", "plan.md", "execution-log.md"}
	for i, p := range custom {
		key := indexed("phases", i)
		if !plain(p.Name, "-") || p.Name != strings.ToLower(p.Name) {
			v.fail(key+".name", "must be lower-case letters, digits and dashes", "name it like threat-model")
		}
		v.name(key+".name", p.Name, taken)
		v.oneOf(key+".after", p.After, anchors...)
		// Compared in lower case, because some file systems do.
		switch document := strings.ToLower(p.Document); {
		case !plain(p.Document, "-_.") || !strings.HasSuffix(p.Document, ".md"):
			v.fail(key+".document", "must be a plain file name that ends in .md", "name it like threat-model.md, with no folder")
		case slices.Contains(documents, document) || strings.HasPrefix(document, "task-"):
			v.fail(key+".document", fmt.Sprintf("%q belongs to another phase", p.Document), "choose another file name")
		default:
			documents = append(documents, document)
		}
		sections := map[string]bool{}
		for j, section := range p.Sections {
			v.name(indexed(key+".sections", j), section, sections)
		}
		anchors = append(anchors, p.Name)
	}
	return append(anchors, later...)
}

// plain reports whether s is ASCII letters and digits, with the given punctuation after the first.
func plain(s, punctuation string) bool {
	for i, r := range strings.ToLower(s) {
		alphanumeric := r >= 'a' && r <= 'z' || r >= '0' && r <= '9'
		if !alphanumeric && (i == 0 || !strings.ContainsRune(punctuation, r)) {
			return false
		}
	}
	return s != ""
}
