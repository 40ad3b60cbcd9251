package runner

import (
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/specgate/specgate/workflow/internal/md"
)

// readJUnit names the test cases, and does not trust the totals in the attributes. It ignores other XML.
func readJUnit(name string) (t tally, err error) {
	file, err := os.Open(name)
	if err != nil {
		return t, err
	}
	defer file.Close()
	decoder := xml.NewDecoder(file)
	// Only names could be misread, and they are made valid UTF-8 later.
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	suite := ""
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) || err != nil && len(t.formats) == 0 {
			return t, nil
		} else if err != nil {
			return t, err
		}
		switch start, ok := token.(xml.StartElement); {
		case !ok:
		case start.Name.Local == "testsuites" || start.Name.Local == "testsuite":
			t.recognise("JUnit XML")
			if i := slices.IndexFunc(start.Attr, func(a xml.Attr) bool { return a.Name.Local == "name" }); i >= 0 {
				suite = start.Attr[i].Value
			}
		case len(t.formats) == 0:
			return t, nil
		case start.Name.Local == "testcase":
			var c testCase
			if err := decoder.DecodeElement(&c, &start); err != nil {
				return t, err
			}
			t.record(c.fullName(suite), c.verdict())
		}
	}
}

// testCase leaves out flakyFailure, rerunFailure and their kin: they are earlier tries, and the last one decides.
type testCase struct {
	Name      string    `xml:"name,attr"`
	Classname string    `xml:"classname,attr"`
	Status    string    `xml:"status,attr"`
	Failure   []problem `xml:"failure"`
	Error     []problem `xml:"error"`
	Warning   *problem  `xml:"warning"`
	Skipped   *struct{} `xml:"skipped"`
}

type problem struct {
	Type    string `xml:"type,attr"`
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

func (c testCase) fullName(suite string) string {
	group, name := cmp.Or(c.Classname, suite), withoutHashes(strings.TrimSuffix(c.Name, "()"))
	if name == group || strings.HasPrefix(name, group+".") {
		return name
	}
	return md.Join(" ", group, name)
}

// withoutHashes drops the "@1b6d3586" that Java prints for a parameter with no toString.
func withoutHashes(name string) string {
	parts := strings.Split(name, "@")
	for i := 1; i < len(parts); i++ {
		rest := strings.TrimLeft(parts[i], "0123456789abcdef")
		if digits := len(parts[i]) - len(rest); digits >= 5 && digits <= 8 && (rest == "" || hasPrefix(rest, ",", "]", ")", " ")) {
			parts[i] = rest
		}
	}
	return strings.Join(parts, "@")
}

func (c testCase) verdict() Verdict {
	problems := slices.Concat(c.Failure, c.Error)
	// PHPUnit 9 files a risky test under errors, and passes it.
	problems = slices.DeleteFunc(problems, func(p problem) bool { return isRisky(p.Type) })
	switch {
	case len(problems) > 0 && c.unable(problems[0]):
		return Unable
	case len(problems) > 0:
		return Failed
	case c.Skipped != nil, slices.Contains([]string{"notrun", "disabled", "skipped"}, c.Status):
		return Skipped
	case c.Warning != nil && !strings.Contains(c.Warning.Text, "deprecated"): // PHPUnit 9 stopped the test, and exits with 0
		return Skipped
	}
	return Passed
}

func (c testCase) unable(p problem) bool {
	// Runners make up such a test for a class that could not be set up.
	if slices.Contains([]string{"", "initializationError", "classMethod", "executionError"}, c.Name) ||
		len(c.Error) > 0 && c.Name == c.Classname {
		return true
	}
	if hasPrefix(p.Message, "collection failure", "failed on setup", "failed on teardown", "ImportError", "ModuleNotFoundError", "Cannot find module") {
		return true
	}
	if strings.Contains(p.Text, ".php:") || hasPrefix(p.Type, `PHPUnit\`) {
		return phpUnable(p.Text)
	}
	text := p.Text
	if !strings.HasPrefix(text, p.Type) {
		text = p.Type + ": " + p.Message + "\n" + text
	}
	return stackOf(text, c.Classname).unable(c.Name)
}
