//go:build unix

package adapters_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/specgate/specgate/adapters"
)

const recordings = "../../shared/harness-streams"

// replayed says how each recording must end: with its model, tokens and cost, or with a part of its error.
var replayed = map[string]string{
	"claude-auth":                  "credentials",
	"claude-auth-default-retries":  "credentials",
	"claude-empty":                 "the answer was empty",
	"claude-length":                "exceeded the 128000 output token maximum",
	"claude-success":               "ok claude-sonnet-5-5 100 20 0.0004",
	"claude-unknown-flag":          "unknown option '--no-such-flag' (exit 1)",
	"claude-unknown-model":         "refused",
	"claude-write-denied":          "ok claude-sonnet-5-5 300 60 0.0012",
	"codex-auth":                   "credentials",
	"codex-cut":                    "stream disconnected before completion",
	"codex-empty":                  "the answer was empty",
	"codex-length":                 "max_output_tokens",
	"codex-non-git":                "Not inside a trusted directory",
	"codex-recovered":              "ok  100 20 0.0000",
	"codex-success":                "ok  100 20 0.0000",
	"codex-unknown-flag":           "unexpected argument '--no-such-flag' found (exit 2)",
	"codex-unknown-model":          "refused",
	"codex-write-denied":           "ok  400 80 0.0000",
	"gemini-auth":                  "credentials",
	"gemini-cut":                   "without a finish reason",
	"gemini-empty":                 "empty response",
	"gemini-length":                "ok gemini-2.5-pro 100 20 0.0000", // no sign of the cut: a missing verdict shows it
	"gemini-success":               "ok gemini-2.5-pro 100 20 0.0000",
	"gemini-unknown-flag":          "Unknown arguments: such-flag",
	"gemini-unknown-model":         "refused",
	"gemini-untrusted":             "not running in a trusted directory",
	"gemini-write-denied":          `used the tool "write_file"`,
	"opencode-auth":                "credentials",
	"opencode-empty":               "the answer was empty",
	"opencode-length":              `the reason "length"`,
	"opencode-permission-rejected": `the reason "tool-calls"`,
	"opencode-success":             "ok  100 20 0.0000",
	"opencode-unknown-agent":       `used the tool "write"`,
	"opencode-unknown-flag":        "printed its usage",
	"opencode-unknown-model":       "refused",
	"opencode-unlisted-model":      "Unexpected server error",
	"opencode-write-denied":        "ok  300 60 0.0000",
}

func TestRecordedStreams(t *testing.T) {
	index, err := os.ReadFile(filepath.Join(recordings, "index.tsv"))
	if err != nil {
		t.Skip("the recordings are not beside this checkout")
	}
	for _, row := range strings.Split(strings.TrimSpace(string(index)), "\n")[1:] {
		cells := strings.Split(row, "\t")
		harness, name, exit := cells[0], cells[0]+"-"+cells[1], cells[2]
		t.Run(name, func(t *testing.T) {
			stdout, _ := os.ReadFile(filepath.Join(recordings, name+".stdout")) // a missing file was empty
			stderr, _ := os.ReadFile(filepath.Join(recordings, name+".stderr"))
			f := fake{stdout: string(stdout), stderr: string(stderr), then: "exit " + exit}
			_, result, err := f.run(t, harness, adapters.Request{})
			want, known := replayed[name]
			if !known {
				t.Fatalf("no expectation; got %v", err)
			}
			if errors.Is(err, adapters.ErrModelRefused) != (want == "refused") || errors.Is(err, adapters.ErrCredentials) != (want == "credentials") {
				t.Errorf("error = %v, want %s", err, want)
			}
			if !strings.HasPrefix(want, "ok ") {
				wantError(t, err, want)
				return
			}
			got := fmt.Sprintf("ok %s %d %d %.4f", result.Model, result.InputTokens, result.OutputTokens, result.CostUSD)
			if err != nil || got != want || result.Text != "VERDICT: pass" {
				t.Errorf("got %q, %q, %v; want %q", got, result.Text, err, want)
			}
			events := strings.Split(strings.TrimSpace(f.stdout), "\n")
			for n := range events {
				f.stdout = lines(events[:n]...)
				if _, _, err := f.run(t, harness, adapters.Request{}); err == nil {
					t.Errorf("succeeded when cut to %d lines", n)
				}
			}
		})
	}
}
