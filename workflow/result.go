package workflow

import (
	"path"
	"strings"

	"github.com/specgate/specgate/workflow/internal/gate"
	"github.com/specgate/specgate/workflow/internal/ledger"
	"github.com/specgate/specgate/workflow/internal/md"
)

// Level says whether a finding fails a check.
type Level string

// The levels. A note is work that is not done yet: it shuts its gate, but does not fail a check.
const (
	LevelError   Level = "error"
	LevelWarning Level = "warning"
	LevelNote    Level = "note"
)

// Finding is something that is unmet or wrong, with its place and what clears it.
type Finding struct {
	Rule    string `json:"rule"`
	Path    string `json:"path"`
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Message string `json:"message"`
	Hint    string `json:"hint"`
	Level   Level  `json:"level"`
}

// Result is what an operation that changes an item did, and where that leaves the item.
type Result struct {
	Code     Code     `json:"code"`
	Message  string   `json:"message"`
	Warnings []string `json:"warnings,omitempty"`
	// Runs are the commands that were run, and Reviews the reviewers that were asked.
	Runs    []TestRun `json:"runs,omitempty"`
	Reviews []Review  `json:"reviews,omitempty"`
	// Mutants are the faults that were planted in the current code.
	Mutants []Mutant `json:"mutants,omitempty"`
	Status

	// own are the operation's own findings, which go before those of the gates.
	own []gate.Finding
}

// TestRun is one run of a command.
type TestRun struct {
	Name    string `json:"name"`
	Command string `json:"command"`
	// Outcome is "pass", "fail", "no-tests", "build-failed", "timed-out" or "killed".
	Outcome string  `json:"outcome"`
	Seconds float64 `json:"seconds"`
	Passed  int     `json:"passed"`
	Failed  int     `json:"failed"`
	Skipped int     `json:"skipped"`
	// Proved is set when the command was also seen to fail, and Proof says where, as in TracedCriterion. Doubt says why not.
	Proved bool   `json:"proved,omitempty"`
	Proof  string `json:"proof,omitempty"`
	Doubt  string `json:"doubt,omitempty"`
	// FailsOnBase is set for a check that does not block, since all of its failing tests fail on the base too.
	FailsOnBase bool `json:"failsOnBase,omitempty"`
	// Carried is set for a check that was not run again, since it had passed and its paths are unchanged.
	Carried  bool   `json:"carried,omitempty"`
	Evidence string `json:"evidence"`
	// Output is an excerpt of what a run that did not pass printed, redacted. The evidence has more.
	Output string `json:"output,omitempty"`
}

// Mutant is a fault that was planted in a changed line.
type Mutant struct {
	Path   string `json:"path"`
	Line   int    `json:"line"`
	Before string `json:"before"`
	After  string `json:"after"`
	// Outcome is "caught", "missed", or "unviable" if it did not build.
	Outcome string `json:"outcome"`
	// Kind says in a few words, for people, what was done.
	Kind string `json:"kind,omitempty"`
}

func publicFindings(findings []gate.Finding) []Finding {
	public := make([]Finding, len(findings))
	for i, f := range findings {
		public[i] = Finding{Rule: f.Rule, Path: f.Path, Line: max(f.Line, 1), Column: max(f.Column, 1), Message: f.Message, Hint: f.Remedy.Hint(), Level: LevelError}
		if f.Pending {
			public[i].Level = LevelNote
		} else if f.Warning {
			public[i].Level = LevelWarning
		}
	}
	return public
}

// addRuns reports runs of the item in dir.
func (r *Result) addRuns(dir string, runs ...ledger.Run) {
	for _, run := range runs {
		file, _, _ := strings.Cut(run.Link, "#")
		r.Runs = append(r.Runs, TestRun{
			Name: run.Name, Command: run.Command, Outcome: string(run.Outcome), Seconds: float64(run.Millis) / 1000,
			Passed: run.Passed, Failed: run.Failed, Skipped: run.Skipped, Evidence: path.Join(dir, file), Output: run.Excerpt,
			FailsOnBase: run.Inherited, Carried: run.From != "",
		})
	}
}

// archived tells that the item's folder has moved.
func (r *Result) archived(from, to string) {
	r.Message = md.Join(". ", r.Message, "Its deltas are applied, and it is archived in "+to)
	for i, run := range r.Runs {
		if file, moved := strings.CutPrefix(run.Evidence, from+"/"); moved {
			r.Runs[i].Evidence = path.Join(to, file)
		}
	}
}
