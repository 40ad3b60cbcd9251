package gate_test

import (
	"fmt"
	"strings"
	"testing"

	gt "github.com/specgate/specgate/workflow/internal/gate/gatetest"
	"github.com/specgate/specgate/workflow/internal/ledger"
	"github.com/specgate/specgate/workflow/internal/phase"
	"github.com/specgate/specgate/workflow/internal/runner"
)

func TestStandings(t *testing.T) {
	type edits = []gt.Edit
	t2CoversBoth := gt.Replace("testing-plan.md", "| A1 |", "| R1.1, A1 |")
	provedT1 := ledger.RowRun{Run: passedT1.Run, Without: "base.md"}
	byTask := ledger.RowRun{Run: gt.Run("task 2", "make huge", runner.Pass)}
	taskTests := gt.Replace("tasks.md", "_Test:_ T2", "_Test:_ `make huge`")
	for name, c := range map[string]struct {
		edits edits
		want  string
	}{
		"a proof and a pass":      {nil, "R1.1 proved [T1]; abuse A1 passes [T2]"},
		"a proof outranks a pass": {edits{t2CoversBoth}, "R1.1 proved [T1]; abuse A1 passes [T2]"},
		"two passes": {edits{t2CoversBoth, ranRows(bothPassed...)},
			"R1.1 passes [T1 T2]; abuse A1 passes [T2]"},
		"a failure outranks all": {edits{t2CoversBoth, ranRows(provedT1, endedT2(runner.Fail))},
			"R1.1 fails [T2]; abuse A1 fails [T2]"},
		"no test is no pass": {edits{ranRows(provedT1, endedT2(runner.NoTests))},
			"R1.1 proved [T1]; abuse A1 fails [T2]"},
		"a run outranks a report": {edits{t2CoversBoth, manualT2, ranRows(passedT1)},
			"R1.1 passes [T1]; abuse A1 reported [T2]"},
		"a doubt is no proof": {edits{onBase(runner.Fail, "fails anyway")}, "R1.1 passes [T1]; abuse A1 passes [T2]"},
		"a task's test": {edits{skipping(phase.TestPlanning), taskTests, ranRows(byTask)},
			"R1.1 reported []; abuse A1 passes [task 2]"},
		"a dropped task's test": {edits{skipping(phase.TestPlanning), taskTests, ranRows(byTask), dropped2},
			"R1.1 reported []; abuse A1 reported []"},
		"other code has no verdict": {edits{codeEdited}, ""},
	} {
		var got []string
		for _, p := range gt.Build(t, c.edits...).Proofs() {
			if p.Abuse {
				p.ID = "abuse " + p.ID
			}
			got = append(got, fmt.Sprintf("%s %s %v", p.ID, p.Standing, p.Rows))
		}
		if got := strings.Join(got, "; "); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
