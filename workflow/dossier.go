package workflow

// Dossier is the story of one item, in plain text. Unless it is Managed, all of it is the author's claim.
type Dossier struct {
	ItemSummary
	// Lane is the item's phase; or "refused" if it cannot be read, and then it has only Findings; or for
	// a folder that claims no known phase, "no-tasks", "none-ticked", "some-ticked" or "all-ticked".
	Lane string `json:"lane"`
	// Phases are those that a managed item takes.
	Phases []string `json:"phases,omitempty"`
	Kind   string   `json:"kind,omitempty"`
	Branch string   `json:"branch,omitempty"`
	Ticket string   `json:"ticket,omitempty"`
	// Awaited are the approvals that a complete item is still subject to.
	Awaited []string `json:"awaited,omitempty"`
	// Attention is what a reviewer should know before trusting the rest.
	Attention []string        `json:"attention,omitempty"`
	Timeline  []TimelineEvent `json:"timeline,omitempty"`
	TaskList  []Task          `json:"taskList,omitempty"`
	// Trace has one more standing than elsewhere: "damaged", where the evidence is.
	Trace   Trace            `json:"trace,omitzero"`
	Rounds  []Round          `json:"rounds,omitempty"`
	Outputs []CapturedOutput `json:"outputs,omitempty"`
}

// TimelineEvent is an entry in an item's timeline.
type TimelineEvent struct {
	// When is in UTC, or as a hand-kept log spells it.
	When   string `json:"when"`
	Actor  string `json:"actor,omitempty"`
	Title  string `json:"title"`
	Detail string `json:"detail,omitempty"`
	// Phase is set if the event entered one. Outcome is "pass", "fail" or "".
	Phase   string `json:"phase,omitempty"`
	Outcome string `json:"outcome,omitempty"`
	// Reported is set for the author's word.
	Reported bool `json:"reported,omitempty"`
	// Evidence is the file whose Outputs belong to the event.
	Evidence string `json:"evidence,omitempty"`
}

// Round is one reviewer's part in a round of review. Its Outcome is as it was then, or in the words
// of a hand-kept log; the statuses of its findings are as they are now.
type Round struct {
	Kind     string `json:"kind"`
	When     string `json:"when,omitempty"`
	Reported bool   `json:"reported,omitempty"`
	// Evidence is the Place of its CapturedOutput.
	Evidence string `json:"evidence,omitempty"`
	Review
}

// CapturedOutput is what one command or reviewer printed, or a passage of evidence in a hand-kept log.
type CapturedOutput struct {
	// Place is spelled as in TracedCriterion.Evidence. Run is the title of the file that holds it.
	Place   string `json:"place"`
	Run     string `json:"run,omitempty"`
	Title   string `json:"title,omitempty"`
	Command string `json:"command,omitempty"`
	Note    string `json:"note,omitempty"`
	Text    string `json:"text,omitempty"`
	// Outcome is as in TestRun, for a command.
	Outcome string `json:"outcome,omitempty"`
	// Damage is "edited" or "removed" for a file that fails its hash, and "lost" for one that was given
	// up. Such a file has one CapturedOutput, with none of its text.
	Damage string `json:"damage,omitempty"`
	// Cut is set if the middle of Text is left out.
	Cut     bool `json:"cut,omitempty"`
	Claimed bool `json:"claimed,omitempty"`
}
