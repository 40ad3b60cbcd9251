package runner

import (
	"cmp"
	"slices"
	"strings"
)

// goPackage follows the tests of one package until its last line.
type goPackage struct {
	// tests are in the order of their start, so each comes after its parent.
	tests  []*goTest
	byName map[string]*goTest
	// current is the test that is printing, and root the top-level one whose subtests' results may follow.
	current *goTest
	root    string
	// closed is set by the test binary's own PASS or FAIL, which a crash leaves out.
	closed bool
	// stopped tells of a time-out or a kill.
	stopped Outcome
	// quiet means that a result came without a start, so that tests which passed are not shown.
	quiet, noTests bool
	piece          string
}

type goTest struct {
	name string
	// verdict is empty while it runs, and below is the gravest among its subtests.
	verdict, below          Verdict
	parent                  *goTest
	paused, lacking, isRoot bool
}

func (p *goPackage) start(name string) *goTest {
	test := &goTest{name: strings.Clone(name), isRoot: !strings.Contains(name, "/")}
	// A subtest's own name may have a slash in it.
	for i := strings.LastIndexByte(name, '/'); i > 0 && test.parent == nil; i = strings.LastIndexByte(name[:i], '/') {
		if parent := p.byName[name[:i]]; parent != nil && (parent.verdict == "" || p.quiet) {
			test.parent = parent
		}
	}
	if len(p.tests) < maxTests {
		p.tests, p.byName[test.name] = append(p.tests, test), test
	}
	p.current, p.closed = test, false
	return test
}

func (p *goPackage) result(text string, indented bool) {
	name, rest, _ := strings.Cut(text[len("--- PASS: "):], " (")
	root, _, sub := strings.Cut(name, "/")
	if !strings.HasSuffix(rest, "s)") || indented && (!sub || root != p.root) {
		return // something that a test logged
	}
	test := p.byName[name]
	if test == nil {
		p.quiet = p.quiet || !hasPrefix(name, "Benchmark")
		test = p.start(name)
	}
	p.root, p.current = root, test
	switch text[4:8] {
	case "FAIL":
		test.verdict = Failed
	case "SKIP":
		test.verdict = graver(test.verdict, Skipped)
	default:
		test.verdict = graver(test.verdict, Passed)
	}
}

// benchmark takes "BenchmarkA-8  100  5 ns/op", in which 8 is the number of cores.
func (p *goPackage) benchmark(line string) {
	name := strings.Fields(line)[0]
	p.start(strings.TrimSuffix(cmp.Or(strings.TrimRight(name, "0123456789"), name), "-")).verdict = Passed
}

// print takes any other line. lacking means that it tells of a missing file or program.
func (p *goPackage) print(line string, lacking bool) {
	switch {
	case line == "PASS", line == "FAIL":
		p.closed = true
	case hasPrefix(line, "=== PAUSE ", "=== CONT  ", "=== NAME  "):
		if p.current = p.byName[strings.TrimSpace(line[len("=== CONT  "):])]; p.current != nil {
			p.current.paused = line[4] == 'P'
		}
	case hasPrefix(line, "panic: test timed out after ", "*** Test killed"):
		p.stopped = TimedOut
	case hasPrefix(line, "signal: killed", "signal: terminated", "signal: interrupt"):
		p.stopped = cmp.Or(p.stopped, Killed)
	case lacking && p.current != nil:
		p.current.lacking = true
	case !hasPrefix(line, "        ") && strings.Contains(line, "--- "):
		// A test that prints without a newline has its result glued to its own output.
		if glued := line[strings.LastIndex(line, "--- "):]; hasPrefix(glued, "--- PASS: ", "--- FAIL: ", "--- SKIP: ") {
			if name, _, _ := strings.Cut(glued[len("--- PASS: "):], " ("); p.byName[name] != nil {
				p.result(glued, false)
			}
		}
	}
}

// running returns the last top-level test that has started and not ended.
func (p *goPackage) running() *goTest {
	for _, test := range slices.Backward(p.tests) {
		if test.verdict == "" && test.isRoot && !test.paused {
			return test
		}
	}
	return nil
}

func (p *goPackage) failures() bool {
	return slices.ContainsFunc(p.tests, func(test *goTest) bool { return test.verdict == Failed })
}

// dropNested forgets the tests of a go test that a running test has started, if that is what has just ended.
func (p *goPackage) dropNested() bool {
	outer := p.running()
	if !p.closed || outer == nil {
		return false
	}
	from := slices.Index(p.tests, outer) + 1
	own := slices.DeleteFunc(p.tests[from:], func(test *goTest) bool { return !strings.HasPrefix(test.name, outer.name+"/") })
	p.tests, p.closed, p.current = p.tests[:from+len(own)], false, outer
	return true
}

// sum counts leaves, so a test whose subtests were all skipped is no pass. failed is the package's own word.
func (p *goPackage) sum(prefix string, failed bool) (t tally) {
	t.recognise(goFormat)
	culprit := p.culprit()
	for _, test := range slices.Backward(p.tests) {
		verdict := test.settle(test == culprit, failed)
		switch {
		case verdict == "":
			continue
		case test.below == "", verdict != test.below:
			t.record(prefix+test.name, verdict)
		default:
			t.groups = append(t.groups, Test{prefix + test.name, verdict})
		}
		if test.parent != nil {
			test.parent.below = graver(test.parent.below, verdict)
		}
	}
	if t.partial = p.quiet; failed {
		t.cause = p.stopped
	}
	if failed && t.failed+t.unable == 0 { // TestMain, or a race after the last test
		t.verdict = cmp.Or(p.stopped, Fail)
	}
	return t
}

// culprit returns the test that ended the process, if only one was running.
func (p *goPackage) culprit() (found *goTest) {
	// A subtest's result is printed with its parent's, so all but the last of them may have ended.
	for _, test := range p.tests {
		if test.verdict != "" || test.paused {
			continue
		}
		if found != nil && test.isRoot || p.stopped != "" {
			return nil
		}
		found = test
	}
	return found
}

// settle gives a test's verdict once those of its subtests are known, or none if it does not count.
func (test *goTest) settle(culprit, packageFailed bool) Verdict {
	verdict := test.verdict
	switch {
	case !packageFailed && (verdict == "" || verdict == Failed):
		return ""
	case test.below == Unable, test.below == Failed:
		return test.below
	case culprit:
		verdict = Failed
	case verdict == "":
		return Unable
	case verdict == Passed && test.below == Skipped:
		return Skipped
	}
	if verdict == Failed && test.lacking {
		return Unable
	}
	return verdict
}
