package gate

import (
	"slices"
	"strings"
)

// Blocked tells a note's blocker from the word with which it says that there is none.
func Blocked(blockers string) bool {
	return Says(blockers) && !slices.Contains([]string{"none", "no", "nothing", "n/a"}, strings.ToLower(strings.Trim(blockers, ". ")))
}

// OnlyQuestions reports whether all that is left of the first unmet gate is open clarifications, which
// an author who may not guess has to put to a human.
func OnlyQuestions(findings []Finding) bool {
	if len(findings) == 0 {
		return false
	}
	first := First(findings)
	return !slices.ContainsFunc(findings, func(f Finding) bool {
		return f.Phase == first.Phase && !f.Human && f.Rule != "open-clarification"
	})
}

// Asking reports whether the author has put something to a human, and has recorded no work since.
func (s *Snapshot) Asking() bool {
	return Blocked(s.State.Blockers) || OnlyQuestions(Judge(s, s.Phase()))
}
