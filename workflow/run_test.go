package workflow_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/specgate/specgate/workflow"
	"github.com/specgate/specgate/workflow/internal/ledger"
	"github.com/specgate/specgate/workflow/internal/phase"
)

const fakeWorker = `#!/bin/sh
if [ "$1" = --version ]; then echo '1.2.3 (Claude Code)'; exit; fi
echo Hello >README.md
echo '{"type":"system","subtype":"init","model":"fake-1"}'
echo '{"type":"result","subtype":"success","is_error":false,"result":"Done."}'
`

func TestARunIsRecordedUnderItsAgent(t *testing.T) {
	dir, home := newRepository(), t.TempDir()
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	program := filepath.Join(home, "claude")
	settings := fmt.Sprintf("harnesses: {claude: {path: %q, qualified: {version: 1.2.3, by: maintainer}}}", program)
	if err := errors.Join(os.Mkdir(filepath.Join(home, "specgate"), 0o777), os.WriteFile(program, []byte(fakeWorker), 0o777),
		os.WriteFile(filepath.Join(home, "specgate", "config.yaml"), []byte(settings), 0o666)); err != nil {
		t.Fatal(err)
	}
	t.Setenv("XDG_CONFIG_HOME", home)
	t.Setenv("CLAUDE_CONFIG_DIR", home)
	commitFile(dir, ".specgate/config.yaml", "run: {worker: {harness: claude}}\n")

	engine := workflow.NewEngine(dir, workflow.Options{Agent: "nightly"})
	if _, err := engine.New(t.Context(), workflow.NewRequest{ID: "readme", Title: "Add a README", Kind: workflow.KindChore}); err != nil {
		t.Fatal(err)
	}
	result, err := engine.Run(t.Context(), workflow.RunRequest{Until: workflow.PhaseReview})
	if err != nil || result.Phase != "needs-review" {
		t.Fatalf("got %+v, %v", result, err)
	}
	events, err := os.ReadFile(filepath.Join(dir, "docs/specs/readme/ledger.jsonl"))
	if err != nil || !strings.Contains(string(events), `"type":"verified"`) || strings.Contains(string(events), `"actor":"author@example.com"`) {
		t.Errorf("the program's work is recorded under the human's name (%v):\n%s", err, events)
	}
}

func TestConstantsAreTheEnginesOwn(t *testing.T) {
	got := []string{
		workflow.KindFeature, workflow.KindBugfix, workflow.KindChore,
		workflow.ResolutionFix, workflow.ResolutionWontfix, workflow.ResolutionClarify, workflow.PhaseAbandoned,
		workflow.PhaseSelection, workflow.PhaseBrainstorming, workflow.PhaseRequirements, workflow.PhaseDesign, workflow.PhaseTestPlanning,
		workflow.PhaseTasks, workflow.PhaseImplementation, workflow.PhaseVerification, workflow.PhaseReview, workflow.PhaseComplete,
	}
	want := append([]string{
		string(phase.Feature), string(phase.Bugfix), string(phase.Chore),
		string(ledger.Fix), string(ledger.Wontfix), string(ledger.Clarify), string(phase.Abandoned),
	}, phase.NewPlan(phase.Feature, false, nil).Names(func(phase.Phase) bool { return true })...)
	if !slices.Equal(got, want) {
		t.Errorf("got  %v\nwant %v", got, want)
	}
}
