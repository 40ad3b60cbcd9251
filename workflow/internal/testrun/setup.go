package testrun

import (
	"context"

	"github.com/specgate/specgate/workflow/internal/gate"
	"github.com/specgate/specgate/workflow/internal/refusal"
	"github.com/specgate/specgate/workflow/internal/runner"
)

// SetUp runs the policy's setup command in a worktree.
func (t *Tester) SetUp(ctx context.Context) error {
	if t.Policy.Tests.Setup == "" {
		return nil
	}
	x, err := t.execute(ctx, Job{Name: "setup", Command: t.Policy.Tests.Setup, Timeout: t.Policy.Tests.Timeout})
	if err == nil && !x.Run.OK() && x.Run.Outcome != runner.NoTests {
		return refusal.New(refusal.Environment, "mend tests.setup in the config; nothing was recorded",
			"in the temporary worktree, the setup command %s", gate.Failure(x.Run))
	}
	return err
}
