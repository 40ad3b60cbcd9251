package gate

import (
	"fmt"
	"slices"

	"github.com/specgate/specgate/workflow/internal/ledger"
	"github.com/specgate/specgate/workflow/internal/phase"
	"github.com/specgate/specgate/workflow/internal/runner"
)

// concern is a sentence that ends in a list, or nothing if the list is empty.
func concern(text string, items []string) []string {
	if len(items) == 0 {
		return nil
	}
	return []string{text + List(items)}
}

// AllTests returns each distinct command of the rows and the tasks, under the first name that it has.
func (s *Snapshot) AllTests() []Row {
	tests := slices.Clone(s.Rows())
	for _, task := range s.Tasks() {
		tests = append(tests, task.Tests...)
	}
	seen := map[string]bool{"": true}
	return slices.DeleteFunc(tests, func(test Row) bool {
		again := seen[test.Command]
		seen[test.Command] = true
		return again
	})
}

// unreadConcerns names the files of the change that no critic is shown.
func (s *Snapshot) unreadConcerns() []string {
	var binary []string
	for _, f := range s.Change {
		if f.Binary && !f.Artifact {
			binary = append(binary, f.Path)
		}
	}
	return slices.Concat(concern(underArtifacts, s.committedArtifacts()),
		concern("Binary or huge, so neither counted as lines nor shown to a critic: ", binary))
}

const underArtifacts = "Committed under artifacts, so no digest or review covers them: "

func (s *Snapshot) committedArtifacts() (files []string) {
	for _, f := range s.Change {
		if f.Artifact && f.Committed {
			files = append(files, f.Path)
		}
	}
	return files
}

// UnlabelledArtifacts lists the committed artifacts if the log, as last recorded, does not name them.
func (s *Snapshot) UnlabelledArtifacts() []string {
	if files := s.committedArtifacts(); !slices.Contains(s.State.Assessment.Concerns, underArtifacts+List(files)) {
		return files
	}
	return nil
}

func (s *Snapshot) testConcerns(v *ledger.Verified) []string {
	if v == nil {
		return nil
	}
	var concerns []string
	if len(v.Runs()) == 0 {
		concerns = append(concerns, "Nothing was run: the item has no test command, and the repository has no checks")
	}
	return slices.Concat(concerns, concern("Deleted tests: ", v.DeletedTests), concern("Newly skipped tests: ", v.SkippedTests),
		v.Concerns, s.commandConcerns(), s.proofConcerns(v))
}

func (s *Snapshot) commandConcerns() []string {
	var concerns, reading []string
	for _, test := range s.AllTests() {
		if err := runner.Inspect(test.Command); err != nil {
			concerns = append(concerns, fmt.Sprintf("The test of %s shows nothing: %v", test.ID, err))
		} else if s.ChangesCode() && runner.CallsOf(test.Command).OnlyReads() {
			reading = append(reading, test.ID)
		}
	}
	for _, check := range s.Checks() {
		if err := runner.Inspect(check.Run); err != nil {
			concerns = append(concerns, fmt.Sprintf("The check %s shows nothing: %v", check.Name, err))
		}
	}
	return append(concerns, concern("These tests only look at files, and run no code: ", reading)...)
}

func (s *Snapshot) proofConcerns(v *ledger.Verified) []string {
	var anyway, unconfirmed []string
	proved := false
	for _, row := range v.Rows {
		proved = proved || row.Without != ""
		if row.Base != nil && row.Base.OK() {
			anyway = append(anyway, row.Name)
		}
		// New code never compiles on the base, so for a feature that is not worth a reviewer's time.
		routine := row.Base != nil && row.Base.Outcome == runner.BuildFailed && s.State.Item.Kind != phase.Bugfix
		if row.Without != "" && row.Doubt != "" && !routine {
			unconfirmed = append(unconfirmed, row.Name)
		}
	}
	if proved {
		anyway = nil // beside a proof, these are regression tests
	}
	return slices.Concat(concern("Nothing is proved, and these pass without the change too: ", anyway),
		concern("Proved by a red that the base could not confirm: ", unconfirmed))
}
