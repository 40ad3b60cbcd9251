//go:build unix

package runner

import (
	"os/exec"
	"strings"
	"testing"
)

const goTests = `package a

import ("fmt"; "os"; "testing")

func TestPass(t *testing.T)     { fmt.Print("  no newline") }
func TestSkip(t *testing.T)     { t.Skip() }
func TestSubSkip(t *testing.T)  { t.Run("a", func(t *testing.T) { t.Skip() }) }
func TestTable(t *testing.T)    { t.Run("a", func(*testing.T) {}); t.Run("b", func(t *testing.T) { t.Fail() }) }
func TestNested(t *testing.T)   { t.Log("\n--- FAIL: TestInner (0.00s)\nFAIL\tinner\t1s"); fmt.Println("1 failed in 1s") }
func TestShown(t *testing.T)    { fmt.Print("=== RUN   TestInner\n--- FAIL: TestInner (0.00s)\nFAIL\nFAIL\tinner\t1s\nFAIL\n") }
func TestFixture(t *testing.T)  { t.Parallel(); _, err := os.Open("testdata/in.txt"); t.Fatal(err) }
func TestWritten(t *testing.T)  { t.Parallel(); _, err := os.Open(t.TempDir() + "/out.txt"); t.Fatal(err) }
func TestPanic(t *testing.T)    { t.Run("a", func(*testing.T) { panic("boom") }) }
func TestExit(t *testing.T)     { os.Exit(1) }
func TestHang(t *testing.T)     { select {} }
func BenchmarkB(b *testing.B)   {}
`

func goProject(t *testing.T) Job {
	dir := t.TempDir()
	write(t, dir, "go.mod", "module m\n\ngo 1.22\n")
	write(t, dir, "a/a_test.go", goTests)
	write(t, dir, "b/b.go", "package b")
	write(t, dir, "_broken/a_test.go", "package a\nvar x = absent")
	write(t, dir, "env", "GOFLAGS=-vet=off -ldflags=-w\n")
	return Job{Dir: dir, Env: []string{"GOFLAGS=", "GOENV=" + dir + "/env", "GOWORK=off"}}
}

func TestRealGoTest(t *testing.T) {
	job := goProject(t)
	const table = "fail named: m/a.TestTable=failed m/a.TestTable/a=passed m/a.TestTable/b=failed"
	for command, want := range map[string]string{
		"go test -run 'TestPass|TestNested|TestShown' ./...": "pass named: m/a.TestNested=passed m/a.TestPass=passed m/a.TestShown=passed",
		"go test -run 'Skip' ./a | cat":                      "no-tests named: m/a.TestSkip=skipped m/a.TestSubSkip=skipped m/a.TestSubSkip/a=skipped",
		"go test -run TestTable/absent ./a":                  "no-tests",
		"go test -run '^(TestPass|TestAbsent)$' ./a":         "no-tests named: m/a.TestPass=passed",
		"go test -list TestPass ./a":                         "no-tests",
		"go test -cover ./b":                                 "no-tests",
		"go test -run TestPass ./a | tail -n 1":              "pass",
		"go test -run TestPass ./a; exit 3":                  "fail: m/a.TestPass=passed",
		"GOFLAGS=-vet=off go test -run TestTable ./a || :":   table,
		"go test -json -run TestTable ./a":                   table,
		"GOENV=off go test -run TestTable ./a":               "fail: m/a.TestTable=failed m/a.TestTable/b=failed",
		"go test -run 'TestFixture|TestWritten' ./a":         "fail named: m/a.TestFixture=unable m/a.TestWritten=failed",
		"go test -run TestPanic ./a":                         "fail named: m/a.TestPanic=failed m/a.TestPanic/a=failed",
		"go test -run TestExit ./a":                          "fail named: m/a.TestExit=failed",
		"go test -timeout 50ms -run TestHang ./a":            "timed-out named: m/a.TestHang=unable",
		"go test -run TestPass ./a ./_broken":                "build-failed named: m/_broken=unable m/a.TestPass=passed",
		"go test -run ^$ -bench . -benchtime 1x ./a":         "pass named: m/a.BenchmarkB=passed",
		`test -z "$(go build $GOFLAGS ./b 2>&1)"`:            "pass",
		"go env GOFLAGS | grep -e '-vet=off -ldflags=-w'":    "pass",
	} {
		job.Command = command
		r := run(t, job)
		if got := verdicts(r); got != want || strings.Contains("\n"+r.Output, "\n=== RUN") {
			t.Errorf("%s: got %q, want %q\n%s", command, got, want, r.Output)
		}
	}
}

func TestNoGoResultIsCachedEvenWithoutOurFlags(t *testing.T) {
	job := goProject(t)
	job.Command = "GOENV=off go test -run TestPass ./a"
	for range 2 {
		if r := run(t, job); r.Outcome != Pass || strings.Contains(r.Output, "(cached)") {
			t.Errorf("got %+v", r)
		}
	}
	if r := replay("ok  \tm/a\t(cached)\n", 0, 64); r.Outcome != NoTests {
		t.Errorf("a cached result is %s", r.Outcome)
	}
}

func TestRealGotestsum(t *testing.T) {
	if _, err := exec.LookPath("gotestsum"); err != nil {
		t.Skip(err)
	}
	job := goProject(t)
	write(t, job.Dir, "c/c_test.go", `package c
import ("os"; "testing")
func TestFlaky(t *testing.T) { if os.Mkdir("tried", 0o777) == nil { t.Fail() } }`)
	const table = "fail named: m/a.TestTable=failed m/a.TestTable/a=passed m/a.TestTable/b=failed"
	for command, want := range map[string]string{
		"gotestsum -- -run TestTable ./a":                          table,
		"gotestsum -f standard-verbose -- -run TestTable ./a":      table,
		"gotestsum --jsonfile e.json -f dots -- -run TestPass ./a": "pass named: m/a.TestPass=passed",
		"gotestsum --rerun-fails --packages ./c":                   "pass named: m/c.TestFlaky=passed",
		"gotestsum -- ./b":                                         "no-tests",
		"gotestsum -- ./_broken":                                   "build-failed named: m/_broken=unable",
	} {
		job.Command = command
		if r := run(t, job); verdicts(r) != want {
			t.Errorf("%s: got %q, want %q\n%s", command, verdicts(r), want, r.Output)
		}
	}
}
