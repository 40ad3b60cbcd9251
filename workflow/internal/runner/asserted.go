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
	// lookupText is an error for something that is not there, or is not what it was taken for.
	lookupText = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)\b(?:(?:Key|Index|Attribute|Type|NoMethod)Error|(?:NullPointer|NullReference|KeyNotFound)Exception)(?:: |[')]?$)|` +
			`^panic: runtime error: (?:invalid memory address|index out of range)|^panic: interface conversion|Call to a member function \S+ on null`)
	})
	// goVerdict is a message of a Go test, places finds the files in a stack, and throwers the line that threw a plain JavaScript error.
	goVerdict = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^ +\S+_test\.go:\d+: `) })
	places    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([^\s"'(\[]+\.\w+)(?::|", line |:line )\d+`) })
	throwers  = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^\s*Error: (?s:.*?)\n\s+(?:at |❯ )(?:.*[ (])?(?:file://)?(\S+?):(\d+)`)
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
	asserted := ShowsAssertion(r.Output)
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
	// A helper may judge a result itself, and throw.
	for _, m := range throwers().FindAllStringSubmatch(r.Output, maxNames) {
		line, _ := strconv.Atoi(m[2])
		text, product := source(m[1], line)
		asserted = asserted || !product && hasPrefix(strings.TrimSpace(text), "throw new Error(", "if ") && strings.Contains(text, "throw new Error(")
	}
	// These have no words for an assertion, so there it is any failure that shows no crash.
	if formats := strings.Split(r.Format, ", "); slices.Contains(formats, goFormat) {
		return strings.Contains(r.Output, "--- FAIL: ") && !containsAny(r.Output, "panic: ", "fatal error: ")
	} else if r.Format == "" || slices.Contains(formats, ctestFormat) || strings.Contains(r.Output, "in test file ") {
		return asserted || !crashText().MatchString(r.Output) && !crashed(proc.Exit{Code: r.ExitCode})
	}
	return asserted
}

// ShowsAssertion reports whether some output has the message of a failed assertion, whoever raised it.
func ShowsAssertion(output string) bool { return assertionText().MatchString(output) }

// Tripped reports whether the tests of a failed run only stumbled, in their own code, over something that was not there.
// They then reached no assertion, and the error came through none of the project's code.
func Tripped(output string, isProduct func(file string) bool) bool {
	return lookupText().MatchString(output) && !ShowsAssertion(output) && !goVerdict().MatchString(output) &&
		!slices.ContainsFunc(places().FindAllStringSubmatch(output, maxNames), func(m []string) bool { return isProduct(m[1]) })
}
