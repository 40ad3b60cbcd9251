package item

import (
	"bytes"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/specgate/specgate/workflow/internal/atomicfile"
	"github.com/specgate/specgate/workflow/internal/config"
	"github.com/specgate/specgate/workflow/internal/gate"
	"github.com/specgate/specgate/workflow/internal/ledger"
)

// FileKind says whether a file is the author's to write.
type FileKind int

// The kinds.
const (
	AuthorsFile FileKind = iota
	LedgerFile
	EvidenceFile
	PolicyFile
)

// Classify tells what a path on this machine is, as it is written or through its links, and returns
// the folder that holds the ledger, the evidence folder or the policy folder. It needs no repository.
func Classify(name string) (kind FileKind, holder string) {
	name, _ = filepath.Abs(name) // with no working folder it is empty, and so the author's
	if kind, holder = classify(name); kind != AuthorsFile {
		return kind, holder
	}
	if resolved, err := atomicfile.Resolve(name); err == nil && resolved != name {
		return classify(resolved)
	}
	return AuthorsFile, ""
}

// classify ignores case, as the file systems of macOS and Windows do.
func classify(name string) (FileKind, string) {
	for at := name; filepath.Dir(at) != at; at = filepath.Dir(at) {
		switch base, dir := strings.ToLower(filepath.Base(at)), filepath.Dir(at); {
		case base == ledger.FileName && holdsItem(dir):
			return LedgerFile, dir
		case base == evidenceDir && holdsItem(dir):
			return EvidenceFile, dir
		case base == path.Dir(config.Path):
			return PolicyFile, dir
		}
	}
	return AuthorsFile, ""
}

// holdsItem tells an item's folder from another program's that uses the same names. The log is asked
// too, so that a ledger which was removed or spoilt is not then written by hand.
func holdsItem(dir string) bool {
	if created, _ := ledger.First(beginning(filepath.Join(dir, ledger.FileName))); created.ID != "" {
		return true
	}
	return bytes.Contains(beginning(filepath.Join(dir, gate.LogName)), []byte("<!-- specgate:begin "))
}

// beginning returns the first part of a regular file, or nothing.
func beginning(name string) []byte {
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	f, err := os.Open(name)
	if err != nil {
		return nil
	}
	defer f.Close()
	data, _ := io.ReadAll(io.LimitReader(f, 64<<10))
	return data
}
