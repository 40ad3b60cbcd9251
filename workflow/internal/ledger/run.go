package ledger

import (
	"cmp"
	"slices"
	"strings"

	"github.com/specgate/specgate/workflow/internal/runner"
)

// Run is one execution of a command.
type Run struct {
	Name string `json:"name"`
	// Command is redacted, so results are matched by Key, the hash of the command as written.
	Command  string         `json:"command"`
	Key      string         `json:"key"`
	Outcome  runner.Outcome `json:"outcome"`
	ExitCode int            `json:"exitCode"`
	Millis   int64          `json:"ms"`
	// Format names the test runner whose output was read. Without one, the exit code decided.
	Format  string `json:"format,omitempty"`
	Passed  int    `json:"passed,omitempty"`
	Failed  int    `json:"failed,omitempty"`
	Skipped int    `json:"skipped,omitempty"`
	// Named is set if the runner named every test. Failing are the first few that failed by their own verdict.
	Named   bool     `json:"named,omitempty"`
	Failing []string `json:"failing,omitempty"`
	// Mark is, for a failure that may prove something, the hash of the test that failed.
	Mark string `json:"mark,omitempty"`
	// Inherited is set for a check all of whose failing tests fail on the base too.
	Inherited bool `json:"inherited,omitempty"`
	// Inputs identifies the files that a check with paths depends on. From is the code that it ran on, if
	// that was in an earlier verification.
	Inputs string `json:"inputs,omitempty"`
	From   string `json:"from,omitempty"`
	// Sandbox names the wall that it ran behind, or is Unconfined. It is empty for a run that no worker led to.
	Sandbox string `json:"sandbox,omitempty"`
	// Link leads to the output: an evidence file and an anchor in it.
	Link string `json:"link"`
	// Excerpt is for whoever asked for the run. Only the evidence file stores output.
	Excerpt string `json:"-"`
}

// Unconfined is the sandbox of a process that had the user's own rights.
const Unconfined = "none"

// Key identifies a command's text.
func Key(command string) string { return Hash([]byte(strings.TrimSpace(command)))[:32] }

// OK reports whether the run passed.
func (r Run) OK() bool { return r.Outcome == runner.Pass }

// Blocks reports whether the run fell short in a way that the branch has to answer for.
func (r Run) Blocks() bool { return !r.OK() && !r.Inherited }

// observe watches for a command that fails and then passes on the same code.
func (s *State) observe(r Run, code string) {
	key := r.Key + code
	switch link, failed := s.failed[key]; {
	case r.From != "":
	case r.Outcome == runner.Fail, r.Outcome == runner.TimedOut, r.Outcome == runner.Killed:
		s.failed[key] = r.Link
	case r.OK() && failed && !slices.Contains(s.Flaky, r.Name):
		s.Flaky, s.flakes = append(s.Flaky, r.Name), append(s.flakes, link)
	}
}

// Verified is one run of every row and repository check.
type Verified struct {
	Code     string    `json:"code"`
	Rows     []RowRun  `json:"rows,omitempty"`
	Checks   []Run     `json:"checks,omitempty"`
	Reports  []Account `json:"reports,omitempty"`
	Evidence Evidence  `json:"evidence"`
	// Inapplicable names the checks whose paths the change does not touch.
	Inapplicable []string `json:"inapplicable,omitempty"`
	// Changed lists the files outside the artifacts that were different afterwards.
	Changed []string `json:"changed,omitempty"`
	// MergeBase is the commit that the rows' Base runs were made on.
	MergeBase    string   `json:"mergeBase,omitempty"`
	DeletedTests []string `json:"deletedTests,omitempty"`
	SkippedTests []string `json:"skippedTests,omitempty"`
	// Concerns say what else the branch has done to its tests.
	Concerns []string `json:"concerns,omitempty"`
	// Words holds a short hash of each criterion's text, by its id. The first release stored none.
	Words    map[string]string `json:"words,omitempty"`
	Compared []Comparison      `json:"compared,omitempty"`
	// Prove is set once the rows were tried on the base, and the checks compared with it, on this code.
	Prove bool `json:"prove,omitempty"`
	// Mutable is set if faults could be planted in the change, and Mutation if they were.
	Mutable  bool      `json:"mutable,omitempty"`
	Mutation *Mutation `json:"mutation,omitempty"`
	// Held counts the earlier requirements that were seen to hold, and Lapsed are those that did not.
	Held     int      `json:"held,omitempty"`
	Lapsed   []Lapse  `json:"lapsed,omitempty"`
	Replaced []Former `json:"replaced,omitempty"`
	// Affected is what an OpenSpec change's deltas do to earlier requirements, and Deltas identifies those deltas.
	Affected []Affected `json:"affected,omitempty"`
	Deltas   string     `json:"deltas,omitempty"`
	// Files are the first few files of the change.
	Files []string `json:"files,omitempty"`
}

