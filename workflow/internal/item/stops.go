package item

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/specgate/specgate/workflow/internal/atomicfile"
	"github.com/specgate/specgate/workflow/internal/ledger"
)

// stopsKept is how long a conversation's count outlives its last stop.
const stopsKept = 30 * 24 * time.Hour

// CountStop counts an agent's stop at an unmet gate, up to one more than limit. The count begins again
// only in a new turn, and if the item has moved since the last stop, so that someone who is only asking
// questions is not interrupted at every answer. Gemini CLI forgets, after any tool call, that its agent
// was continued; so a turn is known to be new only once a stop has gone over the limit.
func (it *Item) CountStop(conversation string, continued bool, limit int) (int, error) {
	dir := it.Repo.Private("stops")
	file := filepath.Join(dir, ledger.Hash([]byte(it.Dir + "\x00" + conversation))[:16])
	var count, events int
	if old, err := os.ReadFile(file); err != nil {
		forgetOldStops(dir)
	} else if _, err := fmt.Sscan(string(old), &count, &events); err != nil || count > limit && !continued && events != it.State.Events {
		count = 0
	}
	count = min(max(count, 0), limit) + 1
	return count, atomicfile.Write(file, fmt.Appendln(nil, count, it.State.Events), 0o666)
}

func forgetOldStops(dir string) {
	entries, _ := os.ReadDir(dir) // there may be none yet
	for _, e := range entries {
		if info, err := e.Info(); err == nil && time.Since(info.ModTime()) > stopsKept {
			_ = os.Remove(filepath.Join(dir, e.Name()))
		}
	}
}
