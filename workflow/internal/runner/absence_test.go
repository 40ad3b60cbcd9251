package runner

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/specgate/specgate/adapters/proc"
)

// Each file is a real run in /repo that exited non-zero. In those named absent-, the tests only name
// what does not exist. In those named real-, an assertion fails or the code under test crashes.
func TestAMissingNameIsNoRed(t *testing.T) {
	files, _ := filepath.Glob("testdata/absence/*.txt")
	if len(files) < 20 {
		t.Fatalf("found only %d recordings", len(files))
	}
	for _, file := range files {
		src, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		want := Fail
		if strings.HasPrefix(filepath.Base(file), "absent-") {
			want = BuildFailed
		}
		// The second root has the word that marks a test, which must not make the code one.
		for _, root := range []string{"/repo", "/tests/repo"} {
			out := newOutput(nil, goPlan{})
			out.absence.root = root
			_, _ = out.Write([]byte(strings.ReplaceAll(string(src), "/repo", root)))
			seen := out.finish()
			if got := seen.outcome(proc.Exit{Code: 1}); got != want {
				t.Errorf("%s in %s: got %s, want %s", file, root, got, want)
			}
		}
	}
}

func TestALoggedMissingNameLeavesAPassAlone(t *testing.T) {
	const text = "TypeError: f is not a function\n    at a.test.js:1:2\nTests:       1 passed, 1 total\n"
	if got := summary(replay(text, 0, 64)); got != "pass jest 1/0/0" {
		t.Errorf("got %q", got)
	}
}

func TestACargoFeatureThatIsNotThereIsAFailureToBuild(t *testing.T) {
	for _, text := range []string{
		"error: the package 'x' does not contain this feature: half\n",
		"error: package `x v1.5.1 (/repo)` does not have the feature `half`\n",
	} {
		if got := summary(replay(text, 101, 64)); !strings.HasPrefix(got, string(BuildFailed)) {
			t.Errorf("%s: got %q", text, got)
		}
	}
}
