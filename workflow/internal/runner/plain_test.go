//go:build unix

package runner

import (
	"os/exec"
	"strings"
	"testing"
)

func need(t *testing.T, programs ...string) {
	t.Helper()
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			t.Skip(err)
		}
	}
}

func TestAScriptThatLacksSomethingIsNoRed(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "fixture.sh", "set -e\ncat fixtures/in.txt")
	write(t, dir, "inner.sh", "absent_function")
	write(t, dir, "calls.sh", "sh absent.sh")
	write(t, dir, "lib.sh", "")
	write(t, dir, "wrong.sh", "echo 'FAIL: key: not found'; exit 1")
	for command, want := range map[string]Outcome{
		"sh fixture.sh":               BuildFailed,
		"sh inner.sh":                 BuildFailed,
		"bash inner.sh":               BuildFailed,
		"sh calls.sh":                 BuildFailed,
		". ./lib.sh; absent_function": BuildFailed,
		"sh wrong.sh < absent.txt":    BuildFailed,
		"bash absent.sh":              NotFound,
		"env absent-program":          NotFound,
		"sh wrong.sh":                 Fail,
		"cat absent.txt || true":      Pass,
		"kill -ABRT $$":               Fail,
		"sh -c 'kill -SEGV $$'; true": Fail,
	} {
		if r := run(t, Job{Command: command, Dir: dir}); r.Outcome != want {
			t.Errorf("%q: got %s, want %s\n%s", command, r.Outcome, want, r.Output)
		}
	}
}

func TestWhatInterpretersSayOfALack(t *testing.T) {
	for line, want := range map[string]Outcome{
		"Can't locate Absent.pm in @INC (you may need to install the Absent module)":       BuildFailed,
		"Undefined subroutine &main::absent called at t.pl line 1.":                        BuildFailed,
		"t.rb:1:in `require': cannot load such file -- absent (LoadError)":                 BuildFailed,
		"test.rb:1:in `check': undefined method `absent' for Slug:Module (NoMethodError)":  BuildFailed,
		"t.rb:1:in `<main>': undefined method `size' for nil:NilClass (NoMethodError)":     Fail,
		"PHP Fatal error:  Uncaught Error: Call to undefined function absent() in t.php:1": BuildFailed,
		"./t: symbol lookup error: ./t: undefined symbol: absent":                          BuildFailed,
		"t.c:3:9: warning: implicit declaration of function 'puts'":                        Fail,
		"t.c:12: error: Failure!": Fail,
	} {
		if got := replay(line+"\n", 1, 64).Outcome; got != want {
			t.Errorf("%s: got %s, want %s", line, got, want)
		}
	}
}

func TestRealMakeAndC(t *testing.T) {
	need(t, "make", "cc")
	dir := t.TempDir()
	write(t, dir, "Makefile", "%.run: %.c\n\tcc -o $* $<\n\t./$*\ntest:\nneeds: absent.c\ntool:\n\tabsent-tool\nkilled:\n\tkill -9 $$$$\n")
	write(t, dir, "assert.c", "#include <assert.h>\nint main(void) { assert(0); }")
	write(t, dir, "link.c", "int absent(void); int main(void) { absent(); }")
	write(t, dir, "header.c", `#include "absent.h"`)
	for command, want := range map[string]Outcome{
		"make assert.run":      Fail,
		"make link.run":        BuildFailed,
		"make header.run":      BuildFailed,
		"make needs":           BuildFailed,
		"make tool":            BuildFailed,
		"make other":           NotFound,
		"make killed":          Killed,
		"make test":            NoTests,
		"make test && sh -c :": Pass,
	} {
		if r := run(t, Job{Command: command, Dir: dir, Env: []string{"LC_ALL=C", "MAKELEVEL="}}); r.Outcome != want {
			t.Errorf("%q: got %s, want %s\n%s", command, r.Outcome, want, r.Output)
		}
	}
}

func TestRealCtest(t *testing.T) {
	need(t, "ctest")
	dir := t.TempDir()
	write(t, dir, "CTestTestfile.cmake", `
add_test(ok true)
add_test("bad one" sh -c "echo '1 passed in 1s'; exit 1")
add_test(unbuilt ./absent)
add_test(fixture cat in.txt)
add_test(abort sh -c "kill -ABRT $$")
add_test(killed sh -c "kill -KILL $$")
add_test(off true)
set_tests_properties(off PROPERTIES DISABLED ON)`)
	for command, want := range map[string]string{
		"ctest -j2":                        "fail named: abort=failed bad one=failed fixture=unable killed=unable off=skipped ok=passed unbuilt=unable",
		"ctest -V -R ok":                   "pass named: ok=passed",
		"ctest -R unbuilt":                 "build-failed named: unbuilt=unable",
		"ctest -R absent":                  "no-tests",
		"ctest -N":                         "no-tests",
		"ctest -R absent --no-tests=error": "no-tests",
		"mkdir empty; cd empty; ctest":     "no-tests",
	} {
		if r := run(t, Job{Command: command, Dir: dir}); verdicts(r) != want || strings.Contains(r.Format, ",") {
			t.Errorf("%s: got %q from %s, want %q\n%s", command, verdicts(r), r.Format, want, r.Output)
		}
	}
}