// Comparison is what became of the tests that a check runs on the base. Its lists hold their names, or
// the check's own where there are none.
type Comparison struct {
	Check string `json:"check"`
	// Inherited fail here and on the base. Fresh fail only here.
	Inherited []string `json:"inherited,omitempty"`
	Fresh     []string `json:"fresh,omitempty"`
	// Broken still run, and fail on the change as they were written. Unbuilt, as written, give no verdict on it.
	Broken  []string `json:"broken,omitempty"`
	Unbuilt []string `json:"unbuilt,omitempty"`
	// Gone no longer run, and would pass. Hidden no longer run, and would not.
	Gone   []string `json:"gone,omitempty"`
	Hidden []string `json:"hidden,omitempty"`
	// Held is set if the base has tests that pass there, and the check can fail.
	Held bool `json:"held,omitempty"`
	// Unknown says why the two could not be compared.
	Unknown string `json:"unknown,omitempty"`
	// Link leads to the whole lists, where they are not in the file that has the check's run.
	Link string `json:"link,omitempty"`
}

// ComparisonOf returns a check's comparison, or nil if none was made.
func (v Verified) ComparisonOf(check string) *Comparison {
	if i := slices.IndexFunc(v.Compared, func(c Comparison) bool { return c.Check == check }); i >= 0 {
		return &v.Compared[i]
	}
	return nil
}

// RowRun is a row's run on the current code, with what is known of it without the change.
type RowRun struct {
	Run
	// Tests names those of its tests that later changes are held to, and Check a check that runs them too.
	Tests []string `json:"tests,omitempty"`
	Check string   `json:"check,omitempty"`
	Base  *Run     `json:"base,omitempty"`
	// Without links to the failure that proves the row; Doubt says why Base is no such failure.
	// With both, the proof is the Mutant, or else a red.
	Without string  `json:"without,omitempty"`
	Doubt   string  `json:"doubt,omitempty"`
	Mutant  *Mutant `json:"mutant,omitempty"`
	// Catchers name some of the tests that failed on the Mutant.
	Catchers []string `json:"catchers,omitempty"`
	// Faults counts the mutants that were tried in search of one.
	Faults int `json:"faults,omitempty"`
	// Reworded are the criteria whose words have changed since that red, which it no longer proves.
	Reworded []string `json:"reworded,omitempty"`
	// Bare is set if it fails in a worktree even with the change. Vacuous is set for a command that cannot fail.
	Bare    bool `json:"bare,omitempty"`
	Vacuous bool `json:"vacuous,omitempty"`
}

// Proved reports whether the row was seen to fail without the change, or with a fault in it.
func (r RowRun) Proved() bool { return r.Without != "" }

// Ground is what a proof rests on.
type Ground string

// The grounds, from the firmest: the test fails on the base, on a planted fault, or failed before the work.
const (
	ByBase   Ground = "base"
	ByMutant Ground = "mutant"
	ByRed    Ground = "red"
)

// Ground is empty unless the row is proved.
func (r RowRun) Ground() Ground {
	switch {
	case !r.Proved():
		return ""
	case r.Mutant != nil:
		return ByMutant
	case r.Doubt != "":
		return ByRed
	}
	return ByBase
}

// GroundOf gives the firmest ground among the rows that prove a criterion, or "".
func (s *State) GroundOf(p Proof) Ground {
	for _, ground := range []Ground{ByBase, ByMutant, ByRed} {
		if p.Standing == Proved && s.Verification != nil &&
			slices.ContainsFunc(s.Verification.Data.Rows, func(r RowRun) bool { return r.Ground() == ground && slices.Contains(p.Rows, r.Name) }) {
			return ground
		}
	}
	return ""
}

// OnBase is how the row ended on the base, or "" if it was not run there.
func (r RowRun) OnBase() runner.Outcome { return cmp.Or(r.Base, &Run{}).Outcome }

// Account is the author's word on a manual row.
type Account struct {
	Row  string `json:"row"`
	Text string `json:"text"`
}

func (v Verified) apply(s *State, m Meta) {
	if s.Verification = (&Stamped[Verified]{m, v}); s.Assessment.Verified { // no assessment follows if it would be the same
		s.Shown.Verified = v
	}
	s.keep(v.Evidence)
	s.Shifted = false
	outcome := "verify passed"
	for _, r := range v.Runs() {
		s.observe(r, v.Code)
		if r.Blocks() {
			outcome = "verify failed"
		}
	}
	s.checkpoints = append(s.checkpoints, outcome)
}

// Runs lists the runs on the current code: the rows, then the checks.
func (v Verified) Runs() []Run {
	runs := make([]Run, 0, len(v.Rows)+len(v.Checks))
	for _, row := range v.Rows {
		runs = append(runs, row.Run)
	}
	return append(runs, v.Checks...)
}

// GateRan is a run of a repository's own gate.
type GateRan struct {
	Run
	Digests  Digests  `json:"digests"`
	Changed  []string `json:"changed,omitempty"`
	Evidence Evidence `json:"evidence"`
}

func (g GateRan) apply(s *State, _ Meta) {
	s.Gates[g.Name], s.Ties = g, append(s.Ties, g.Digests)
	s.keep(g.Evidence)
	s.observe(g.Run, g.Digests.Code+g.Digests.Spec)
}
