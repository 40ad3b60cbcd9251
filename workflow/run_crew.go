package workflow

import (
	"context"
	"slices"
	"sync"

	"github.com/specgate/specgate/workflow/internal/config"
	"github.com/specgate/specgate/workflow/internal/foreman"
	"github.com/specgate/specgate/workflow/internal/gate"
	"github.com/specgate/specgate/workflow/internal/item"
	"github.com/specgate/specgate/workflow/internal/ledger"
	"github.com/specgate/specgate/workflow/internal/phase"
)

// crew lends the engine's operations to a run.
type crew struct {
	// engine acts for the user, and author for the worker. Neither streams the output of tests, which
	// would run together; the evidence has it.
	engine, author Engine
	dir            string
	until          phase.Name
	// needsCritics is set if any critic that reads more than lines is required.
	needsCritics bool

	mu       sync.Mutex
	warnings []string
}

func newCrew(e *Engine, it *item.Item, plan foreman.Plan) *crew {
	c := &crew{engine: *e, dir: plan.Dir, until: plan.Until}
	c.needsCritics = slices.ContainsFunc(it.Critics(ledger.SecurityReview), func(critic config.Critic) bool { return !critic.Optional })
	c.engine.options = Options{Agent: e.options.Agent, Progress: func(message string) {
		c.mu.Lock()
		defer c.mu.Unlock()
		e.progress("%s", message)
	}}
	c.author = c.engine
	c.author.worker = plan.Policy.Worker.Harness
	return c
}

func (c *crew) warn(warning string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !slices.Contains(c.warnings, warning) {
		c.warnings = append(c.warnings, warning)
	}
}

func (c *crew) operations() foreman.Operations {
	e := &c.engine
	return foreman.Operations{
		Advance: func(ctx context.Context) error { return c.tell(e.advanceTo(ctx, c.dir, c.until)) },
		Verify: func(ctx context.Context) error {
			return c.tell(e.Verify(ctx, VerifyRequest{Item: c.dir, Prove: true}))
		},
		Test: func(ctx context.Context, it *item.Item, dir string, test gate.Row) (ledger.Run, string, error) {
			x, err := e.execute(ctx, it, dir, job{test.ID, test.Command, it.Policy.Tests.Timeout})
			return x.Run, x.output, err
		},
		Review: c.review, Declare: c.declare, SetUp: e.setUp, Guidance: guidance, Progress: e.progress, Warn: c.warn,
	}
}

// tell passes on how an operation went. What follows from that is for the gates to say.
func (c *crew) tell(result *Result, err error) error {
	if err != nil {
		return err
	}
	c.engine.progress("%s", result.Message)
	for _, warning := range result.Warnings {
		c.warn(warning)
	}
	return nil
}

func (c *crew) review(ctx context.Context, kind ledger.ReviewKind) (cost float64, err error) {
	result, err := c.engine.Review(ctx, ReviewRequest{Item: c.dir, Kind: string(kind)})
	if err := c.tell(result, err); err != nil {
		return 0, err
	}
	var unavailable string
	for _, r := range result.Reviews {
		if cost += r.CostUSD; r.Reason != "" {
			unavailable = r.Critic + " is unavailable: " + r.Reason
		}
	}
	// With only optional critics, the security review falls to the author.
	if unavailable != "" && result.Code > CodeUnmet && (kind != ledger.SecurityReview || c.needsCritics) {
		return cost, refuse(result.Code, "mend that (see `specgate doctor`), then run `specgate run`", "%s", unavailable)
	}
	return cost, nil
}
