package specdocs

import (
	"slices"
	"strings"
)

// own returns a section's blocks up to its first subsection.
func (s *Section) own() []*block {
	if i := slices.IndexFunc(s.blocks, func(b *block) bool { return b.kind == kindHeading }); i >= 0 {
		return s.blocks[:i]
	}
	return s.blocks
}

// readLoose reads what stands under no requirement heading: Spec Kit's FR-001 items, non-functional
// requirements, and the bare criteria of a short document.
func (s *Spec) readLoose(d *Document, sections []*Section, c convention, headed bool) {
	var bare, nonFunctional []entry
	var listed [][]entry // by section
	var barePosition Position
	criteriaEnd, nonFunctionalEnd := 0, 0
	for _, section := range sections {
		title := titleKey(section.Title)
		if startsWith(title, "non-functional", "nonfunctional", "non functional") {
			nonFunctionalEnd = max(nonFunctionalEnd, section.end)
		} else if namesCriteria(title) || title == "requirements" && !headed && section.Level > 1 {
			criteriaEnd, barePosition = max(criteriaEnd, section.end), section.Position
		}
		var dotted, labelled []entry
		for _, e := range d.entries(section.own()) {
			switch family := familyOf(e.ID); {
			case family == "nfr", family == "sc", section.heading.start < nonFunctionalEnd:
				nonFunctional = append(nonFunctional, e)
			case c.listsRequirement(family, title):
				labelled = append(labelled, e)
			case e.ID != "" && family == "" && !headed:
				dotted = append(dotted, e)
			case section.heading.start < criteriaEnd && (!headed || e.ID != "") && family != "a":
				bare = append(bare, e)
			}
		}
		s.addDotted(section, dotted, c.requirementPrefix)
		listed = append(listed, labelled)
	}
	for _, e := range definitions(listed) {
		s.Requirements = append(s.Requirements, Requirement{ID: e.ID, Title: e.Text, Criteria: []Criterion{e.Criterion}, Position: e.Position})
	}
	if len(bare) > 0 && !c.namedRequirements {
		s.Requirements = append(s.Requirements, Requirement{ID: "AC", Title: "Acceptance criteria", Criteria: number(preferNumbered(bare), "AC", "AC"), Position: barePosition})
	}
	s.NonFunctional = append(s.NonFunctional, number(nonFunctional, "NFR", "NFR")...)
}

// definitions leaves out the entries that only refer to a requirement of another section, as a
// traceability table or "FR-003 now covers guests" does.
func definitions(sections [][]entry) []entry {
	home := map[string]int{}
	for _, formal := range []bool{true, false} {
		for n, entries := range sections {
			for _, e := range entries {
				if _, found := home[e.ID]; !found && e.formal() == formal {
					home[e.ID] = n
				}
			}
		}
	}
	var kept []entry
	for n, entries := range sections {
		kept = append(kept, slices.DeleteFunc(entries, func(e entry) bool { return home[e.ID] != n && !e.formal() })...)
	}
	return kept
}

// formal is true of an item whose id is set off as a label.
func (e entry) formal() bool { return e.item != nil && lineLabel(e.item.lead()) != "" }

func (c convention) listsRequirement(family, heading string) bool {
	return slices.Contains([]string{"fr", "req", "sr", "tr"}, family) && (c.listedRequirements || strings.Contains(heading, "requirements"))
}

// addDotted makes a requirement of statements numbered 2.1, 2.2 and so on under a heading without a
// number, as in a Kiro bug fix.
func (s *Spec) addDotted(section *Section, entries []entry, prefix string) {
	if len(entries) > 0 {
		id, _, _ := strings.Cut(entries[0].ID, ".")
		s.Requirements = append(s.Requirements, Requirement{ID: prefix + id, Title: section.Title, Criteria: number(entries, "", prefix), Position: section.Position})
	}
}
