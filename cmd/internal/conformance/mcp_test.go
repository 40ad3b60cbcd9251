//go:build conformance && linux

package conformance

import (
	"os"
	"path/filepath"
	"testing"
)

// mcpClient is the official TypeScript SDK, which checks every result against the tool's output schema.
const mcpClient = "@modelcontextprotocol/sdk@1.32.3"

func TestTheTypeScriptClient(t *testing.T) {
	s := newSandbox(t, nil)
	s.write(".specgate/config.yaml", "checks:\n  - {name: slow, run: sleep 11 && test -f README.md}\n")
	s.commit()
	script, err := os.ReadFile("testdata/client.mjs")
	if err != nil {
		t.Fatal(err)
	}
	s.write("~/client.mjs", string(script))
	s.must("ln", "-s", filepath.Join(os.Getenv(cacheVariable), "node_modules"), s.path("~/node_modules"))
	s.must("node", s.path("~/client.mjs"))
	s.must("specgate", "check")
}
