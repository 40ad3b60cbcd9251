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
	var barePosition Position
	criteriaEnd, nonFunctionalEnd := 0, 0
	for _, section := range sections {
		title := titleKey(section.Title)
		if startsWith(title, "non-functional", "nonfunctional", "non functional") {
			nonFunctionalEnd = max(nonFunctionalEnd, section.end)
		} else if namesCriteria(title) || title == "requirements" && !headed && section.Level > 1 {
			criteriaEnd, barePosition = max(criteriaEnd, section.end), section.Position
		}
		var dotted []entry
		for _, e := range d.entries(section.own()) {
			switch family := familyOf(e.ID); {
			case family == "nfr", family == "sc", section.heading.start < nonFunctionalEnd:
				nonFunctional = append(nonFunctional, e)
			case c.listsRequirement(family, title):
				s.Requirements = append(s.Requirements, Requirement{ID: e.ID, Title: e.Text, Criteria: []Criterion{e.Criterion}, Position: e.Position})
			case e.ID != "" && family == "" && !headed:
				dotted = append(dotted, e)
			case section.heading.start < criteriaEnd && (!headed || e.ID != "") && family != "a":
				bare = append(bare, e)
			}
		}
		s.addDotted(section, dotted, c.requirementPrefix)
	}
	if len(bare) > 0 && !c.namedRequirements {
		s.Requirements = append(s.Requirements, Requirement{ID: "AC", Title: "Acceptance criteria", Criteria: number(preferNumbered(bare), "AC", "AC"), Position: barePosition})
	}
	s.NonFunctional = append(s.NonFunctional, number(nonFunctional, "NFR", "NFR")...)
}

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
