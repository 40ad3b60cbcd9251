//go:build unix

package runner

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/specgate/specgate/adapters/proc"
)

// replayNamed gives the account of a run in /src/project that printed text.
func replayNamed(text string, code int, probed ...tally) string {
	out := newOutput(nil, goPlan{})
	_, _ = out.Write([]byte(text))
	seen := out.finish(probed...)
	return account(Result{
		Outcome: seen.outcome(proc.Exit{Code: code}), Named: seen.named(), Tests: index(seen.tests, "/src/project", nil),
	})
}

// Each archive holds what a real runner left of one test file, the same for all, less most frames of its stacks.
func TestRecordedJavaScriptAccounts(t *testing.T) {
	const want = `fail, named
unable a.test.js > sum > absent
passed a.test.js > sum > adds
failed a.test.js > sum > crash
unable a.test.js > sum > fixture
skipped a.test.js > sum > later
unable a.test.js > sum > module
failed a.test.js > sum > settings
failed a.test.js > sum > wrong`
	for _, runner := range []string{"jest", "vitest", "mocha", "node", "playwright", "bun", "deno"} {
		recording, err := txtar.ParseFile("testdata/js/" + runner + ".txtar")
		if err != nil {
			t.Fatal(err)
		}
		dir := t.TempDir()
		for _, file := range recording.Files {
			write(t, dir, file.Name, string(file.Data))
		}
		output := readSource(filepath.Join(dir, "output.txt"))
		if got := replayNamed(output, 1, readJSAccounts(dir, "/src/project")); got != want {
			t.Errorf("%s: got\n%s", runner, got)
		}
		if got := replayNamed(output, 0); output != "" && !strings.HasPrefix(got, "fail") {
			t.Errorf("%s, by its output alone: got\n%s", runner, got)
		}
	}
}

func TestRecordedTAP(t *testing.T) {
	for name, want := range map[string]string{
		"bats": "fail, named\nunable absent\npassed adds\nskipped later\nfailed wrong",
		"tape": "fail, named\nunable absent\npassed adds\nfailed crash\nfailed wrong",
		"node-tap": "fail, named\nunable absent\npassed adds\npassed adds > is 3\nfailed crash\n" +
			"failed wrong\nfailed wrong > is 4",
	} {
		src, err := os.ReadFile("testdata/js/" + name + ".tap")
		if err != nil {
			t.Fatal(err)
		}
		if got := replayNamed(string(src), 1); got != want {
			t.Errorf("%s: got\n%s", name, got)
		}
	}
}

func TestTAPNames(t *testing.T) {
	for text, want := range map[string]string{
		"1..2\nok 1 - 2 plus 2\nok 2 - issue \\#4 # time=3ms\n": "pass, named\npassed 2 plus 2\npassed issue #4",
		"1..2\nok 1 a\nok 2\n":                                              "pass\npassed a",
		"1..1\nok 1 a\n1..2\nok 1 b\n":                                      "fail\npassed a\npassed b",
		"TAP version 14\nok 1 a\n":                                          "pass\npassed a",
		"1..1\n    ok 1 b # SKIP\n    1..1\nok 1 a\n":                       "no-tests, named\nskipped a\nskipped a > b",
		"1..1\n    ok 1\n    not ok 2\nnot ok 1 a\n":                        "fail, named\nfailed a",
		"1..1\nok 1 a\n  ---\n  output: |\n    not ok 1 quoted\n  ...\n":    "pass, named\npassed a",
		"1..1\nnot ok 1 a # timeout after 1s\n":                             "build-failed, named\nunable a",
		"1..1\nnot ok 1 a\n# (from function `setup' in test file a.bats)\n": "build-failed, named\nunable a",
	} {
		if got := replayNamed(text, 0); got != want {
			t.Errorf("%q: got\n%s", text, got)
		}
	}
}

func TestARunnersOwnTAPIsNotCountedTwice(t *testing.T) {
	var told tally
	told.recognise("mocha")
	told.record("a.js > sum > absent", Unable)
	for text, want := range map[string]string{
		"not ok 1 sum absent\n1..1\n": "build-failed, named\nunable a.js > sum > absent",
		"1..1\nnot ok 1 another\n":    "fail, named\nunable a.js > sum > absent\nfailed another",
	} {
		if got := replayNamed(text, 1, told); got != want {
			t.Errorf("%q: got\n%s", text, got)
		}
	}
}

