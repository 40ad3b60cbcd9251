package runner

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/specgate/specgate/adapters/proc"
)

func summary(r Result) string {
	return fmt.Sprintf("%s %s %d/%d/%d", r.Outcome, r.Format, r.Passed, r.Failed, r.Skipped)
}

// replay feeds text to the readers in writes of the given size.
func replay(text string, code, size int) Result {
	out := newOutput(nil, goPlan{})
	for ; text != ""; text = text[min(size, len(text)):] {
		_, _ = out.Write([]byte(text[:min(size, len(text))]))
	}
	seen := out.finish()
	return Result{
		Outcome: seen.outcome(proc.Exit{Code: code}), Format: strings.Join(seen.formats, ", "), Output: out.kept.text(nil, seen.notes),
		Passed: seen.passed, Failed: seen.failed, Skipped: seen.skipped,
	}
}

// Each file in testdata is a real run, less its stack frames: the command, its output and its exit
// code. The wanted counts are passed/failed/skipped.
func TestRecordedRuns(t *testing.T) {
	for name, want := range map[string]string{
		"pytest-mixed":        "fail pytest 2/1/1",
		"pytest-quiet":        "pass pytest 1/0/0",
		"pytest-skipped":      "no-tests pytest 0/0/1",
		"pytest-deselected":   "no-tests pytest 0/0/0",
		"pytest-missing":      "no-tests pytest 0/0/0",
		"pytest-collect-only": "no-tests pytest 0/0/0",
		"pytest-collection":   "build-failed pytest 0/0/0",
		"pytest-import":       "build-failed pytest 0/0/0",
		"unittest-mixed":      "fail unittest 1/1/1",
		"unittest-skipped":    "no-tests unittest 0/0/1",
		"unittest-none":       "no-tests unittest 0/0/0",
		"unittest-import":     "build-failed unittest 0/0/0",
		"jest-mixed":          "fail jest 1/1/1",
		"jest-pass":           "pass jest 1/0/2",
		"jest-unmatched":      "no-tests jest 0/0/3",
		"jest-none":           "no-tests jest 0/0/0",
		"jest-import":         "build-failed jest 0/0/0",
		"vitest-mixed":        "fail vitest 1/1/1",
		"vitest-pass":         "pass vitest 1/0/2",
		"vitest-unmatched":    "no-tests vitest 0/0/3",
		"vitest-none":         "no-tests vitest 0/0/0",
		"vitest-import":       "build-failed vitest 0/0/0",
		"mocha-mixed":         "fail mocha 1/1/1",
		"mocha-none":          "no-tests mocha 0/0/0",
		"node-mixed":          "fail node --test 1/1/1",
		"node-spec":           "fail node --test 1/1/1",
		"node-unmatched":      "no-tests node --test 0/0/3",
		"node-empty":          "no-tests node --test 0/0/0",
		"node-import":         "build-failed node --test 0/0/0",
		"node-spec-import":    "build-failed node --test 0/0/0",
		"cargo-mixed":         "fail cargo test 1/1/1",
		"cargo-pass":          "pass cargo test 1/0/0",
		"cargo-unmatched":     "no-tests cargo test 0/0/0",
		"cargo-no-run":        "no-tests cargo test 0/0/0",
		"cargo-build":         "build-failed  0/0/0",
	} {
		src, err := os.ReadFile("testdata/" + name + ".txt")
		if err != nil {
			t.Fatal(err)
		}
		text := string(src)
		code, _ := strconv.Atoi(strings.TrimSpace(text[strings.LastIndex(text, "exit ")+len("exit "):]))
		coloured := strings.ReplaceAll(text, "\n", "\x1b[0m\r\n\x1b[32m")
		for _, r := range []Result{replay(text, code, 1<<20), replay(text, code, 1), replay(coloured, code, 7)} {
			if got := summary(r); got != want {
				t.Errorf("%s: got %q, want %q", name, got, want)
			}
		}
		if replay(text, 0, 512).Outcome == Pass && code != 0 {
			t.Errorf("%s passes when its exit code is swallowed", name)
		}
	}
}

func TestTAPAndLookalikes(t *testing.T) {
	for text, want := range map[string]string{
		"1..3\nok 1 a\nok 2 b # SKIP no\nnot ok 3 # TODO\n":        "pass TAP 1/0/2",
		"ok 1\nnot ok 2 - b\n1..2":                                 "fail TAP 1/1/0",
		"1..3\nok 1\n":                                             "fail TAP 1/0/0",
		"1..0 # SKIP no database\n":                                "no-tests TAP 0/0/0",
		"ok\nokay\nok 2 files\nFAIL: none\n0 errors in 3s\n":       "pass  0/0/0",
		"Tests: fine\n5 warnings in 1s\nsignal: ready\nRan away\n": "pass  0/0/0",
	} {
		if got := summary(replay(text, 0, 64)); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func FuzzHowOutputIsSplitChangesNothing(f *testing.F) {
	f.Add("=== RUN   TestA\n--- PASS: TestA (0.00s)\n===\n  \nok  \tp\t1s\n=== RUN   Tes", 3)
	f.Add("%]\nRan  test in \n✔ (\nFAIL:  (\n=  in \n--- FAIL: \n\r\x1b", 1)
	f.Fuzz(func(t *testing.T, text string, size int) {
		whole, split := replay(text, 0, len(text)+1), replay(text, 0, max(size, 1))
		if len(text) < maxLine && (whole.Output != split.Output || summary(whole) != summary(split)) {
			t.Errorf("whole %+v, split %+v", whole, split)
		}
	})
}
