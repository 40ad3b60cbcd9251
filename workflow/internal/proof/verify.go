package proof

import (
	"cmp"
	"context"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/specgate/specgate/workflow/internal/gate"
	"github.com/specgate/specgate/workflow/internal/item"
	"github.com/specgate/specgate/workflow/internal/ledger"
	"github.com/specgate/specgate/workflow/internal/logdoc"
	"github.com/specgate/specgate/workflow/internal/phase"
	"github.com/specgate/specgate/workflow/internal/refusal"
	"github.com/specgate/specgate/workflow/internal/runner"
	"github.com/specgate/specgate/workflow/internal/testdiff"
	"github.com/specgate/specgate/workflow/internal/testrun"
)

// row is a row that was run on the current code.
type row struct {
	Runs
	// kept is its last verification, if what that found on the base still holds.
	kept *ledger.RowRun
	// reworded are the criteria whose words have changed since its red.
	reworded []string
}

// Depth says what a verification does beyond running the rows and the checks.
type Depth struct {
	// Prove tries each row that passes on the merge base, and compares each check with the base's. Without it,
	// that is done only for what was tried before, and for rows with a red, which a variable or an ignored file could have caused.
	Prove bool
	// Mutate plants faults in the change. Without it, that is done only if the tests caught none the last time,
	// and for a refactoring that adds much code.
	Mutate bool
}

// Verify runs the item's rows and checks, and records them with the author's reports.
func Verify(ctx context.Context, tx *item.Tx, t *testrun.Tester, reports []ledger.Account, depth Depth) (ledger.Verified, error) {
	it, s, p := tx.Item, tx.Snapshot(), newProver(tx.Item, t)
	event := ledger.Verified{Code: s.Digests.Code, MergeBase: it.Base.MergeBase, Reports: reports, Concerns: testdiff.Concerns(it), Words: s.Words()}
	event.Prove = depth.Prove || p.provedAlready()
	last := s.State.Verification
	comparing := depth.Prove || s.State.Item.Kind == phase.Refactor || last != nil && len(last.Data.Compared) > 0
	event.Inapplicable = s.Inapplicable()
	inherited, err := it.Inherited()
	if err != nil {
		return event, err
	}
	p.needsNames = len(inherited.All)+len(s.Rows()) > 0
	var rows []*row
	var checks []*check
	var holding *holding
	changed, err := t.Aside(it, tx.Unlocked)(ctx, func() error {
		ran, err := t.RunAll(ctx, t.Rows(s.Rows()))
		if err == nil {
			// Where a row has just run the same command, that run is the newer word.
			checks, err = p.runChecks(ctx, func(c *check, job testrun.Job) bool { return !t.HasRun(job) && p.carry(c, job, comparing) })
		}
		if err == nil {
			rows, err = p.prove(ctx, ran, depth.Prove)
		}
		if err == nil {
			event.Mutation, err = p.mutation(ctx, rows, checks, depth.Mutate)
		}
		p.closeLab() // before the next worktree, which takes over its copy of the dependencies
		if err == nil && comparing {
			err = p.compare(ctx, checks)
		}
		if err == nil {
			holding, err = p.hold(ctx, inherited.Current(), checks)
		}
		return err
	})
	if err != nil {
		return event, err
	}
	evidence := evidence{tx.Transcript("verify", "Verification", t.About(event.Code)), map[*testrun.Execution]bool{}}
	for _, r := range rows {
		event.Rows = append(event.Rows, p.conclude(r, evidence))
		p.promise(&event.Rows[len(event.Rows)-1], r, checks, inherited)
	}
	holding.record(&event, evidence, inherited)
	if files := p.layers.Codeless(); len(files) > 0 && slices.ContainsFunc(event.Rows, ledger.RowRun.Proved) {
		event.Concerns = append(event.Concerns, it.Workspace.Redactor().String("The proof rests on no change to code, only to: "+gate.List(files)))
	}
	for _, c := range checks {
		event.Checks = append(event.Checks, c.transcribe(evidence))
		if c.found != nil {
			event.Compared = append(event.Compared, shortened(*c.found))
		}
	}
	event.Mutable = p.layers.Mutable()
	event.DeletedTests, event.SkippedTests = unobserved(it, checks)
	event.Changed, event.Evidence = changed, tx.Attach(evidence.transcript)
	tx.Record(event)
	return event, nil
}

func (p *prover) provedAlready() bool {
	current, _ := p.it.Snapshot.Verification()
	return current != nil && current.Prove && current.MergeBase == p.it.Base.MergeBase && maps.Equal(current.Words, p.it.Snapshot.Words())
}

// evidence writes each run in a worktree once, however many rows share it.
type evidence struct {
	transcript *logdoc.Transcript
	written    map[*testrun.Execution]bool
}

func (e evidence) add(x *testrun.Execution) {
	if x != nil && !e.written[x] {
		x.Shared = false
		x.Run, e.written[x] = x.TranscribeSought(e.transcript), true
	}
}