func TestWhichJavaScriptFailuresAreTheTestsOwn(t *testing.T) {
	root := t.TempDir()
	write(t, root, "sum.check.js", `describe('sum', () => {
  beforeEach(async () => {
    await connect();
  });
  it('adds', () => {
    expect(() => lib.subtract()).not.toThrow();
    expect(lib.parse().x).toBe(lib.Colour.red, [...lib.colours], [...result]);
  });
});
const lib = require('./src/sum');`)
	const inTest, inCode = "\n    at ROOT/sum.check.js:6:5", "\n    at add (ROOT/src/sum.js:1:1)\n    at ROOT/sum.check.js:6:5"
	const inLibrary, inNode = "\n    at f (ROOT/node_modules/x/index.js:1:1)", "\n    at open (node:fs:1:1)"
	for text, want := range map[string]Verdict{
		"AssertionError: 1 == 2" + inTest: Failed,
		"TypeError: Cannot read properties of undefined (reading 'red')\n at ROOT/sum.check.js:7:5": Unable,
		"TypeError: Cannot read properties of undefined (reading 'x')\n at ROOT/sum.check.js:7:5":   Failed,
		"TypeError: Cannot set properties of undefined (setting 'red')\n at ROOT/sum.check.js:7:5":  Unable,
		"TypeError: lib.colours is not iterable\n at ROOT/sum.check.js:7:5":                         Unable,
		"TypeError: result is not iterable\n at ROOT/sum.check.js:7:5":                              Failed,
		"TypeError: (0 , _lib.subtract) is not a function" + inTest:                                 Unable,
		"TypeError: (0 , _lib.subtract) is not a function" + inCode:                                 Failed,
		"TypeError: Sum is not a constructor" + inTest:                                              Unable,
		"TypeError: Sum is not a constructor\n    at ROOT/test/helper.js:1:1" + inTest:              Unable,
		"ReferenceError: sum is not defined" + inTest:                                               Unable,
		"ReferenceError: sum is not defined" + inLibrary + inCode:                                   Failed,
		"ReferenceError: sum is not defined":                                                        Unable,
		"TypeError: Right-hand side of 'instanceof' is not an object" + inTest:                      Unable,
		"Error: Cannot find module './new'" + inNode + inTest:                                       Unable,
		"Error: Cannot find module './new'" + inNode + inCode:                                       Failed,
		"Error: Cannot find package 'x' imported from ROOT/sum.check.js" + inNode:                   Unable,
		"Error: Cannot find package 'x' imported from ROOT/src/sum.js" + inNode:                     Failed,
		"SyntaxError: The module './a' does not provide an export named 'b'" + inTest:               Unable,
		"Error: ENOENT: no such file or directory, open 'a.json'" + inNode + inTest:                 Unable,
		"Error: ENOENT: no such file or directory, open 'a.json'" + inNode + inCode:                 Failed,
		"Error: ENOENT: no such file or directory, open 'ROOT/fixtures/a.json'" + inCode:            Unable,
		"Error: Property `f` does not exist in the provided object" + inLibrary + inTest:            Unable,
		"Error: subtract does not exist" + inLibrary + inTest:                                       Unable,
		"AssertionError: 'TypeError: lib.subtract is not a function' was thrown" + inTest:           Unable,
		"AssertionError: 'TypeError: list.flat is not a function' was thrown" + inTest:              Failed,
		"Error: Timeout of 2000ms exceeded. For async tests and hooks":                              Unable,
		"Error: no database\n    at ROOT/src/db.js:1:1\n    at ROOT/sum.check.js:3:11":              Unable,
	} {
		failure := jsFailure{root: root, file: filepath.Join(root, "sum.check.js"), text: strings.ReplaceAll(text, "ROOT", root)}
		if got := failure.verdict(); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestNodeNames(t *testing.T) {
	t.Parallel()
	playStory(t, "node", "node")
}

func TestAnOldMochaIsFollowed(t *testing.T) {
	t.Parallel()
	playStory(t, "old-mocha", "node")
}
