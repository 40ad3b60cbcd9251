//go:build unix

package runner

import (
	"strings"
	"testing"
)

const goTests = `package a

import ("fmt"; "os"; "testing")

func TestPass(t *testing.T)     { fmt.Print("no newline") }
func TestSkip(t *testing.T)     { t.Skip() }
func TestSubSkip(t *testing.T)  { t.Run("a", func(t *testing.T) { t.Skip() }) }
func TestTable(t *testing.T)    { t.Run("a", func(*testing.T) {}); t.Run("b", func(t *testing.T) { t.Fail() }) }
func TestNested(t *testing.T)   { t.Log("\n--- FAIL: TestInner (0.00s)\nFAIL\tinner\t1s"); fmt.Println("1 failed in 1s") }
func TestExit(t *testing.T)     { os.Exit(1) }
func TestHang(t *testing.T)     { select {} }
`

func TestRealGoTest(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "go.mod", "module m\n\ngo 1.22\n")
	write(t, dir, "a/a_test.go", goTests)
	write(t, dir, "b/b.go", "package b")
	write(t, dir, "_broken/a_test.go", "package a\nvar x = absent")
	for command, want := range map[string]string{
		"go test -run 'TestPass|TestNested' ./...":          "pass go test 2/0/0",
		"go test -run TestSkip ./a":                         "no-tests go test 0/0/1",
		"go test -run TestSubSkip ./a | cat":                "no-tests go test 0/0/1",
		"go test -run TestAbsent ./a":                       "no-tests go test 0/0/0",
		"go test -run TestTable/absent ./a":                 "no-tests go test 0/0/0",
		"go test -run '^(TestPass|TestAbsent)$' ./a":        "no-tests go test 1/0/0",
		"go test -list TestPass ./a":                        "no-tests go test 0/0/0",
		"go test -run TestPass ./a | tail -n 1":             "pass go test 0/0/0",
		"go test -run TestTable ./a || true":                "fail go test 1/1/0",
		"go test -json -run 'TestTable|Skip' ./a":           "fail go test 1/1/2",
		"GOFLAGS= go test -run TestTable ./a":               "fail go test 0/1/0",
		"go test -run TestExit ./a":                         "fail go test 0/0/0",
		"go test -timeout 50ms -run TestHang ./a":           "timed-out go test 0/0/0",
		"go test ./_broken":                                 "build-failed go test 0/0/0",
		"test -z \"$(go build ./b 2>&1; go vet ./b 2>&1)\"": "pass  0/0/0",
	} {
		r := run(t, Job{Command: command, Dir: dir, Env: []string{"GOFLAGS=-vet=off -ldflags=-w", "GOWORK=off"}})
		if got := summary(r); got != want || strings.Contains("\n"+r.Output, "\n=== RUN") {
			t.Errorf("%s: got %q, want %q\n%s", command, got, want, r.Output)
		}
	}
}

func TestSavedGoFlagsAreKept(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "env", "GOFLAGS=-mod=vendor\n")
	if got := verboseGo([]string{"GOENV=" + dir + "/env"}); got != "GOFLAGS=-mod=vendor -test.v=true" {
		t.Errorf("got %s", got)
	}
}
