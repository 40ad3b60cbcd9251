package ledger

import "github.com/specgate/specgate/workflow/internal/phase"

// Attempt is one start of a worker. Work is nil if the engine was stopped before the worker had
// ended, and Verdict if it was stopped before it had judged the work.
type Attempt struct {
	Meta
	WorkerStarted
	Work    *WorkerFinished
	Verdict *WorkerJudged
}

// attempt returns the attempt with that number. An event for one that never began changes nothing.
func (s *State) attempt(number int) *Attempt {
	if number < 1 || number > len(s.Attempts) {
		return &Attempt{}
	}
	return s.Attempts[number-1]
}

// WorkerStarted gives a worker a phase's work, or one task. Attempts are numbered from 1, in order.
type WorkerStarted struct {
	Phase   phase.Name `json:"phase"`
	Task    string     `json:"task,omitempty"`
	Harness string     `json:"harness"`
	// Prepared says what was changed in the harness's settings, and Unprepared what could not be.
	Prepared   []string `json:"prepared,omitempty"`
	Unprepared []string `json:"unprepared,omitempty"`
}

func (w WorkerStarted) apply(s *State, m Meta) {
	s.Attempts = append(s.Attempts, &Attempt{Meta: m, WorkerStarted: w})
}

// WorkerFinished is what a worker did, as seen in its worktree.
type WorkerFinished struct {
	Attempt int `json:"attempt"`
	AgentUse
	// Failure says why the harness did not end cleanly. Nothing is then taken from it.
	Failure string `json:"failure,omitempty"`
	// Files are those of its edits that were its to make. Draft is a commit of them, on no branch.
	Files []string `json:"files,omitempty"`
	Draft string   `json:"draft,omitempty"`
	// Overstepped says what else it did, all of which was discarded.
	Overstepped []string `json:"overstepped,omitempty"`
	Evidence    Evidence `json:"evidence"`
}

func (w WorkerFinished) apply(s *State, _ Meta) {
	s.attempt(w.Attempt).Work = &w
	s.keep(w.Evidence)
}

// Verdict is what the engine made of a worker's work.
type Verdict string

// The verdicts.
const (
	// Accepted work is on the branch, and cleared what it was asked to. Partial work is on the branch too.
	Accepted Verdict = "accepted"
	Partial  Verdict = "partial"
	// Rejected work is not on the branch. Its draft goes back to the next worker.
	Rejected Verdict = "rejected"
	// Conflicted work is done again on what was merged meanwhile.
	Conflicted Verdict = "conflict"
	// Held work waits until the user's uncommitted changes are out of its way.
	Held Verdict = "held"
)

// WorkerJudged is the engine's verdict on an attempt. A later one for the same attempt replaces it.
type WorkerJudged struct {
	Attempt int     `json:"attempt"`
	Verdict Verdict `json:"verdict"`
	Reason  string  `json:"reason,omitempty"`
	// Commit is the one that put the work on the branch.
	Commit string `json:"commit,omitempty"`
}

func (w WorkerJudged) apply(s *State, _ Meta) { s.attempt(w.Attempt).Verdict = &w }
