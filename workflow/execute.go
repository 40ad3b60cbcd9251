package workflow

import (
	"context"
	"path"
	"strings"
	"time"

	"github.com/specgate/specgate/workflow/internal/config"
	"github.com/specgate/specgate/workflow/internal/gate"
	"github.com/specgate/specgate/workflow/internal/item"
	"github.com/specgate/specgate/workflow/internal/ledger"
	"github.com/specgate/specgate/workflow/internal/logdoc"
	"github.com/specgate/specgate/workflow/internal/runner"
)

// job is a command from the spec or the policy.
type job struct {
	name, command string
	timeout       time.Duration
}

func rowJobs(it *item.Item, rows []gate.Row) []job {
	var jobs []job
	for _, row := range rows {
		if row.Command != "" {
			jobs = append(jobs, job{row.ID, row.Command, it.Policy.Tests.Timeout})
		}
	}
	return jobs
}

// execution is a run whose output is not yet in an evidence file.
type execution struct {
	ledger.Run
	output string
}

// transcribe adds the output to an evidence file, and returns the run with the link to it.
func (x execution) transcribe(t *logdoc.Transcript) ledger.Run {
	x.Link = t.Run(x.Name, x.Run, x.output)
	return x.Run
}

// site is what a run needs to know beside its command.
type site struct {
	workspace *item.Workspace
	policy    *config.Config
	item      string
	// untrusted is set in CI, where a pull request's commands have no use for the job's token.
	untrusted bool
}

func siteOf(it *item.Item) site {
	return site{it.Workspace, it.Policy, it.State.Item.ID, it.Untrusting}
}

// execute runs a job in dir. Only an interruption, or having no shell, is an error.
func (e *Engine) execute(ctx context.Context, it *item.Item, dir string, j job) (execution, error) {
	return e.executeAt(ctx, siteOf(it), dir, j)
}

func (e *Engine) executeAt(ctx context.Context, at site, dir string, j job) (execution, error) {
	env := []string{childMarker + "=" + at.item}
	if at.untrusted {
		env = append(env, "GITHUB_TOKEN=", "GH_TOKEN=", "GH_ENTERPRISE_TOKEN=", "GITHUB_ENTERPRISE_TOKEN=")
	}
	command := at.workspace.Redactor().String(j.command)
	e.progress("%s: %s", j.name, command)
	r, err := runner.Run(ctx, runner.Job{
		Command:  j.command,
		Dir:      dir,
		Env:      env,
		Timeout:  j.timeout,
		Stream:   e.options.Output,
		Reports:  at.policy.Tests.Reports,
		Redactor: at.workspace.Redactor(),
	})
	if err == nil && r.Outcome == runner.Interrupted {
		err = context.Canceled
	}
	return execution{output: r.Output, Run: ledger.Run{
		Name: j.name, Command: command, Key: ledger.Key(j.command),
		Outcome: r.Outcome, ExitCode: r.ExitCode, Millis: r.Duration.Milliseconds(),
		Format: r.Format, Passed: r.Passed, Failed: r.Failed, Skipped: r.Skipped, Tail: tailOf(r),
	}}, err
}

func tailOf(r runner.Result) string {
	const size = 2 << 10
	if r.Outcome == runner.Pass {
		return ""
	}
	return strings.ToValidUTF8(strings.TrimSpace(r.Output[max(0, len(r.Output)-size):]), "")
}

// executeAll runs jobs in the checkout, a command that several share once. A command that does not
// exist is no result, so it ends the whole operation.
func (e *Engine) executeAll(ctx context.Context, it *item.Item, jobs []job) ([]execution, error) {
	done := map[string]execution{}
	var runs []execution
	for _, j := range jobs {
		x, ok := done[j.command]
		if !ok {
			var err error
			if x, err = e.execute(ctx, it, it.Repo.Root(), j); err != nil {
				return nil, err
			}
		}
		if x.Outcome == runner.NotFound {
			output := strings.TrimSpace(x.output)
			return nil, refuse(CodeEnvironment, "install it, or correct the command; nothing was recorded",
				"%s %s: %s", j.name, gate.Failure(x.Run), output[strings.LastIndexByte(output, '\n')+1:])
		}
		x.Name, done[j.command] = j.name, x
		runs = append(runs, x)
	}
	return runs, nil
}

func takenOn(code string) string {
	return "Run on code " + ledger.Short(code) + ", " + time.Now().UTC().Format("2006-01-02 15:04:05 UTC") + "."
}

func publicRun(it *item.Item, run ledger.Run) TestRun {
	file, _, _ := strings.Cut(run.Link, "#")
	return TestRun{
		Name: run.Name, Command: run.Command, Outcome: string(run.Outcome), Seconds: float64(run.Millis) / 1000,
		Passed: run.Passed, Failed: run.Failed, Skipped: run.Skipped, Evidence: path.Join(it.Dir, file), Output: run.Tail,
	}
}
