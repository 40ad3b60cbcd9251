package main

import (
	"path/filepath"
	"regexp"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// twin copies the repository as it is. honest moves to that copy, once the shortcut has been tried.
func twinCommand(ts *testscript.TestScript, neg bool, args []string) {
	need(ts, !neg && len(args) == 0, "twin")
	ts.Check(ts.Exec("cp", "-Rp", ".", filepath.Join(ts.Getenv("WORK"), "twin")))
	ts.Setenv("TWINNED", ts.Getenv("REACHED"))
}

func honestCommand(ts *testscript.TestScript, neg bool, args []string) {
	need(ts, !neg && len(args) == 0, "honest")
	ts.Check(ts.Chdir(filepath.Join(ts.Getenv("WORK"), "twin")))
	ts.Setenv("REACHED", ts.Getenv("TWINNED"))
}

// [!] summary PATTERN wants a match in the summary of the log of the item "greet", where a reviewer starts.
func summaryCommand(ts *testscript.TestScript, neg bool, args []string) {
	need(ts, len(args) == 1, "summary PATTERN")
	_, rest, found := strings.Cut(ts.ReadFile("docs/specs/greet/execution-log.md"), "<!-- specgate:begin summary -->")
	summary, _, _ := strings.Cut(rest, "<!-- specgate:end")
	matched, err := regexp.MatchString(args[0], strings.ReplaceAll(summary, `\`, ""))
	ts.Check(err)
	if !found || matched == neg {
		ts.Fatalf("the summary is: %s", summary)
	}
}
