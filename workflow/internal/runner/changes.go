package runner

import (
	"slices"
	"strings"
)

// TestChanges names the tests that an edit of one file deletes, and those that it newly skips. A
// renamed test counts as deleted, and a new test that is skipped from the start as skipped.
func TestChanges(path string, old, edited []byte) (deleted, skipped []string) {
	lang := languageOf(path)
	if lang == nil {
		return nil, nil
	}
	present, wasSkipped := map[string]int{}, map[string]int{}
	before, after := lang.tests(old), lang.tests(edited)
	for _, t := range after {
		present[t.name]++
	}
	for _, t := range before {
		if t.skipped {
			wasSkipped[t.name]++
		}
		if present[t.name]--; present[t.name] < 0 && !t.group {
			deleted = append(deleted, t.name)
		}
	}
	// A new file may well be for one platform only. It is news when a file that ran gets a condition.
	ran := len(before) > 0 && !slices.ContainsFunc(before, func(d declaration) bool { return d.excluded })
	for _, t := range after {
		if t.skipped || t.excluded && ran {
			if wasSkipped[t.name]--; wasSkipped[t.name] < 0 {
				skipped = append(skipped, t.name)
			}
		}
	}
	return deleted, skipped
}

// declaration is a test, or a group of tests such as a class.
type declaration struct {
	name           string
	indent         int
	group, skipped bool
	// focused is an `only`, which skips every other test in the file.
	focused bool
	// excluded means that the whole file is skipped, or built only on some condition.
	excluded bool
}

// scanner walks the lines of a test file. It goes by indentation, which needs no parser for each language.
type scanner struct {
	*language
	found []declaration
	// open indexes the declarations that the current line is inside.
	open []int
	// annotations are the decorator or attribute lines above the next declaration.
	annotations string
	fileSkipped bool
	// first means that the current line is the first of a test's body.
	first bool
}

func (l *language) tests(src []byte) []declaration {
	s := scanner{language: l}
	comment := false
	for line := range strings.Lines(strings.TrimPrefix(string(src), "\ufeff")) {
		text := strings.TrimSpace(line)
		if comment || strings.HasPrefix(text, "/*") {
			comment = !strings.Contains(text, "*/")
		} else if text != "" {
			s.line(text, len(line)-len(strings.TrimLeft(line, " \t")))
		}
	}
	focus := slices.ContainsFunc(s.found, func(d declaration) bool { return d.focused })
	for i, d := range s.found {
		s.found[i].skipped = d.skipped || !d.group && focus && !d.focused
		s.found[i].excluded = !d.group && s.fileSkipped
	}
	return s.found
}

func (s *scanner) line(text string, indent int) {
	if indent == 0 && s.skipFile != nil && s.skipFile.MatchString(text) {
		s.fileSkipped = true
	}
	if hasPrefix(text, "//", "# ") {
		return
	}
	for len(s.open) > 0 && s.found[s.open[len(s.open)-1]].indent >= indent && !hasPrefix(text, "{", ")") {
		s.open = s.open[:len(s.open)-1]
	}
	first := s.first
	s.first = false
	if s.declare(text, indent) {
		return
	}
	if hasPrefix(text, "@", "#[", "[") || strings.Count(s.annotations, "(") > strings.Count(s.annotations, ")") && len(s.annotations) < 4096 {
		s.annotations += text + "\n"
		return
	}
	s.annotations = ""
	if len(s.open) > 0 && (s.skip.MatchString(text) || first && strings.TrimSuffix(text, ";") == "return") {
		s.found[s.open[len(s.open)-1]].skipped = true
	}
}

func (s *scanner) declare(text string, indent int) bool {
	d := declaration{indent: indent}
	head := s.annotations + text
	match := s.test.FindStringSubmatch(text)
	if match == nil || s.marker != nil && !s.marker.MatchString(head) {
		if d.group = true; s.group == nil {
			return false
		}
		if match = s.group.FindStringSubmatch(text); match == nil {
			return false
		}
	}
	d.name, d.skipped = strings.Join(match[1:], ""), s.skip.MatchString(head)
	d.focused = hasPrefix(text, "it.only", "test.only", "describe.only", "fit(", "fdescribe(") ||
		slices.ContainsFunc(s.open, func(i int) bool { return s.found[i].focused })
	s.found, s.open = append(s.found, d), append(s.open, len(s.found))
	s.annotations, s.first = "", !d.group
	return true
}
