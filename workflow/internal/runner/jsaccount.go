package runner

import (
	"cmp"
	"encoding/json"
	"encoding/xml"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// jsCase is a line of a JavaScript runner's account. With no titles, it stands for a whole file.
type jsCase struct {
	// Dir is where the runner was started.
	Runner, Dir, File, Project string
	Titles                     []string
	Verdict                    Verdict
	// Error is the message and the stack of a failure, which may yet turn out to be Unable.
	Error string
	// Subtests means that the test's verdict is that of its subtests. Empty is a file or group with no test in it.
	Subtests, Empty bool
	// Exit is the runner's exit code, on its last line.
	Exit int
}

func (c jsCase) path() string {
	file := strings.TrimPrefix(c.File, "file://")
	if filepath.IsAbs(file) || strings.Contains(file, "://") {
		return file
	}
	return filepath.Join(c.Dir, file)
}

// name uses the first depth titles.
func (c jsCase) name(root string, depth int) string {
	place := relativeTo(root, c.path())
	if c.Project != "" {
		place = "[" + c.Project + "] " + place
	}
	return strings.Join(append([]string{place}, c.Titles[:depth]...), " > ")
}

// relativeTo gives a path from the root, if it is inside.
func relativeTo(root, file string) string {
	if rel, err := filepath.Rel(root, file); err == nil && filepath.IsLocal(rel) {
		file = rel
	}
	return filepath.ToSlash(file)
}

// readJSAccounts reads what the plug-ins, Bun and Deno have left in dir.
func readJSAccounts(dir, root string) (all tally) {
	root = resolved(root)       // as runners give their paths
	files, _ := os.ReadDir(dir) // a test may have cleared the temporary folder, and the output then decides
	unexplained := false
	for _, file := range files {
		var cases []jsCase
		switch name := filepath.Join(dir, file.Name()); filepath.Ext(name) {
		case ".jsonl":
			cases = readJSJournal(name)
		case ".xml":
			cases = readJSReport(name)
		}
		t := tallyJS(cases, root)
		unexplained = unexplained || t.failed+t.unable == 0 && slices.ContainsFunc(cases, func(c jsCase) bool { return c.Exit != 0 })
		all.add(t)
	}
	// Something failed that is no test, such as a coverage threshold, so the names are not the whole story.
	all.partial = unexplained
	return all
}

func tallyJS(cases []jsCase, root string) (t tally) {
	onlyEmpty := !slices.ContainsFunc(cases, func(c jsCase) bool { return c.Verdict != "" && !c.Empty })
	slices.SortStableFunc(cases, func(a, b jsCase) int { return cmp.Compare(len(b.Titles), len(a.Titles)) })
	below := map[string]Verdict{}
	for _, c := range cases {
		if t.recognise(c.Runner); onlyEmpty || !slices.Contains(gravity, c.Verdict) {
			continue
		}
		name := c.name(root, len(c.Titles))
		if c.Subtests && below[name] != "" {
			c.Verdict = below[name]
		} else if c.Verdict == Failed {
			c.Verdict = jsFailure{root: root, file: c.path(), text: c.Error}.verdict()
		}
		for depth := 1; depth < len(c.Titles); depth++ {
			group := c.name(root, depth)
			below[group] = graver(below[group], c.Verdict)
		}
		t.record(name, c.Verdict)
	}
	return t
}

func readJSJournal(name string) (cases []jsCase) {
	f, err := os.Open(name)
	if err != nil {
		return nil
	}
	defer f.Close()
	for lines, c := json.NewDecoder(f), (jsCase{}); lines.Decode(&c) == nil; c = (jsCase{}) {
		cases = append(cases, c)
	}
	return cases
}

// jsSuite is a file or a group in the JUnit report of Bun or Deno.
type jsSuite struct {
	Name   string    `xml:"name,attr"`
	Suites []jsSuite `xml:"testsuite"`
	Cases  []struct {
		Name    string    `xml:"name,attr"`
		Skipped *struct{} `xml:"skipped"`
		Error   *struct{} `xml:"error"`
		Failure *struct {
			Type string `xml:"type,attr"`
			Text string `xml:",chardata"`
		} `xml:"failure"`
	} `xml:"testcase"`
}

// readJSReport reads RUNNER-PID.xml, beside which the shim has written the runner's folder.
func readJSReport(name string) []jsCase {
	var report jsSuite
	src, _ := os.ReadFile(name) // what cannot be read does not parse
	if xml.Unmarshal(src, &report) != nil {
		return nil
	}
	runner, _, _ := strings.Cut(filepath.Base(name), "-")
	start := jsCase{Runner: runner + " test", Dir: strings.TrimSuffix(readSource(strings.TrimSuffix(name, "xml")+"dir"), "\n")}
	cases := []jsCase{start}
	for _, file := range report.Suites {
		start.File = file.Name
		cases = append(cases, file.cases(start)...)
	}
	return cases
}

func (s jsSuite) cases(group jsCase) (cases []jsCase) {
	for _, test := range s.Cases {
		c := group
		c.Titles, c.Verdict = slices.Concat(group.Titles, strings.Split(test.Name, " > ")), Passed
		switch failure := test.Failure; {
		case test.Error != nil, failure != nil && failure.Type == "TimeoutError":
			c.Verdict = Unable
		case failure != nil:
			c.Verdict, c.Error = Failed, failure.Text
		case test.Skipped != nil:
			c.Verdict = Skipped
		}
		// Deno lists a test beside its steps.
		c.Subtests = c.Runner == denoFormat && (c.Verdict == Passed || startsWithDigit(c.Error) && strings.Contains(c.Error, " test step"))
		cases = append(cases, c)
	}
	for _, inner := range s.Suites {
		c := group
		c.Titles = slices.Concat(group.Titles, []string{inner.Name})
		cases = append(cases, inner.cases(c)...)
	}
	return cases
}
