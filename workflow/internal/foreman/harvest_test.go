package foreman

import (
	"reflect"
	"testing"

	gt "github.com/specgate/specgate/workflow/internal/gate/gatetest"
	"github.com/specgate/specgate/workflow/internal/item"
	"github.com/specgate/specgate/workflow/internal/ledger"
	"github.com/specgate/specgate/workflow/internal/phase"
)

func TestSortEvents(t *testing.T) {
	s := gt.Build(t)
	var (
		stuck     = &ledger.Noted{Title: "Stuck", Blockers: "which currency?"}
		fine      = &ledger.Noted{Title: "Done", Blockers: "None."}
		ownReview = new(gt.Round(ledger.SelfReview, ledger.Report{Reported: true}))
		docs      = &ledger.DocsNoted{Changed: "the manual"}
	)
	added := []ledger.Payload{
		stuck, &ledger.TaskTested{Task: "1"}, &ledger.Assessed{}, &ledger.TaskTested{Task: "2"},
		&ledger.TaskDropped{Task: "2"}, ownReview, docs, fine,
	}
	for _, c := range []struct {
		work       assignment
		statements []ledger.Payload
		ignored    []string
	}{
		{assignment{phase: phase.Review, code: true}, []ledger.Payload{stuck, ownReview, docs, fine},
			[]string{"task", "task-dropped"}},
		{taskAssignment(s.Tasks()[0]), []ledger.Payload{stuck, docs, fine}, []string{"task", "task-dropped", "reviewed"}},
		{assignment{phase: phase.Design, spec: true}, []ledger.Payload{stuck, fine},
			[]string{"task", "task-dropped", "reviewed", "docs"}},
	} {
		var got harvest
		(&shift{assignment: c.work, it: &item.Item{Snapshot: s}}).sortEvents(&got, added)
		want := harvest{statements: c.statements, ignored: c.ignored, blockers: "which currency?",
			overstepped: []string{"dropped task 2"}}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s:\n got %+v\nwant %+v", c.work, got, want)
		}
	}
}
