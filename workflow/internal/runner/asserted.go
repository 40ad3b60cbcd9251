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
			`assert(?:\.\w+)?\((?:received|function)\b|Assert\.\w+\(?\)? [fF]ail|assertion (?:failed|` + "`" + `)|note: test did not panic|` +
			`.*<<< FAILURE!$|.*Assertion .* failed)`)
	})
	crashText = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^\s*(?:panic: |fatal error: |Traceback \(|Exception in |Unhandled exception|(?:PHP )?Fatal error|at \S.*:\d+)|` +
			`Segmentation fault|SegFault|Aborted|aborted|Sanitizer|Floating point exception|\*\*\*Exception|\] Error 13[2-9]|panicked at |:\d+:in [` + "`" + `']|` +
			`: (?:line )?\d+: |unbound variable|syntax error`)
	})
	// lookupText is an error for something that is not there, or is not what it was taken for.
	lookupText = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)\b(?:(?:Key|Index|Attribute|Type|NoMethod)Error|(?:NullPointer|NullReference|KeyNotFound)Exception)(?:: |[:')]?$)|^no entry found for key|^called .Option::unwrap\(\). on|^index out of bounds: |` +
			`^panic: runtime error: (?:invalid memory address|index out of range)|^panic: interface conversion|Call to a member function \S+ on null`)
	})
	// goVerdict is a message of a Go test, and places finds the lines of a stack. throws and catches are for their source.
	goVerdict = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^ +\S+_test\.go:\d+: `) })
	places    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([^\s"'(\[]+\.\w+)(?::|", line |:line )(\d+)`) })
	throws    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\s*(?:if\b.*)?(?:throw new \w*Error\(|raise[ (])`) })
	catches   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b(?:catch|except|rescue)\b`) })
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
	// Go has no words for an assertion, so there it is any failure that shows no crash.
	formats := strings.Split(r.Format, ", ")
	if slices.Contains(formats, goFormat) {
		return strings.Contains(r.Output, "--- FAIL: ") && !containsAny(r.Output, "panic: ", "fatal error: ")
	}
	if asserted || thrownByTest(r.Output, source) {
		return true
	}
	// Nor have these.
	wordless := r.Format == "" || slices.Contains(formats, ctestFormat) || strings.Contains(r.Output, "in test file ")
	return wordless && !crashText().MatchString(r.Output) && !crashed(proc.Exit{Code: r.ExitCode})
}

// thrownByTest reports whether a test judged a result itself, and threw. The error came through none of the
// project's code, and does not stand for one that was caught.
func thrownByTest(output string, source Source) (thrown bool) {
	const nearby = 4
	for _, m := range places().FindAllStringSubmatch(output, maxNames) {
		line, _ := strconv.Atoi(m[2])
		text, product := source(m[1], line)
		if product {
			return false
		}
		own := throws().MatchString(text)
		for above := 0; own && above <= nearby; above++ {
			text, _ = source(m[1], line-above)
			own = !catches().MatchString(text)
		}
		thrown = thrown || own
	}
	return thrown
}

// ShowsAssertion reports whether some output has the message of a failed assertion, whoever raised it.
func ShowsAssertion(output string) bool { return assertionText().MatchString(output) }

// Tripped reports whether the tests of a failed run only stumbled, in their own code, over something that was not there.
// They then reached no assertion, and the error came through none of the project's code.
func Tripped(output string, isProduct func(file string) bool) bool {
	return lookupText().MatchString(output) && !ShowsAssertion(output) && !goVerdict().MatchString(output) &&
		!slices.ContainsFunc(places().FindAllStringSubmatch(output, maxNames), func(m []string) bool { return isProduct(m[1]) })
}
