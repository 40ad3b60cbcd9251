package ledger

import (
	"slices"

	"github.com/specgate/specgate/workflow/internal/phase"
)

// Noted is a progress entry in the author's words.
type Noted struct {
	Title    string `json:"title"`
	Did      string `json:"did,omitempty"`
	Next     string `json:"next,omitempty"`
	Blockers string `json:"blockers,omitempty"`
}

// Note is a progress entry with what the engine saw since the one before.
type Note struct {
	Meta
	Noted
	Phase       phase.Name
	Checkpoints []string
}

// Type implements Payload.
func (Noted) Type() string { return "noted" }

func (n Noted) apply(s *State, m Meta) {
	s.Notes = append(s.Notes, Note{m, n, s.Phase, s.checkpoints})
	s.checkpoints, s.Blockers = nil, n.Blockers
}

// isWork is false for an event with which the engine only keeps its books.
func isWork(p Payload) bool {
	return !slices.Contains([]string{Assessed{}.Type(), Noticed{}.Type(), WorkerJudged{}.Type()}, p.Type())
}

// Noticed records something irregular that the engine found, such as an edit to its own files.
type Noticed struct {
	What     string   `json:"what"`
	Evidence Evidence `json:"evidence,omitzero"`
	// Floor is the tier that this puts the item at, at least.
	Floor int `json:"floor,omitempty"`
}

// Type implements Payload.
func (Noticed) Type() string { return "noticed" }

func (n Noticed) apply(s *State, m Meta) {
	s.Notices = append(s.Notices, Stamped[Noticed]{m, n})
	s.keep(n.Evidence)
}

// DocsNoted is the author's account of the user-facing documentation.
type DocsNoted struct {
	Changed string `json:"changed"`
}

// Type implements Payload.
func (DocsNoted) Type() string { return "docs" }

func (d DocsNoted) apply(s *State, _ Meta) { s.Docs = d.Changed }
