package runner

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
)

// maxOpen bounds the tests and packages that are remembered while they run.
const maxOpen = 50000

// goReader reads go test: plain, -v and -json. It counts leaves, so a test whose subtests were all
// skipped is no pass.
type goReader struct {
	total tally
	plan  goPlan
	// open holds the packages that have not ended, by name under -json and as "" otherwise.
	open      map[string]*goPackage
	inPackage bool
	// silent counts the packages that said "ok" and named no test.
	silent int
}

type goPackage struct {
	tally
	parents map[string]bool
	// root is the top-level test whose subtests may follow.
	root    string
	noTests bool
}

func newGoReader(plan goPlan) *goReader { return &goReader{plan: plan, open: map[string]*goPackage{}} }

func (g *goReader) pkg(name string) *goPackage {
	p := g.open[name]
	if p == nil {
		if p = (&goPackage{parents: map[string]bool{}}); len(g.open) < maxOpen {
			g.open[name] = p
		}
	}
	return p
}

func (g *goReader) read(line, text string) {
	if !hasPrefix(line, `{"Time":`, `{"Action":`) {
		g.readText("", line, text)
		return
	}
	var event struct{ Action, Package, Output string }
	if json.Unmarshal([]byte(line), &event) == nil && event.Action == "output" && event.Package != "" {
		line = strings.TrimSuffix(event.Output, "\n")
		g.readText(event.Package, line, strings.TrimLeft(line, " "))
	}
}

func (g *goReader) readText(name, line, text string) {
	switch {
	case hasPrefix(line, "=== RUN   "):
		g.inPackage = name == ""
		g.pkg(name).start(line[len("=== RUN   "):])
	case hasPrefix(text, "--- PASS: ", "--- FAIL: ", "--- SKIP: "):
		g.result(g.pkg(name), text, len(line) > len(text))
	case hasPrefix(line, "ok  \t", "FAIL\t", "?   \t"):
		g.end(name, line)
	case hasPrefix(line, "Benchmark") && strings.Contains(line, " ns/op"):
		g.pkg(name).passed++
	case line == "testing: warning: no tests to run":
		g.pkg(name).noTests = true
	case hasPrefix(line, "panic: test timed out after "):
		g.pkg(name).verdict = TimedOut
	case hasPrefix(line, "signal: ", "*** Test killed"):
		g.pkg(name).cause = Killed
	case line == "no packages to test":
		g.total.recognise("go test")
	default:
		// A test that prints without a newline has its result glued to its own output.
		if i := strings.Index(line, "--- "); g.inPackage && i > 0 && line[0] != ' ' && hasPrefix(line[i:], "--- PASS: ", "--- FAIL: ", "--- SKIP: ") {
			g.result(g.pkg(name), line[i:], false)
		}
	}
}

func (p *goPackage) start(test string) {
	if i := strings.LastIndexByte(test, '/'); i > 0 && len(p.parents) < maxOpen && len(test) < 512 {
		for ; i > 0 && !p.parents[test[:i]]; i = strings.LastIndexByte(test[:i], '/') {
			p.parents[strings.Clone(test[:i])] = true
		}
	}
}

func (g *goReader) result(p *goPackage, text string, indented bool) {
	test, rest, _ := strings.Cut(text[len("--- PASS: "):], " (")
	root, _, sub := strings.Cut(test, "/")
	if !strings.HasSuffix(rest, "s)") || indented && (!sub || root != p.root) {
		return // something that a test logged
	}
	p.root = root
	p.recognise("go test")
	switch status := text[4:8]; {
	case status == "FAIL":
		p.fail(test)
	case p.parents[test]:
	case status == "SKIP":
		p.skipped++
	default:
		p.passed++
		g.plan.wanted = slices.DeleteFunc(g.plan.wanted, func(want string) bool { return strings.Contains("^"+root+"$", want) })
	}
}

// fail counts a test unless a subtest already stands for it. Either may be printed first.
func (p *goPackage) fail(test string) {
	for i, known := range p.failedTests {
		if strings.HasPrefix(known, test+"/") {
			return
		}
		if strings.HasPrefix(test, known+"/") {
			p.failedTests[i] = strings.Clone(test)
			return
		}
	}
	p.failed++
	p.failedTests = addName(p.failedTests, test)
}

// end takes a package's last line, which overrules anything that its tests printed.
func (g *goReader) end(name, line string) {
	p := g.pkg(name)
	delete(g.open, name)
	g.inPackage = false
	g.total.recognise("go test")
	switch {
	case p.noTests && line[0] != 'F', strings.Contains(line, "[no tests to run]"), line[0] == '?':
	case strings.HasSuffix(line, "[build failed]"), strings.HasSuffix(line, "[setup failed]"):
		g.total.verdict = BuildFailed
	case line[0] == 'F':
		p.verdict, p.cause = cmp.Or(p.verdict, p.cause, Fail), ""
		g.total.add(p.tally)
	case p.passed+p.skipped == 0:
		g.silent++
	default:
		g.total.add(tally{passed: p.passed, skipped: p.skipped})
	}
}

func (g *goReader) finish() tally {
	for _, p := range g.open {
		g.total.add(p.tally)
	}
	t := g.total
	// A direct run is verbose, so a package that named no test ran none: -list, -count=0, an early exit.
	t.uncounted = g.silent > 0 && !g.plan.direct && t.skipped == 0
	if len(g.plan.wanted) > 0 && t.failed == 0 && t.verdict == "" && len(t.formats) > 0 {
		t.missing = true
		t.notes = append(t.notes, "no test that matches "+strings.Join(g.plan.wanted, " or ")+" ran to a pass")
	}
	return t
}
