package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/testscript"
)

// worker is `project` with a fake claude, qualified, as the policy's worker; see testdata/worker.txtar.
// Its arguments are further lines for the policy's run section.
func workerCommand(ts *testscript.TestScript, neg bool, args []string) {
	need(ts, !neg, "worker [SETTING…]")
	unpack(ts, "worker")
	for _, setting := range args {
		appendCommand(ts, false, []string{".specgate/config.yaml", "  " + setting})
	}
	program := filepath.Join(ts.Getenv("WORK"), "claude")
	ts.Check(os.Chmod(program, 0o755))
	writeFile(ts, filepath.Join(ts.Getenv("XDG_CONFIG_HOME"), "specgate", "config.yaml"),
		fmt.Sprintf("harnesses:\n  claude: {path: %q, qualified: {version: 1.2.3, by: maintainer}}\n", program))
	projectCommand(ts, false, nil)
}
