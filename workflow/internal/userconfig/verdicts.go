package userconfig

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/specgate/specgate/workflow/internal/atomicfile"
)

// verdictLife is how long a verdict stands.
const verdictLife = 24 * time.Hour

// The states of a Verdict.
const (
	OK      = "ok"
	Refused = "refused"
	Unknown = "unknown"
)

// Verdict is what one probe showed about a model.
type Verdict struct {
	State  string    `json:"state"`
	Reason string    `json:"reason,omitempty"`
	At     time.Time `json:"at"`
}

// LoadVerdict returns the verdict that stands for a command line. A verdict is filed under the digest
// of the argv that earned it, so a changed flag drops it with no migration.
func LoadVerdict(argv []string, now time.Time) (Verdict, bool) {
	path, err := verdictPath(argv)
	if err != nil {
		return Verdict{}, false
	}
	var v Verdict
	data, err := os.ReadFile(path)
	if err != nil || json.Unmarshal(data, &v) != nil || v.At.After(now) || now.Sub(v.At) >= verdictLife {
		return Verdict{}, false
	}
	return v, true
}

// SaveVerdict files a verdict. Each has a file of its own, so that probes need no lock.
func SaveVerdict(argv []string, v Verdict) error {
	path, err := verdictPath(argv)
	if err != nil {
		return err
	}
	data, err := json.Marshal(v)
	if err != nil {
		return err
	}
	return atomicfile.Write(path, data, 0o600)
}

func verdictPath(argv []string) (string, error) {
	digest := sha256.Sum256(fmt.Appendf(nil, "%q", argv))
	return userPath("XDG_CACHE_HOME", os.UserCacheDir, filepath.Join("models", fmt.Sprintf("%x.json", digest)))
}
