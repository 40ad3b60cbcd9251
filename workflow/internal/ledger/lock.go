package ledger

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/gofrs/flock"
)

// Lock keeps other processes from changing the item in dir until unlock is called. The system
// releases it when a process dies, so there is never a stale lock to remove.
func Lock(ctx context.Context, dir string) (unlock func(), err error) {
	// Locking the folder itself leaves no file in the checkout, and works where .git is read-only.
	lock := flock.New(dir, flock.SetFlag(os.O_RDONLY))
	if runtime.GOOS == "windows" {
		lock = flock.New(filepath.Join(os.TempDir(), "specgate-"+Hash([]byte(dir))[:16]+".lock"))
	}
	if _, err := lock.TryLockContext(ctx, 5*time.Millisecond); err != nil {
		return nil, err
	}
	return func() { _ = lock.Unlock() }, nil
}
