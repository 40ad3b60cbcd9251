package ledger

import (
	"fmt"
	"slices"
	"strings"
)

// Catch is what the tests made of a fault.
type Catch string

// An unviable mutant does not build or load, and so says nothing of the tests.
const (
	Caught   Catch = "caught"
	Missed   Catch = "missed"
	Unviable Catch = "unviable"
)

// Mutant is a fault that was planted in a line of the change.
type Mutant struct {
	Path string `json:"path"`
	Line int    `json:"line"`
	// Kind says in a few words what was done.
	Kind    string `json:"kind,omitempty"`
	Before  string `json:"before"`
	After   string `json:"after"`
	Outcome Catch  `json:"outcome"`
	// By is the Key of the command that caught it in a Mutation.
	By string `json:"by,omitempty"`
}

// Place is its file and line.
func (m Mutant) Place() string { return fmt.Sprintf("%s:%d", m.Path, m.Line) }

// Edit says, in plain text, what was done to the line.
func (m Mutant) Edit() string {
	return strings.TrimSpace("`" + m.Before + "` became `" + m.After + "` " + m.Aside())
}

// Aside gives its kind in brackets, if that is known.
func (m Mutant) Aside() string {
	if m.Kind == "" {
		return ""
	}
	return "(" + m.Kind + ")"
}

// Mutation is a run of the tests on the mutants of a change.
type Mutation struct {
	Mutants []Mutant `json:"mutants,omitempty"`
	// Untried counts the others, and Stopped says why they were not reached.
	Untried int    `json:"untried,omitempty"`
	Stopped string `json:"stopped,omitempty"`
	// Finer counts those that were left to a thorough search.
	Finer int `json:"finer,omitempty"`
	// Flaky is set if a test both failed and passed on the same code, and so was left out.
	Flaky bool `json:"flaky,omitempty"`
	// Unsteady names some such tests.
	Unsteady []string `json:"unsteady,omitempty"`
}

// With lists the mutants that ended in one way. m may be nil.
func (m *Mutation) With(outcome Catch) []Mutant {
	if m == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(m.Mutants), func(one Mutant) bool { return one.Outcome != outcome })
}

// Thorough is the bound from which a search is taken to want every fault, and not only those that are likely to be worth a test.
const Thorough = 100

// BlindAfter is how many faults Blind needs.
const BlindAfter = 3

// Blind reports whether enough faults were missed, and none caught, to say that the tests do not see the change.
func (m *Mutation) Blind() bool { return len(m.With(Missed)) >= BlindAfter && len(m.With(Caught)) == 0 }
