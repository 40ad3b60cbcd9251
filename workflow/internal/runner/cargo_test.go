package runner

import (
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/specgate/specgate/adapters/proc"
)

func TestRecordedRustRunsNameTheirTests(t *testing.T) {
	const it = "tests/it.rs fine=passed tests/it.rs fixture=unable tests/it.rs tests::same=failed"
	for name, want := range map[string]string{
		"cargo-targets": "fail named: a src/lib.rs tests::later=skipped a src/lib.rs tests::panics=passed " +
			"a src/lib.rs tests::same=passed " + it,
		"cargo-doc":       "fail named: a src/lib.rs - one=failed",
		"cargo-quiet":     "fail: fixture=unable tests::same=failed",
		"cargo-nocapture": "fail named: " + it,
		"cargo-abort":     "fail named: tests/crash.rs a_fine=passed tests/crash.rs deep=failed",
		"cargo-no-unwind": "fail named: ab src/lib.rs past=failed",
		"nextest-mixed": "fail named: a tests::panics=passed a tests::same=passed a::crash a_fine=passed a::crash deep=failed " +
			"a::it fine=passed a::it fixture=unable a::it tests::same=failed",
		"nextest-none": "no-tests",
	} {
		src, err := os.ReadFile("testdata/" + name + ".txt")
		if err != nil {
			t.Fatal(err)
		}
		text := string(src)
		code, _ := strconv.Atoi(strings.TrimSpace(text[strings.LastIndex(text, "exit ")+len("exit "):]))
		out := newOutput(nil, goPlan{})
		_, _ = out.Write(src)
		seen := out.finish()
		got := verdicts(Result{Outcome: seen.outcome(proc.Exit{Code: code}), Named: seen.named(), Tests: index(seen.tests, "", nil)})
		if got != want {
			t.Errorf("%s:\n got %q\nwant %q", name, got, want)
		}
	}
}
