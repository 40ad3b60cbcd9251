package runner

import (
	"encoding/xml"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"mvdan.cc/sh/v3/syntax"
)

// reports finds the JUnit files that a run writes, and leaves out those of earlier runs.
type reports struct {
	dir          string
	globs, named []string
	before       map[string]fs.FileInfo
}

// watchReports notes the files that match globs, and the XML files that the command itself names.
func watchReports(dir string, globs []string, script *syntax.File) reports {
	r := reports{dir: dir, globs: globs}
	for node := range syntax.Preorder(script) {
		if word, ok := node.(*syntax.Word); ok {
			if text := literal(word); strings.HasSuffix(text, ".xml") && strings.Contains(text, "=") {
				r.named = append(r.named, text[strings.LastIndexByte(text, '=')+1:])
			}
		}
	}
	r.before = r.list()
	return r
}

func (r reports) list() map[string]fs.FileInfo {
	names := slices.Clone(r.named)
	for _, glob := range r.globs {
		// The patterns were validated with the config. A folder means the reports in it.
		glob = strings.TrimSuffix(strings.TrimPrefix(glob, "./"), "/")
		if !strings.HasSuffix(glob, ".xml") {
			glob += "{,/**/*.xml}"
		}
		found, _ := doublestar.Glob(os.DirFS(filepath.Clean(r.dir)), glob, doublestar.WithNoFollow())
		names = append(names, found...)
	}
	files := map[string]fs.FileInfo{}
	for _, name := range names {
		if !filepath.IsAbs(name) {
			name = filepath.Join(r.dir, name)
		}
		if info, err := os.Stat(name); err == nil && info.Mode().IsRegular() {
			files[name] = info
		}
	}
	return files
}

func (r reports) read() tally {
	var total tally
	now := r.list()
	for _, name := range slices.Sorted(maps.Keys(now)) {
		if old := r.before[name]; old != nil && old.ModTime().Equal(now[name].ModTime()) && old.Size() == now[name].Size() {
			continue
		}
		t, err := readJUnit(name)
		if err != nil {
			t.verdict = NoTests
			t.notes = append(t.notes, "cannot read the report "+filepath.Base(name)+": "+err.Error())
		}
		total.add(t)
	}
	return total
}

// readJUnit counts the test cases, and does not trust the totals in the attributes. It ignores other XML.
func readJUnit(name string) (t tally, err error) {
	file, err := os.Open(name)
	if err != nil {
		return t, err
	}
	defer file.Close()
	decoder := xml.NewDecoder(file)
	// Only names could be misread, and they are made valid UTF-8 later.
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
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
		case len(t.formats) == 0:
			return t, nil
		case start.Name.Local == "testcase":
			var c testCase
			if err := decoder.DecodeElement(&c, &start); err != nil {
				return t, err
			}
			c.count(&t)
		}
	}
}

type testCase struct {
	Status  string    `xml:"status,attr"`
	Failure *struct{} `xml:"failure"`
	Skipped *struct{} `xml:"skipped"`
	Error   *struct {
		Message string `xml:"message,attr"`
	} `xml:"error"`
}

func (c testCase) count(t *tally) {
	switch {
	case c.Error != nil && c.Error.Message == "collection failure":
		t.verdict = BuildFailed
	case c.Failure != nil || c.Error != nil:
		t.failed++
	case c.Skipped != nil || c.Status == "notrun" || c.Status == "disabled":
		t.skipped++
	default:
		t.passed++
	}
}
