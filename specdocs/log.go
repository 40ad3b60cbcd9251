package specdocs

const (
	logName    = "execution-log.md"
	ledgerName = "ledger.jsonl"
)

// Log is what a hand-kept execution log says. All of it is the author's claim; none was observed.
type Log struct {
	Phase        string           `json:"phase,omitempty"`
	Status       string           `json:"status,omitempty"`
	Transitions  []LogTransition  `json:"transitions"`
	PullRequests []LogPullRequest `json:"pullRequests"`
	Entries      []LogEntry       `json:"entries"`
	Reviews      []LogReview      `json:"reviews"`
	Evidence     []LogEvidence    `json:"evidence"`
	// Position is that of the status, or of the top of the log.
	Position
}

// LogTransition is a row under "Phase transitions".
type LogTransition struct {
	Phase   string `json:"phase"`
	Entered string `json:"entered"`
	By      string `json:"by,omitempty"`
	Notes   string `json:"notes,omitempty"`
	Position
}

// LogPullRequest is a row under "Pull requests".
type LogPullRequest struct {
	Name   string `json:"name"`
	Scope  string `json:"scope,omitempty"`
	Status string `json:"status,omitempty"`
	Position
}

// LogEntry is a subsection of "Progress entries".
type LogEntry struct {
	Date  string `json:"date,omitempty"`
	Title string `json:"title"`
	Text  string `json:"text"`
	Position
}

// LogReview is a row under "Review cycles".
type LogReview struct {
	Cycle    string `json:"cycle"`
	Type     string `json:"type,omitempty"`
	Reviewer string `json:"reviewer,omitempty"`
	Outcome  string `json:"outcome"`
	Position
}

// LogEvidence is a row, an item or a paragraph under "Verification results" or "Final validation evidence",
// in the log or in the testing plan.
type LogEvidence struct {
	Text string `json:"text"`
	// Mentions are the test rows that it starts with, and the requirements and criteria that it names.
	Mentions []string `json:"mentions,omitempty"`
	Position
}

// Complete says whether the log claims that the item is finished.
func (l *Log) Complete() bool {
	status, _ := statusNamed(l.Status)
	phase, _ := statusNamed(l.Phase)
	return status == Done || phase == Done
}
