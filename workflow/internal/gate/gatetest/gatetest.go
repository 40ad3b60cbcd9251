// Package gatetest builds snapshots for tests. Each starts as a feature at tier 2 that is in review
// and passes every gate, so that a case states only what differs.
package gatetest

import (
	_ "embed" // for the documents
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/specgate/specgate/specdocs"
	"github.com/specgate/specgate/workflow/internal/config"
	"github.com/specgate/specgate/workflow/internal/gate"
	"github.com/specgate/specgate/workflow/internal/ledger"
	"github.com/specgate/specgate/workflow/internal/phase"
	"github.com/specgate/specgate/workflow/internal/runner"
)

//go:embed testdata/item.txtar
var documents string

// Now are the item's digests. Editing a document leaves them alone, so that it makes no result stale.
var Now = ledger.Digests{Spec: "spec", Code: "code", Change: "change"}

// Item is what a snapshot is built from. Build fills in the State, Route, Spec and Policy.
type Item struct {
	gate.Snapshot
	Created ledger.Created
	Events  []ledger.Payload
	// Files are the documents by name, and Config is the policy as YAML.
	Files  map[string]string
	Config string
	t      testing.TB
}

// Edit is one way in which a case differs.
type Edit = func(*Item)

// Build returns the snapshot of the item after the edits.
func Build(t testing.TB, edits ...Edit) *gate.Snapshot {
	t.Helper()
	t1, t2 := Run("T1", "make empty", runner.Pass), Run("T2", "make huge", runner.Pass)
	it := &Item{t: t, Files: map[string]string{}}
	it.Dir, it.Digests, it.Change = "docs/specs/mean", Now, []gate.ChangedFile{{Path: "mean.go", Lines: 10}}
	it.Created = ledger.Created{ID: "mean", Title: "Mean", Kind: phase.Feature, Base: "main"}
	it.Events = []ledger.Payload{
		ledger.Selected{Tier: 2, Reason: "small"},
		ledger.Advanced{To: phase.Review},
		ledger.TaskTested{Task: "1", Runs: []ledger.Run{t1}},
		ledger.TaskTested{Task: "2", Runs: []ledger.Run{t2}},
		ledger.Verified{Code: Now.Code, Rows: []ledger.RowRun{{Run: t1, Without: "base.md"}, {Run: t2}}},
		ledger.CapabilityNoted{Text: "none is written down"},
		ledger.DocsNoted{Changed: "the manual"},
		Round(ledger.SelfReview, ledger.Report{Reviewer: "author", Reported: true}),
		Round(ledger.SecurityReview, ledger.Report{Reviewer: "author", Reported: true}),
	}
	for _, f := range txtar.Parse([]byte(strings.ReplaceAll(documents, "\r\n", "\n"))).Files {
		it.Files[f.Name] = string(f.Data)
	}
	for _, edit := range edits {
		edit(it)
	}
	fsys := fstest.MapFS{it.Dir + "/" + ledger.FileName: {}}
	for name, text := range it.Files {
		fsys[it.Dir+"/"+name] = &fstest.MapFile{Data: []byte(text)}
	}
	spec, err := specdocs.Read(fsys, it.Dir)
	it.check(err)
	it.Policy, err = config.Parse(config.Path, []byte(it.Config))
	it.check(err)
	it.State = it.fold()
	it.Route = gate.RouteOf(it.State, it.Policy)
	it.Spec = gate.OnRoute(spec, it.Route)
	return &it.Snapshot
}

func (it *Item) fold() *ledger.State {
	l, file := ledger.New(), filepath.Join(it.t.TempDir(), ledger.FileName)
	for _, event := range slices.Insert(it.Events, 0, ledger.Payload(it.Created)) {
		// A consent names the event before it, which has no id until it is stored.
		if c, ok := event.(ledger.Consent); ok && c.After == "" {
			it.check(l.Flush(file, ""))
			c.After = l.State.Head()
			event = c
		}
		it.check(l.Add(time.Unix(0, 0), "author", event))
	}
	return l.State
}

func (it *Item) check(err error) {
	if err != nil {
		it.t.Fatal(err)
	}
}

// Replace changes the first place in a document that has the old text. There must be one.
func Replace(name, old, text string) Edit {
	return func(it *Item) {
		if !strings.Contains(it.Files[name], old) {
			it.t.Fatalf("%s does not have %q", name, old)
		}
		it.Files[name] = strings.Replace(it.Files[name], old, text, 1)
	}
}

// Policy adds a line of YAML to the config.
func Policy(yaml string) Edit { return func(it *Item) { it.Config += yaml + "\n" } }

// With adds events at the end.
func With(events ...ledger.Payload) Edit {
	return func(it *Item) { it.Events = append(it.Events, events...) }
}

// Without takes out the events so far that are stored under a name.
func Without(name string) Edit {
	return func(it *Item) {
		it.Events = slices.DeleteFunc(it.Events, func(p ledger.Payload) bool { return ledger.TypeOf(p) == name })
	}
}

// At puts the item in a phase.
func At(name phase.Name) Edit { return With(ledger.Advanced{To: name}) }

// Run is a run of a command. Any but a pass exits 1.
func Run(name, command string, outcome runner.Outcome) ledger.Run {
	run := ledger.Run{Name: name, Command: command, Key: ledger.Key(command), Outcome: outcome,
		Link: "evidence/01.md#" + name}
	if !run.OK() {
		run.ExitCode = 1
	}
	return run
}

// Round is a round of review of the item as it is now.
func Round(kind ledger.ReviewKind, reports ...ledger.Report) ledger.Reviewed {
	return ledger.Reviewed{Kind: kind, Digests: Now, BlockAt: "major", Reports: reports}
}
