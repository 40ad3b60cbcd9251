package specfolder

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// Visit calls visit for each folder, on all cores, and returns the results in the folders' order.
// Memory stays flat as long as a result does not keep the documents that it was made from.
func Visit[T any](ctx context.Context, dirs []string, visit func(dir string) T) ([]T, error) {
	results := make([]T, len(dirs))
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(dirs)) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < len(dirs) && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
				results[i] = visit(dirs[i])
			}
		})
	}
	workers.Wait()
	return results, ctx.Err()
}
