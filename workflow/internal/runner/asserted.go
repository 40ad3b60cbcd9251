package runner

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/specgate/specgate/adapters/proc"
)

// Source gives a line of a file that a failure names, and whether it is the project's code, and no test.
type Source func(file string, line int) (text string, product bool)

var (
	// assertionText is how an assertion's message starts. A quoted line of source starts otherwise.
	assertionText = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^(?:\d+: )?[ \t#]*(?:E +assert |E +Failed: |(?:E +|name: '|(?:Exception in thread "\w+" )?(?:\w+\.)+)?(?:AssertionError|AssertionFailedError|ComparisonFailure)|` +
			`(?:[eE]rror: )?expect\((?:received|jest|locator|\.\.\.)|Error: Snapshot .*mismatched|code: 'ERR_ASSERTION'|operator: (?:ok|notOk|throws|\w*[eE]qual)|Difference \(|` +
			`Failure/Error:(?:.*|\n(?:.+\n)+)\n\s*(?:[eE]xpected|\(.*\)\.\w+\()|But was: |(?:\d+\) )?Failure:(?:$| test)|Failed asserting |Failed test (?:'|at)|` +
			`Assert\.\w+\(?\)? [fF]ail|assertion (?:failed|` + "`" + `)|note: test did not panic|` +
			`.*<<< FAILURE!$|.*Assertion .* failed)`)
	})
	crashText = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^\s*(?:panic: |fatal error: |Traceback \(|Exception in |Unhandled exception|(?:PHP )?Fatal error|at \S.*:\d+)|` +
			`Segmentation fault|SegFault|Aborted|aborted|Sanitizer|Floating point exception|\*\*\*Exception|\] Error 13[2-9]|panicked at |:\d+:in [` + "`" + `']|` +
			`: (?:line )?\d+: |unbound variable|syntax error`)
	})
	// raisers find the file and the line at which an assertion, or one of Rust's panics, was raised.
	raisers = sync.OnceValue(func() (all []*regexp.Regexp) {
		for _, expression := range []string{
			`(?m)^(\S+\.py):(\d+): AssertionError`,
			`(?m)^(\S+\.py):(\d+): in \w+\n.*\n(?:\s+[~^]+\n)?E +(?:assert|AssertionError)`,
			`File "([^"]+)", line (\d+).*\n.*\n(?:\s+[~^]+\n)?AssertionError`,
			`(?:AssertionError|ERR_ASSERTION)(?s:.*?)\n\s+(?:at |❯ |stack: \|-\s+)(?:.*[ (])?(?:file://)?(\S+?):(\d+)`,
			`panicked at (\S+?):(\d+):`,
			`(\S+):(\d+): .*Assertion .* failed`,
		} {
			all = append(all, regexp.MustCompile(expression))
		}
		return all
	})
)

// Asserted reports whether a run failed because a test found a wrong result, and not because the code
// crashed or tripped over an assertion of its own. Where the output does not show which, it did not.
func Asserted(r Result, source Source) bool {
	if r.Outcome != Fail {
		return false
	}
	asserted := assertionText().MatchString(r.Output)
	for _, raiser := range raisers() {
		for _, m := range raiser.FindAllStringSubmatch(r.Output, maxNames) {
			line, _ := strconv.Atoi(m[2])
			text, product := source(m[1], line)
			if product {
				return false
			}
			asserted = asserted || hasPrefix(strings.TrimSpace(text), "assert", "panic!")
		}
	}
	// These have no words for an assertion, so there it is any failure that shows no crash.
	if formats := strings.Split(r.Format, ", "); slices.Contains(formats, goFormat) {
		return strings.Contains(r.Output, "--- FAIL: ") && !containsAny(r.Output, "panic: ", "fatal error: ")
	} else if r.Format == "" || slices.Contains(formats, ctestFormat) || strings.Contains(r.Output, "in test file ") {
		return asserted || !crashText().MatchString(r.Output) && !crashed(proc.Exit{Code: r.ExitCode})
	}
	return asserted
}
