package proof

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/specgate/specgate/workflow/internal/gate"
	"github.com/specgate/specgate/workflow/internal/item"
	"github.com/specgate/specgate/workflow/internal/ledger"
	"github.com/specgate/specgate/workflow/internal/md"
	"github.com/specgate/specgate/workflow/internal/require"
	"github.com/specgate/specgate/workflow/internal/runner"
	"github.com/specgate/specgate/workflow/internal/testdiff"
	"github.com/specgate/specgate/workflow/internal/testrun"
)

// check is one of the repository's checks, with its runs.
type check struct {
	Sides
	compares bool
	// inputs is as in ledger.Run.
	inputs string
	// found is nil until it has been compared. taken are the runs that this took.
	found *ledger.Comparison
	taken []*testrun.Execution
	// settled is set if found is that of an earlier verification.
	settled bool
}

// runChecks runs the checks that apply, but for those that carried gives an earlier run.
func (p *prover) runChecks(ctx context.Context, carried func(*check, testrun.Job) bool) (checks []*check, err error) {
	policy := p.it.Snapshot.Checks()
	for i, job := range testrun.Checks(policy) {
		c := &check{compares: policy[i].Compares(), inputs: p.inputs(policy[i])}
		if checks = append(checks, c); carried(c, job) {
			continue
		}
		if c.Here, err = p.tester.Run(ctx, job); err != nil {
			return nil, err
		}
		if c.Here.Run.Inputs = c.inputs; c.inputs != "" && c.Here.Run.OK() {
			p.remember(p.passFile(job, c.inputs), c.Here)
		}
	}
	return checks, nil
}

// Compare runs an item's checks, unless the tester has, and compares them with the base's. It also holds the change
// to some requirements. It records nothing.
func Compare(ctx context.Context, it *item.Item, t *testrun.Tester, reqs []*require.Requirement) (found []ledger.Comparison, lapsed []ledger.Lapse, err error) {
	p := newProver(it, t)
	checks, err := p.runChecks(ctx, func(*check, testrun.Job) bool { return false })
	if err == nil {
		err = p.compare(ctx, checks)
	}
	if err != nil {
		return nil, nil, err
	}
	holding, err := p.hold(ctx, reqs, checks)
	if err != nil {
		return nil, nil, err
	}
	for _, c := range checks {
		if c.found != nil {
			found = append(found, *c.found)
		}
	}
	return found, holding.lapses(), nil
}

// compare takes the runs that each check's comparison needs. Only an interruption is an error: a
// worktree that cannot be had excuses no failure, and the log says so.
func (p *prover) compare(ctx context.Context, checks []*check) error {
	checks = slices.DeleteFunc(slices.Clone(checks), func(c *check) bool { return !c.compares || c.settled })
	err := p.takeBase(ctx, checks)
	if err == nil {
		err = p.takeWritten(ctx, checks)
	}
	renames, reworked := testdiff.Renames(p.it), testdiff.Reworked(p.it)
	for _, c := range checks {
		c.Renames, c.Reworked, c.Disarmed = renames, reworked, p.cannotFail(c.Here.Job.Command)
		c.found = new(Contrast(c.Sides))
		if c.found.Held = c.held(); err != nil {
			c.found = &ledger.Comparison{Check: c.Here.Job.Name, Unknown: p.it.Workspace.Redactor().String(err.Error())}
		}
	}
	return ctx.Err()
}

// runsTests reports whether a check is one of the tests, by its output or else by the words of what is no linter.
func (c *check) runsTests() bool {
	job := c.Here.Job
	rest := slices.Concat(slices.DeleteFunc(runner.Commands(job.Command), runner.Words.Lints)...)
	words := strings.ReplaceAll(strings.ToLower(job.Name+" "+strings.Join(rest, " ")), "specgate", "")
	named := len(rest) > 0 && (strings.Contains(words, "test") || strings.Contains(words, "spec"))
	return c.compares && (c.Here.Run.Format != "" || named) && !runner.CallsOf(job.Command).OnlyReads()
}

// held reports whether the check has tests that pass on the base, and that could fail here.
func (c *check) held() bool {
	passes := c.Here.Run.OK() || inherited(*c.found)
	return passes && c.runsTests() && !c.Disarmed &&
		(c.Base.Run.Passed > 0 && c.Here.Run.Passed > 0 || c.Base.Run.OK() && c.Base.Run.Format == "")
}

// takeBase gets each check's run on the base, which is taken once for each merge base.
func (p *prover) takeBase(ctx context.Context, checks []*check) error {
	last := p.it.Snapshot.State.Verification
	again := last != nil && last.Data.Code == p.it.Snapshot.Digests.Code
	var due []*check
	var jobs []testrun.Job
	for _, c := range checks {
		known, ok := p.recall(p.baseRunFile(c.Here.Job))
		c.Base = known
		// A failure that a second run on the same code repeats may have come to the base too, with time or with a new tool.
		if _, fresh, _ := failures(c.Here, known); !ok || again && len(fresh) > 0 {
			due, jobs = append(due, c), append(jobs, c.Here.Job)
		}
	}
	ran, err := p.runOn(ctx, testdiff.Nothing, jobs)
	for _, c := range due {
		if err == nil {
			c.Base = *ran[c.Here.Job.Command]
			p.remember(p.baseRunFile(c.Here.Job), c.Base)
		}
	}
	return err
}

