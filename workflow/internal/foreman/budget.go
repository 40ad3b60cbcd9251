package foreman

import (
	"fmt"
	"strings"
	"sync"

	"github.com/specgate/specgate/workflow/internal/config"
	"github.com/specgate/specgate/workflow/internal/md"
	"github.com/specgate/specgate/workflow/internal/refusal"
)

// What to do about a budget that is spent. The next run has a fresh one.
const (
	checkProgress = "read in the log how far the work has come"
	checkAttempts = "read the attempts under Workers in the log, and mend the cause or advise the next worker with `specgate note`"
)

// budget counts what one run has used.
type budget struct {
	limits config.Run

	mu   sync.Mutex
	used map[string]int
	cost float64
}

func (b *budget) pay(cost float64) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.cost += cost
}

// affordable is asked before a start, because a harness tells its cost only at its end.
func (b *budget) affordable() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.limits.MaxCost > 0 && b.cost >= b.limits.MaxCost {
		return stop(refusal.Unmet, checkProgress, "the cost budget of USD %g is spent, with USD %.4f used (run.maxCost)", b.limits.MaxCost, b.cost)
	}
	return nil
}

// claim takes one of an assignment's attempts, and returns its number. setback is how the last one ended.
func (b *budget) claim(a assignment, setback string) (int, error) {
	if err := b.affordable(); err != nil {
		return 0, err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.used[a.key] >= b.limits.Attempts {
		message := fmt.Sprintf("%s is not done after %s (run.attempts): %s", a, md.Count(b.used[a.key], "attempt", "attempts"), setback)
		return 0, stop(refusal.Unmet, checkAttempts, "%s", strings.TrimSuffix(message, ": "))
	}
	b.used[a.key]++
	return b.used[a.key], nil
}

// refund gives an attempt back. A conflict is no fault of the worker's, and each one means that other
// work was merged, so they come to an end.
func (b *budget) refund(a assignment) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.used[a.key] = max(0, b.used[a.key]-1)
}
