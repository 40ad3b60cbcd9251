package runner

import (
	"slices"
	"strings"

	"github.com/specgate/specgate/workflow/internal/md"
	"github.com/specgate/specgate/workflow/internal/redact"
)

// Verdict is how one test ended.
type Verdict string

// The verdicts, from the mildest.
const (
	Skipped Verdict = "skipped"
	Passed  Verdict = "passed"
	// Unable is a failure that says nothing of behaviour: the test, or its file or package, stopped at a
	// name, module, file or fixture that is missing, failed in its set-up, or was timed out or killed.
	Unable Verdict = "unable"
	// Failed is the test's own verdict: an assertion, or a crash in the code under test.
	Failed Verdict = "failed"
)

var gravity = []Verdict{Skipped, Passed, Unable, Failed}

func graver(a, b Verdict) Verdict {
	if slices.Index(gravity, b) > slices.Index(gravity, a) {
		return b
	}
	return a
}

// Test is a test that a runner told of.
type Test struct {
	// Name tells it from the others, and is the same in any checkout and any run.
	Name    string
	Verdict Verdict
}

// Tests holds each test's verdict by its name.
type Tests map[string]Verdict

// maxTests and maxName bound the memory that names take.
const maxTests, maxName = 500_000, 500

// With lists, in order, the tests that ended in one of these ways.
func (t Tests) With(verdicts ...Verdict) (names []string) {
	for name, verdict := range t {
		if slices.Contains(verdicts, verdict) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// index gives names their stored form. Of two tests with one name, the graver verdict stands.
func index(tests []Test, root string, r *redact.Redactor) Tests {
	all := make(Tests, len(tests))
	inRoot := strings.NewReplacer("file://"+root+"/", "", root+"/", "", root, ".")
	for _, t := range tests {
		if root != "" {
			t.Name = inRoot.Replace(t.Name)
		}
		name := md.Clip(strings.Join(strings.Fields(r.String(t.Name)), " "), maxName)
		all[name] = graver(all[name], t.Verdict)
	}
	return all
}