// takeWritten runs the base's tests on the branch's code, where the branch's own run does not show that.
func (p *prover) takeWritten(ctx context.Context, checks []*check) error {
	rewrites := p.layers.Rewrites()
	due := slices.DeleteFunc(slices.Clone(checks), func(c *check) bool {
		found := Contrast(c.Sides)
		if !c.Here.Run.OK() && !inherited(found) || !c.Base.Run.OK() && c.Base.Run.Passed == 0 {
			return true
		}
		return !rewrites && len(found.Gone)+len(found.Hidden) == 0 && (c.Here.Named || !p.layers.Differ(testdiff.Product, testdiff.Whole))
	})
	for _, layer := range []testdiff.Layer{testdiff.Product, testdiff.Buildable} {
		var jobs []testrun.Job
		for _, c := range due {
			jobs = append(jobs, c.Here.Job)
		}
		ran, err := p.runOn(ctx, layer, jobs)
		if err != nil {
			return err
		}
		for _, c := range due {
			c.Written, c.taken = merged(c.Written, ran[c.Here.Job.Command]), append(c.taken, ran[c.Here.Job.Command])
		}
		// The branch's code may need its build files, for a new dependency or a new source file.
		due = slices.DeleteFunc(due, func(c *check) bool {
			unbuilt := c.Written.Run.Outcome == runner.BuildFailed || len(c.Written.Tests.With(runner.Unable)) > 0
			return !unbuilt || !p.layers.Differ(testdiff.Product, testdiff.Buildable)
		})
	}
	return nil
}

// merged is the second run, with each verdict that the first one gave.
func merged(first, second *testrun.Execution) *testrun.Execution {
	if first == nil {
		return second
	}
	both := *second
	both.Tests = runner.Tests{}
	maps.Copy(both.Tests, second.Tests)
	for _, name := range first.Tests.With(runner.Passed, runner.Failed) {
		both.Tests[name] = first.Tests[name]
	}
	return &both
}

func inherited(c ledger.Comparison) bool { return len(c.Inherited) > 0 && len(c.Fresh) == 0 }

// transcribe adds the check's run to the evidence, and the other runs where they show anything.
func (c *check) transcribe(e evidence) ledger.Run {
	c.Here.Run.Inherited = c.found != nil && inherited(*c.found)
	run := c.Here.Run
	if run.From == "" {
		run = c.Here.Transcribe(e.transcript)
	}
	if c.found == nil || c.settled {
		return run
	}
	if base := c.Base; run.Inherited {
		base.Output = "" // the same tests fail there
		e.add(&base)
	} else if base.Run.Outcome != "" && (!run.OK() || c.found.Unknown != "") {
		e.add(&c.Base)
	}
	var lists []string
	for _, list := range gate.Listed(*c.found) {
		lists = append(lists, list.Label+":\n  "+strings.Join(list.Tests, "\n  "))
	}
	// The ledger and the log's summary name a few inherited failures in full.
	named := run.Inherited && len(lists) == 1 && len(c.found.Inherited) <= maxListed
	if len(lists) > 0 && !named {
		link := e.transcript.Section(run.Name+" beside the base", "What became of the base's tests:", md.Clip(strings.Join(lists, "\n"), 64<<10))
		if run.From != "" {
			c.found.Link = link
		}
	}
	if len(c.found.Broken)+len(c.found.Unbuilt)+len(c.found.Hidden) > 0 {
		for _, x := range c.taken {
			e.add(x)
		}
	}
	return run
}

// maxListed bounds what the ledger keeps of each list. The evidence has the rest.
const maxListed = 50

func shortened(c ledger.Comparison) ledger.Comparison {
	for _, list := range []*[]string{&c.Inherited, &c.Fresh, &c.Broken, &c.Unbuilt, &c.Gone, &c.Hidden} {
		if rest := len(*list) - maxListed; rest > 1 {
			*list = append((*list)[:maxListed:maxListed], fmt.Sprintf("and %d more, named in the evidence", rest))
		}
	}
	return c
}

// unobserved names the tests that the change's text deletes or skips, less those that a comparison has named.
func unobserved(it *item.Item, checks []*check) (deleted, skipped []string) {
	var seen []string
	for _, c := range checks {
		if c.found != nil {
			seen = slices.Concat(seen, c.found.Gone, c.found.Hidden, c.found.Unbuilt)
		}
	}
	all := strings.Join(seen, "\n")
	named := func(name string) bool { return testdiff.Mentions(all, name) }
	deleted, skipped = testdiff.Changes(it)
	return slices.DeleteFunc(deleted, named), slices.DeleteFunc(skipped, named)
}
