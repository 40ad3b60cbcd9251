package runner

import (
	"cmp"
	"slices"
	"strings"
)

// tapStream is one program's TAP.
type tapStream struct {
	points []tapPoint
	// ran counts the points that the plan is about: those that are no subtests.
	ran, planned                      int
	known, versioned, hasPlan, bailed bool
	// headed is tape's form, in which a comment names a test and the points after it are its assertions.
	headed  bool
	heading string
	// said is what followed the last point. block is one more than the indentation of an open YAML block.
	said  passage
	block int
}

type tapPoint struct {
	Test
	indent  int
	heading string
	// judged means that the verdict is final.
	judged bool
}

// inBlock takes the lines of a YAML block, which may quote anything, even TAP.
func (s *tapStream) inBlock(text string, indent int) bool {
	switch {
	case s.block > 0 && (indent < s.block-1 || text == "..." && indent == s.block-1):
		s.block = 0
		return text == "..."
	case s.block > 0:
		s.said.add(text)
	case text == "---" && indent > 0 && len(s.points) > 0:
		s.block = indent + 1
	}
	return s.block > 0
}

func (s *tapStream) remark(line, text string) {
	if !s.known && len(s.points) == 0 {
		return
	}
	comment, isComment := strings.CutPrefix(line, "# ")
	if isComment && s.versioned && len(s.points) == 0 && !hasPrefix(comment, "Subtest") {
		s.headed = true
	}
	switch {
	case isComment && s.headed && !s.hasPlan:
		s.settle()
		s.heading = strings.Clone(comment)
		if name, skipped := strings.CutPrefix(s.heading, "SKIP "); skipped {
			s.points = append(s.points, tapPoint{Test: Test{name, Skipped}})
		}
	case s.headed && !s.hasPlan, len(s.points) > 0 && s.points[len(s.points)-1].Verdict == Failed && hasPrefix(text, "#"):
		s.said.add(strings.TrimLeft(text, "# "))
	}
}

// add takes a point. Subtests come before their parent, and are indented further.
func (s *tapStream) add(test Test, indent int) {
	s.settle()
	point := tapPoint{Test: Test{strings.Clone(test.Name), test.Verdict}, indent: indent, heading: s.heading}
	var below Verdict
	for i := len(s.points) - 1; i >= 0 && s.points[i].indent > indent; i-- {
		sub := &s.points[i]
		below = graver(below, sub.Verdict)
		if sub.Name != "" {
			sub.Name = point.Name + " > " + sub.Name
		}
	}
	if below != "" {
		// A subtest with no name is one of its parent's assertions.
		first := len(s.points)
		for first > 0 && s.points[first-1].indent > indent {
			first--
		}
		s.points = append(s.points[:first], slices.DeleteFunc(s.points[first:], func(p tapPoint) bool { return p.Name == "" })...)
		if point.Verdict == Passed && below == Skipped || point.Verdict == Failed && below == Unable {
			point.Verdict = below
		}
		point.judged = below == Failed
	}
	if indent == 0 {
		s.ran++
	}
	if len(s.points) < maxTests || point.Verdict == Failed {
		s.points = append(s.points, point)
	}
}

// settle judges the last point by what was said after it.
func (s *tapStream) settle() {
	said := s.said.take()
	if len(s.points) == 0 {
		return
	}
	if last := &s.points[len(s.points)-1]; last.Verdict == Failed && !last.judged {
		last.Verdict, last.judged = tapFailure(last.Name, said), true
		if last.indent > 0 && strings.Contains(said, "tapCaught: ") {
			last.Name = "" // node-tap names the point after the error
		}
	}
}

func tapFailure(name, said string) Verdict {
	// The first are bats's words for a set-up, a program or a file that is missing; the others node-tap's and AVA's.
	if containsAny(said, "(from function `setup", "(from function `teardown", "failed with status 127", ": command not found",
		"bats_load_safe", "signal: SIG", "\nexitCode: ") && !strings.Contains(said, "\nexitCode: 0") ||
		hasPrefix(name, "setup_file failed", "setup_suite failed", "bats-gather-tests", "timeout!", "Uncaught exception in ") ||
		containsAny(name, "timed out after", " hook for ", " exited with a non-zero exit code") {
		return Unable
	}
	// The stack comes last, whatever the order of the YAML keys.
	var message, stack []string
	for line := range strings.Lines(said) {
		line = strings.TrimSpace(line)
		if _, isFrame := parseJSFrame(line); isFrame && !hasPrefix(line, "at: ") {
			stack = append(stack, line)
		} else {
			message = append(message, line)
		}
	}
	return jsFailure{text: strings.Join(slices.Concat([]string{name}, message, stack), "\n")}.verdict()
}

// mergeHeadings turns tape's assertions into its tests. An error that ended the program belongs to the last of them.
func (s *tapStream) mergeHeadings(lastWords string) {
	var tests []tapPoint
	if failure := (jsFailure{text: lastWords}); !s.hasPlan && strings.Contains(lastWords, "\nat ") {
		s.points = append(s.points, tapPoint{Test: Test{Verdict: failure.verdict()}, heading: s.heading})
	}
	for _, p := range s.points {
		if n := len(tests) - 1; n >= 0 && p.heading != "" && tests[n].Name == p.heading {
			tests[n].Verdict = graver(tests[n].Verdict, p.Verdict)
			continue
		}
		p.Name = cmp.Or(p.heading, p.Name)
		tests = append(tests, p)
	}
	s.points = tests
}
