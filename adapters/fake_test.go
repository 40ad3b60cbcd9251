//go:build unix

package adapters_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/specgate/specgate/adapters"
	"github.com/specgate/specgate/adapters/claude"
	"github.com/specgate/specgate/adapters/codex"
	"github.com/specgate/specgate/adapters/cursor"
	"github.com/specgate/specgate/adapters/gemini"
	"github.com/specgate/specgate/adapters/opencode"
)

var harnesses = map[string]adapters.Harness{
	"claude": claude.New(), "codex": codex.New(), "cursor": cursor.New(), "gemini": gemini.New(), "opencode": opencode.New(),
}

// sound holds, for each harness, the shortest stream that answers "fine".
var sound = map[string][]string{
	"claude": {
		`{"type":"system","subtype":"init","model":"m"}`,
		`{"type":"result","subtype":"success","is_error":false,"result":"fine"}`,
	},
	"codex": {
		`{"type":"turn.started"}`,
		`{"type":"item.completed","item":{"type":"agent_message","text":"fine"}}`,
		`{"type":"turn.completed"}`,
	},
	"cursor": {
		`{"type":"system","subtype":"init","model":"M"}`,
		`{"type":"result","subtype":"success","is_error":false,"result":"fine","error":null}`,
	},
	"gemini": {
		`{"type":"init","model":"m"}`,
		`{"type":"message","role":"assistant","content":"fine"}`,
		`{"type":"result","status":"success"}`,
	},
	"opencode": {
		`{"type":"step_start"}`,
		`{"type":"text","part":{"text":"fine"}}`,
		`{"type":"step_finish","part":{"reason":"stop"}}`,
	},
}

func lines(events ...string) string { return strings.Join(events, "\n") + "\n" }

// fake is a real child process that prints a stream and then runs a shell fragment, in its own folder.
type fake struct {
	stdout, stderr, then string
	timeout              time.Duration
}

func (f fake) run(t *testing.T, harness string, req adapters.Request) (dir string, result adapters.Result, err error) {
	t.Helper()
	if dir, err = filepath.EvalSymlinks(t.TempDir()); err != nil {
		t.Fatal(err)
	}
	script := "#!/bin/sh\ncat stderr >&2\ncat stdout\n" + f.then + "\n"
	for name, text := range map[string]string{"program": script, "stdout": f.stdout, "stderr": f.stderr} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	req.Dir = dir
	result, err = adapters.Run(t.Context(), harnesses[harness], req, adapters.Options{Program: filepath.Join(dir, "program"), Timeout: f.timeout})
	return dir, result, err
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("error = %v, want one with %q", err, text)
	}
}
