package harnessfile

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/specgate/specgate/workflow/internal/refusal"
)

func add(path ...string) Edit {
	return JSON(Commented, func(d *Document) error {
		_, err := d.Add(true, path...)
		return err
	})
}

func remove(path ...string) Edit {
	return JSON(Commented, func(d *Document) error { return d.Remove(path...) })
}

func TestAddFollowsTheLayoutAndRemoveRestoresIt(t *testing.T) {
	for name, c := range map[string]struct{ before, after string }{
		"no file":        {"", "{\n  \"a\": {\n    \"b\": true\n  }\n}\n"},
		"order and text": {"{\n    \"z\": 1.50,\n    \"m\": \"\\u00e9\"\n}", "{\n    \"z\": 1.50,\n    \"m\": \"\\u00e9\",\n    \"a\": {\n        \"b\": true\n    }\n}"},
		"tabs and CRLF":  {"{\r\n\t\"z\": 1\r\n}\r\n", "{\r\n\t\"z\": 1,\r\n\t\"a\": {\r\n\t\t\"b\": true\r\n\t}\r\n}\r\n"},
		"one line":       {`{"a":{"z":1},"y":2}`, `{"a":{"z":1, "b": true},"y":2}`},
		"comment":        {"{\n  \"a\": {\n    \"z\": 1 // why\n  }\n}", "{\n  \"a\": {\n    \"z\": 1, // why\n    \"b\": true\n  }\n}"},
		"only a comment": {"{\n  \"a\": {\n    // none\n  }\n}", "{\n  \"a\": {\n    // none\n    \"b\": true\n  }\n}"},
		"trailing comma": {"{\"a\": {\n  \"z\": 1,\n}}", "{\"a\": {\n  \"z\": 1,\n  \"b\": true,\n}}"},
		"marked":         {"\uFEFF{\"z\": 1}", "\uFEFF{\"z\": 1, \"a\": {\"b\":true}}"},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := add("a", "b")([]byte(c.before))
			if err != nil || string(got) != c.after {
				t.Fatalf("added: %q, %v\nwant   %q", got, err, c.after)
			}
			if got, err = remove("a", "b")(got); err != nil || string(got) != c.before {
				t.Errorf("removed: %q, %v\nwant     %q", got, err, c.before)
			}
		})
	}
}

func TestRemoveAnywhere(t *testing.T) {
	for before, after := range map[string]string{
		`{"k": 1, "z": 2}`:                     `{"z": 2}`,
		`{"a": 0, "k": 1, "z": 2}`:             `{"a": 0, "z": 2}`,
		"{\n  \"k\": 1,\n  \"z\": 2\n}":        "{\n  \"z\": 2\n}",
		"{\"a\": 0, // mine\n \"k\": 1 }":      "{\"a\": 0 // mine\n }",
		"{ // mine\n \"k\": 1, \"z\": 2}":      "{ // mine\n \"z\": 2}",
		"{\"k\": 1 /* mine */, \"z\": [ 1 ]}":  "{/* mine */ \"z\": [ 1 ]}",
		`{"z": {"k": "only at the top goes"}}`: `{"z": {"k": "only at the top goes"}}`,
	} {
		if got, err := remove("k")([]byte(before)); err != nil || string(got) != after {
			t.Errorf("%q became %q, %v; want %q", before, got, err, after)
		}
	}
}

func TestWhatIsThereIsNotRewritten(t *testing.T) {
	for _, text := range []string{`{"a":{"b":false}}`, `{"a":{"b":null}}`, `{ "\u0061" : {"b":true} }`} {
		path := fileWith(t, text)
		before, _ := os.Stat(path)
		change, err := Apply(path, 0o600, add("a", "b"))
		if after, _ := os.Stat(path); err != nil || change.Changed() || !os.SameFile(before, after) {
			t.Errorf("%s was rewritten as %s, %v", text, change.New, err)
		}
	}
}

func TestAnOddFileIsReportedAndLeftAlone(t *testing.T) {
	for text, want := range map[string]string{
		"[]":                      `:1: the top level is not an object`,
		"{\n\"a\": null}":         `:2: "a" is not an object`,
		`{"a": {}, "a": {}}`:      `:1: "a" is given twice`,
		`{"a": {"b": {}}}`:        `:1: "a.b" is not an array`,
		"{\n\n\"a\": oops}":       `:3: not valid JSON: invalid literal: oops`,
		"{\"z\": 1 // comment\n}": `: not valid JSON: this file may not have comments or trailing commas`,
	} {
		path := fileWith(t, text)
		_, err := Apply(path, 0o600, JSON(Strict, func(d *Document) error {
			_, _ = d.Add(1, "first")
			return d.Append(1, "a", "b")
		}))
		if _, ok := errors.AsType[*refusal.Error](err); !ok || !strings.HasSuffix(err.Error(), path+want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
		if got, _ := os.ReadFile(path); string(got) != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestApplyKeepsTheModeAndTheLink(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("no modes")
	}
	target := fileWith(t, "{}")
	link := filepath.Join(t.TempDir(), "link.json")
	if err := errors.Join(os.Chmod(target, 0o640), os.Symlink(target, link)); err != nil {
		t.Fatal(err)
	}
	if _, err := Apply(link, 0o600, add("a")); err != nil {
		t.Fatal(err)
	}
	got, _ := os.ReadFile(target)
	info, _ := os.Stat(target)
	if to, _ := os.Readlink(link); to != target || info.Mode().Perm() != 0o640 || string(got) != "{\n  \"a\": true\n}" {
		t.Errorf("link to %q, mode %v, content %q", to, info.Mode(), got)
	}
}

func TestNoEditIsLost(t *testing.T) {
	path := fileWith(t, "{}")
	var once sync.Once
	var group sync.WaitGroup
	for i := range 4 {
		group.Go(func() {
			_, err := Apply(path, 0o600, func(old []byte) ([]byte, error) {
				once.Do(func() { _ = os.WriteFile(path, []byte(`{"harness": true}`), 0o600) })
				return add(strconv.Itoa(i))(old)
			})
			if err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	if got, _ := os.ReadFile(path); strings.Count(string(got), "true") != 5 {
		t.Errorf("want the harness's key and four more, got %s", got)
	}
}

func fileWith(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "settings.json")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}