func (p *prover) prove(ctx context.Context, ran []testrun.Execution, all bool) (rows []*row, err error) {
	s := p.it.Snapshot
	covers, retest, earlier := map[string][]string{}, map[string]bool{}, map[string]*ledger.RowRun{}
	for _, r := range s.Rows() {
		covers[r.ID], retest[r.ID] = r.Covers, r.Retest
	}
	last := cmp.Or(s.State.Verification, &ledger.Stamped[ledger.Verified]{}).Data
	for i, r := range last.Rows {
		earlier[r.Name+"\x00"+r.Key] = &last.Rows[i]
	}
	var due []*Runs
	for _, x := range ran {
		r := &row{Runs: Runs{Here: x}}
		if rows = append(rows, r); !x.Run.OK() || retest[x.Job.Name] {
			continue
		}
		p.takeRed(r, covers[x.Job.Name])
		before := earlier[x.Job.Name+"\x00"+x.Run.Key]
		if before != nil && len(s.Reworded(last.Words, covers[x.Job.Name])) == 0 && p.holds(*before, last, r, all) {
			r.kept = before
		} else if all || r.Red != nil || before != nil && before.Proved() && before.Ground() != ledger.ByRed {
			due = append(due, &r.Runs)
		}
	}
	if err = p.try(ctx, due, false); err == nil {
		err = p.seek(ctx, due)
	}
	if err == nil || all || ctx.Err() != nil {
		return rows, err
	}
	// Nobody asked for a worktree, so a sandbox that allows none must not stop the verification.
	p.tester.Progress("the reds cannot be confirmed on the base: %s", refusal.Text(err))
	for _, r := range due {
		r.Base, r.Control, r.Additions, r.Fault, r.Tried = nil, nil, nil, nil, 0
	}
	return rows, nil
}

func (p *prover) takeRed(r *row, covers []string) {
	s := p.it.Snapshot
	if red, taken := s.State.Reds[r.Here.Run.Key]; taken && p.stands(red, r.Here.Job.Command) {
		r.Red, r.RedSure, r.reworded = &red.Run, red.On == p.it.Base.MergeBase, s.Reworded(red.Words, covers)
	} else {
		r.RedLapsed = taken
	}
}

// holds reports whether what a row's last verification found on the base need not be sought again. A
// failure there is tied to the base and to its own test; but one who asks gets it from the very same files.
func (p *prover) holds(before ledger.RowRun, last ledger.Verified, r *row, asked bool) bool {
	s := p.it.Snapshot
	sameCode, onBase := last.Code == s.Digests.Code, before.Ground() == ledger.ByBase
	switch {
	case len(last.Words) == 0: // the first release judged by exit codes
		return false
	case before.Base == nil || last.MergeBase != p.it.Base.MergeBase || len(s.State.Lost) > 0 || len(last.Changed) > 0:
		return false
	case onBase && !turned(recalled(*before.Base), r.Here):
		return false
	case asked || !onBase:
		return sameCode && asked == onBase
	}
	return sameCode || before.Base.Mark != "" && before.Base.Mark == p.mark(r.Here.Job.Command, before.Base.Failing)
}

// mark is that of a failure on the base. It also covers the build files and the data that were laid over it.
func (p *prover) mark(command string, failing []string) string {
	key := strings.Join(append([]string{command}, failing...), "\x00")
	if _, known := p.marks[key]; !known {
		if p.marks[key] = p.layers.Mark(command, failing); p.marks[key] != "" {
			p.marks[key] = ledger.Key(p.marks[key] + p.layers.Surroundings())[:16]
		}
	}
	return p.marks[key]
}

// conclude weighs a row, and adds the runs that decide it to the evidence.
func (p *prover) conclude(r *row, e evidence) ledger.RowRun {
	result := ledger.RowRun{Run: r.Here.Transcribe(e.transcript)}
	if r.kept != nil {
		run := result.Run
		result = *r.kept
		result.Run = run
	} else {
		e.add(r.Base)
		if e.add(r.Additions); r.Control != nil && !r.Control.Run.OK() {
			e.add(r.Control)
			result.Bare = true
		}
		if r.Fault != nil {
			e.add(&r.Fault.Run)
		}
		v := Weigh(r.Runs)
		if result.Mutant, result.Faults = v.Mutant, r.Tried; v.Mutant != nil {
			names := witnesses(r.Fault.Run, r.Here)
			result.Catchers = slices.DeleteFunc(slices.Clone(r.Fault.Run.Run.Failing), func(name string) bool { return !slices.Contains(names, name) })
		}
		if result.Without, result.Doubt = v.Without, v.Doubt; r.Base != nil {
			result.Base = new(r.Base.Run)
		}
		if v.Without != "" && v.Doubt == "" {
			names := witnesses(*r.Base, r.Here)
			result.Base.Failing = names[:min(len(names), len(result.Base.Failing))]
			result.Base.Mark = p.mark(r.Here.Job.Command, result.Base.Failing)
		} else if result.Ground() == ledger.ByRed {
			result.Reworded = r.reworded
		}
	}
	result.Vacuous = !result.Proved() && result.OK() && p.cannotFail(r.Here.Job.Command)
	return result
}

func (p *prover) cannotFail(command string) bool {
	return runner.CannotFail(command, func(file string) []byte {
		src, _ := fs.ReadFile(p.it.Workspace.FS, file) // what cannot be read may fail
		return src
	})
}
