package main

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

func need(ts *testscript.TestScript, ok bool, usage string) {
	if !ok {
		ts.Fatalf("usage: %s", usage)
	}
}

// exits CODE PROGRAM ARGS… runs a program, and wants exactly that exit code.
func exitsCommand(ts *testscript.TestScript, neg bool, args []string) {
	need(ts, !neg && len(args) >= 2, "exits CODE PROGRAM ARGS…")
	got := 0
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		exit, ok := errors.AsType[*exec.ExitError](err)
		if !ok {
			ts.Fatalf("%v", err)
		}
		got = exit.ExitCode()
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit code %d, want %s", got, args[0])
	}
}

// [!] json PATH PATTERN wants stdout to be one JSON object, with a value at a dotted path that the
// pattern matches in full. In the path, * is any element and length counts an array's.
func jsonCommand(ts *testscript.TestScript, neg bool, args []string) {
	need(ts, len(args) == 2, "json PATH PATTERN")
	var object map[string]json.RawMessage
	stdout := []byte(ts.ReadFile("stdout"))
	ts.Check(json.Unmarshal(stdout, &object))
	pattern, err := regexp.Compile("^(?s:" + args[1] + ")$")
	ts.Check(err)
	values := valuesAt(stdout, strings.Split(args[0], "."))
	found := false
	for _, value := range values {
		found = found || pattern.MatchString(value)
	}
	if found == neg {
		ts.Fatalf("%s is %q", args[0], values)
	}
}

func valuesAt(raw json.RawMessage, path []string) []string {
	var text string
	var object map[string]json.RawMessage
	var array []json.RawMessage
	switch {
	case len(path) == 0 && json.Unmarshal(raw, &text) == nil && string(raw) != "null":
		return []string{text}
	case len(path) == 0:
		return []string{string(raw)}
	case json.Unmarshal(raw, &object) == nil && object[path[0]] != nil:
		return valuesAt(object[path[0]], path[1:])
	case json.Unmarshal(raw, &array) != nil || array == nil:
		return nil
	case path[0] == "length":
		return []string{strconv.Itoa(len(array))}
	}
	var values []string
	for i, element := range array {
		if path[0] == "*" || path[0] == strconv.Itoa(i) {
			values = append(values, valuesAt(element, path[1:])...)
		}
	}
	return values
}

// replace FILE OLD NEW replaces text that must be there. In both, \n is a newline.
func replaceCommand(ts *testscript.TestScript, neg bool, args []string) {
	need(ts, !neg && len(args) == 3, "replace FILE OLD NEW")
	text, old := ts.ReadFile(args[0]), newlines(args[1])
	if !strings.Contains(text, old) {
		ts.Fatalf("%s does not hold %q", args[0], old)
	}
	writeFile(ts, args[0], strings.ReplaceAll(text, old, newlines(args[2])))
}

// append FILE LINE adds a line to a file, which it makes if need be.
func appendCommand(ts *testscript.TestScript, neg bool, args []string) {
	need(ts, !neg && len(args) == 2, "append FILE LINE")
	old, _ := os.ReadFile(ts.MkAbs(args[0]))
	writeFile(ts, args[0], string(old)+newlines(args[1])+"\n")
}

func newlines(text string) string { return strings.ReplaceAll(text, `\n`, "\n") }

func writeFile(ts *testscript.TestScript, name, text string) {
	ts.Check(os.MkdirAll(filepath.Dir(ts.MkAbs(name)), 0o777))
	ts.Check(os.WriteFile(ts.MkAbs(name), []byte(text), 0o666))
}

// commit commits everything.
func commitCommand(ts *testscript.TestScript, neg bool, args []string) {
	need(ts, !neg && len(args) == 0, "commit")
	ts.Check(ts.Exec("git", "add", "-A"))
	ts.Check(ts.Exec("git", "commit", "-q", "-m", "Work"))
}

// state FILE writes down every file, ref and index entry of the current checkout, for cmp.
func stateCommand(ts *testscript.TestScript, neg bool, args []string) {
	need(ts, !neg && len(args) == 1, "state FILE")
	var b strings.Builder
	ts.Check(filepath.WalkDir(ts.MkAbs("."), func(path string, d fs.DirEntry, err error) error {
		if d != nil && d.IsDir() && d.Name() == ".git" {
			return fs.SkipDir
		}
		data, _ := os.ReadFile(path)
		fmt.Fprintf(&b, "%s %x\n", path, sha256.Sum256(data))
		return err
	}))
	_ = ts.Exec("sh", "-c", "git for-each-ref; git symbolic-ref HEAD; git ls-files --stage") // there may be no repository
	writeFile(ts, args[0], b.String()+ts.ReadFile("stdout"))
}
