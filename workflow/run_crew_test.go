package workflow

import (
	"reflect"
	"testing"

	"github.com/specgate/specgate/workflow/internal/events"
	"github.com/specgate/specgate/workflow/internal/ledger"
	"github.com/specgate/specgate/workflow/internal/phase"
	"github.com/specgate/specgate/workflow/internal/repo/repotest"
)

func TestWhatAWorkerMayStateCanBeDeclared(t *testing.T) {
	c := &crew{author: *NewEngine(repotest.New(t).Dir, Options{}), dir: "none"}
	state := &ledger.State{Findings: []*ledger.Finding{{}}}
	worker := events.Worker{State: state, Phase: phase.Selection, Code: true, Spec: true}
	// A blank event stands for its type, but for these, which are a worker's word only with an account in them.
	statements := []ledger.Payload{
		&ledger.Verified{Reports: []ledger.Account{{}}},
		&ledger.Reviewed{Kind: ledger.SelfReview, Reports: []ledger.Report{{Reported: true}}},
	}
	for _, blank := range ledger.Types {
		statements = append(statements, reflect.New(reflect.TypeOf(blank)).Interface().(ledger.Payload))
	}
	defer func() {
		if fault := recover(); fault != nil {
			t.Errorf("%v; does each type of event have a row in events/table.go?", fault)
		}
	}()
	for _, statement := range statements {
		if !events.Of(statement).FromWorker(statement, worker).Taken {
			continue
		}
		// With no such item an operation refuses, which shows that one was reached.
		why, err := c.Declare(t.Context(), ledger.Digests{}, statement)
		if why == "" || err != nil {
			t.Errorf("%T: %v", statement, err)
		}
	}
}
