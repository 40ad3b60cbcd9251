package proof

import (
	"fmt"
	"testing"
)

func TestNotice(t *testing.T) {
	for name, c := range map[string]struct{ clean, faulty, want string }{
		"all pass":                    {"pass: a", "pass: a", "missed []"},
		"a test fails":                {"pass: a b", "fail: a! b", "caught [a]"},
		"a script fails":              {"pass", "fail", "caught [fail]"},
		"it loops":                    {"pass: a", "timed-out", "caught [timed-out]"},
		"it does not build":           {"pass: a", "build-failed: pkg?", "unviable []"},
		"a linter stops it":           {"pass: a", "fail", "unviable []"},
		"a coverage threshold":        {"pass: a", "fail: a", "unviable []"},
		"an old failure alone":        {"fail: a! b", "fail: a! b", "missed []"},
		"a new failure beside it":     {"fail: a! b", "fail: a! b!", "caught [b]"},
		"a build failure beside that": {"fail: a! b", "fail: a! pkg?", "unviable []"},
	} {
		if outcome, by := Notice(*ran(c.clean), *ran(c.faulty)); fmt.Sprint(outcome, " ", by) != c.want {
			t.Errorf("%s: got %s %s", name, outcome, by)
		}
	}
}

func TestAnAssertionThatQuotesAMissingNameIsACatch(t *testing.T) {
	faulty := ran("build-failed: ~a")
	for output, want := range map[string]string{
		"AssertionError: no match\n'TypeError: a.reduce is not a function'": "caught",
		"TypeError: lib.sum is not a function":                              "unviable",
	} {
		faulty.Output = output
		if outcome, _ := Notice(*ran("pass: ~a b"), *faulty); string(outcome) != want {
			t.Errorf("%s: got %s", output, outcome)
		}
	}
}

func TestAnAssertionThatAPassingSuitePrintsIsNoCatch(t *testing.T) {
	clean, faulty := ran("pass: ~a b"), ran("build-failed: ~a")
	clean.Output = "retrying after AssertionError: no match"
	faulty.Output = clean.Output + "\nTypeError: lib.sum is not a function"
	if outcome, _ := Notice(*clean, *faulty); outcome != "unviable" {
		t.Errorf("got %s", outcome)
	}
}

func TestATestThatStopsAtAWrongResultHasCaughtIt(t *testing.T) {
	for _, c := range []struct{ faulty, output, want string }{
		{"build-failed: a? b", "TypeError: found.map is not a function", "caught [a]"},
		{"build-failed: a? b", "SyntaxError: Unexpected token", "unviable []"},
		{"build-failed: a? b", "a.ts(1,2): error TS2322: Type 'null'", "unviable []"},
		{"build-failed: file?", "", "unviable []"},
		{"build-failed: old? a b", "", "unviable []"},
	} {
		faulty := ran(c.faulty)
		faulty.Output = c.output
		if outcome, by := stumbled(*ran("fail: a b old?"), *faulty); fmt.Sprint(outcome, " ", by) != c.want {
			t.Errorf("%+v: got %s %s", c, outcome, by)
		}
	}
}

func TestAFileThatNodeCannotReadIsNoCatch(t *testing.T) {
	const unread = "SyntaxError: Unexpected token ';'\n    at wrapSafe (node:internal/modules/cjs/loader:1464:18)"
	for _, c := range []struct{ clean, faulty, want string }{
		{"", unread, "unviable"},
		{"", "name: 'SyntaxError'\nstack: |-\n  compileSourceTextModule (node:internal/modules/esm/utils:346:16)", "unviable"},
		{"", "SyntaxError: Expected property name\n    at JSON.parse (<anonymous>)", "caught"},
		{unread, unread, "caught"},
	} {
		clean, faulty := ran("pass: a"), ran("fail: a!")
		clean.Output, faulty.Output = c.clean, c.faulty
		if outcome, _ := Notice(*clean, *faulty); string(outcome) != c.want {
			t.Errorf("%+v: got %s", c, outcome)
		}
	}
}

func TestALinterCatchesNothing(t *testing.T) {
	const warned = "/w/a.js\n  1:1  warning  Unused\n"
	for _, c := range []struct {
		command, clean, faulty string
		want                   bool
	}{
		{"npm test", "", "/w/a.js\n  3:7  error  Constant", true},
		{"npm test", warned, warned + "  3:7  error  Constant", true},
		{"npm test", warned, warned + "got 3", false},
		{"npm test", "", "/w/a.js\nAssertionError: 3 == 2", false},
		{`test -z "$(gofmt -l .)" && sh test.sh`, "ok\n", "", true},
		{`test -z "$(gofmt -l .)" && sh test.sh`, "ok\n", "got 3", false},
		{"sh test.sh", "ok\n", "", false},
	} {
		clean, faulty := ran("pass"), ran("fail")
		clean.Output, faulty.Output, faulty.Job.Command = c.clean, c.faulty, c.command
		if got := linted(*clean, *faulty, "a.js"); got != c.want {
			t.Errorf("%+v: got %t", c, got)
		}
	}
}

func TestWhichChecksRunTests(t *testing.T) {
	for command, want := range map[string]bool{
		"sh test.sh": true, "eslint . && node test/a.js": true, "./run-specs": true,
		"eslint src test": false, "npx prettier --check src test": false, `test -z "$(gofmt -l .)"`: false,
		"test -f LICENSE": false, "specgate lint": false, "make": false,
	} {
		c := check{compares: true, Sides: Sides{Here: *ran("pass")}}
		if c.Here.Job.Name, c.Here.Job.Command = "", command; c.runsTests() != want {
			t.Errorf("%s: want %t", command, want)
		}
	}
}
