package mutate

import (
	"iter"
	"slices"
	"strings"

	"github.com/specgate/specgate/workflow/internal/ledger"
)

// Search chooses the mutants to try, by what became of the earlier ones.
type Search struct {
	thorough       bool
	mutants        []Mutant
	caught, missed []Mutant
	erased         []string
	finer          int
}

// NewSearch takes mutants in the order of Spread, and the most that will be tried.
func NewSearch(mutants []Mutant, most int) *Search {
	s := &Search{thorough: most >= ledger.Thorough}
	s.mutants = slices.DeleteFunc(slices.Clone(mutants), func(m Mutant) bool { return m.Arid && !s.thorough })
	s.finer = len(mutants) - len(s.mutants)
	return s
}

// Len is the most that All can give.
func (s *Search) Len() int { return len(s.mutants) }

// Finer counts the mutants that All has left to a thorough search.
func (s *Search) Finer() int { return s.finer }

// Caught records that the tests noticed a mutant.
func (s *Search) Caught(m Mutant) { s.caught = append(s.caught, m) }

// Missed records that they did not.
func (s *Search) Missed(m Mutant) { s.missed = append(s.missed, m) }

// Erased records that the test command writes a mutant's file anew, so that no fault in it is ever run.
func (s *Search) Erased(m Mutant) { s.erased = append(s.erased, m.Path) }

// All gives each mutant that is still worth a run. Those that would only show a known gap again are left out,
// unless nothing was caught and too few were missed to say that the tests do not see the change.
// A file that the tests do not seem to run waits until the others are done.
func (s *Search) All() iter.Seq[Mutant] {
	return func(yield func(Mutant) bool) {
		var known []Mutant
		queue := slices.Clone(s.mutants)
		for i := 0; i < len(queue); i++ {
			switch m := queue[i]; {
			case slices.Contains(s.erased, m.Path):
			case !s.thorough && s.addsLittle(m):
				s.finer++
			case i < len(s.mutants) && s.unseen(m.Path):
				queue = append(queue, m)
			case !s.thorough && slices.ContainsFunc(s.caught, func(o Mutant) bool { return o.Path == m.Path && o.Site == m.Exit }):
			case slices.ContainsFunc(s.missed, func(o Mutant) bool { return o.Path == m.Path && o.Site == m.Site || !s.thorough && m.repeats(o) }):
				known = append(known, m)
			case !yield(m):
				return
			}
		}
		for _, m := range known {
			if s.decided() || !yield(m) {
				return
			}
		}
	}
}

// addsLittle reports whether a mutant is indirect where the direct ones have said enough, or is in a file that the
// tests do not seem to run, though they see the change elsewhere, or is one of many alike.
func (s *Search) addsLittle(m Mutant) bool {
	return m.Indirect && s.judged(m) || len(s.caught) > 0 && s.unseen(m.Path) || s.oneOfMany(m)
}

// literals are the texts and numbers of a line, and the names of constants.
var literals = pattern(doubleQuoted + `|` + singleQuoted + `|\b(?:\d[\w.]*|[A-Z][A-Z\d_]+)\b`)

// oneOfMany reports whether the same fault was missed twice in lines of its function that differ only in their literals,
// as the arms of a switch do. That waits while it might still show that the tests do not see the change.
func (s *Search) oneOfMany(m Mutant) bool {
	form := func(o Mutant) [4]string {
		return [4]string{o.Path, o.Function, string(o.Kind), literals.re().ReplaceAllString(strings.TrimSpace(o.Before), "0")}
	}
	own := form(m)
	return s.decided() && len(slices.DeleteFunc(slices.Clone(s.missed), func(o Mutant) bool { return form(o) != own })) >= 2
}

// decided reports whether the tests are known to see the change, or have missed enough to say that they do not.
func (s *Search) decided() bool { return len(s.caught) > 0 || len(s.missed) >= ledger.BlindAfter }

// judged reports whether the change has enough verdicts to tell if the tests see it, and a mutant's function has one.
func (s *Search) judged(m Mutant) bool {
	tried := slices.Concat(s.caught, s.missed)
	return len(tried) >= ledger.BlindAfter &&
		(m.Function == "" || slices.ContainsFunc(tried, func(o Mutant) bool { return o.Path == m.Path && o.Function == m.Function }))
}

func (s *Search) unseen(file string) bool {
	elsewhere := func(m Mutant) bool { return m.Path != file }
	return len(slices.DeleteFunc(slices.Clone(s.caught), elsewhere)) == 0 && len(slices.DeleteFunc(slices.Clone(s.missed), elsewhere)) >= ledger.BlindAfter
}

// repeats reports whether two mutants are the same edit of the same code, or one is in the block that the other switches off.
func (m Mutant) repeats(o Mutant) bool {
	same := func(a, b string) bool { return strings.TrimSpace(a) == strings.TrimSpace(b) }
	nested := m.Line < o.Line && o.Line <= m.End || o.Line < m.Line && m.Line <= o.End
	return same(m.Before, o.Before) && same(m.After, o.After) || m.Path == o.Path && nested
}
