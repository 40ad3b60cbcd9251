package testdiff

import (
	"maps"
	"strings"
	"testing"

	"github.com/specgate/specgate/workflow/internal/item"
	"github.com/specgate/specgate/workflow/internal/repo/repotest"
)

// change commits the base's files, writes the branch's, and loads the difference.
func change(t *testing.T, base, branch map[string]string) *item.Item {
	t.Helper()
	c := repotest.New(t)
	c.Write("README.md", "# A project\n")
	for name, text := range base {
		c.Write(name, text)
	}
	c.Commit("Base")
	for name, text := range branch {
		c.Write(name, text)
	}
	w, err := item.Open(c.Path("."))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(w.Close)
	it, err := w.Unmanaged("HEAD")
	if err != nil {
		t.Fatal(err)
	}
	return it
}

const (
	goTests = `package a

import "testing"

func want() int { return 1 }

func other() int { return 2 }

func TestOwn(t *testing.T) {
	if F(read("own.txt")) != want() {
		t.Fatal("own message")
	}
}

func TestOwnToo(t *testing.T) {
	if G() != other() {
		t.Fatal("its message")
	}
}
`
	pyTests = `import pytest

class TestA:
    def setup_method(self):
        self.x = 1

    @pytest.mark.parametrize("n", [1, 2])
    def test_own(self, n):
        assert f(n)

    @pytest.mark.parametrize("n", [3])
    def test_next(self, n):
        assert g(n)
`
	jsTests = `const { f } = require('../a')
describe('a', () => {
  beforeEach(() => {
    reset(1)
  })
  it('is own', () => {
    expect(f()).toBe(1)
  })
  it('is next', () => {
    expect(f()).toBe(2)
  })
})
`
	rustCode = "pub fn f() -> u8 { 1 }\n\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn own() {\n        assert_eq!(f(), 7);\n    }\n" +
		"    #[test]\n    fn next() {\n        assert_eq!(f(), 8);\n    }\n}\n\npub fn g() -> u8 { 3 }\n"
)

func TestAMarkLapsesWithItsOwnTestOnly(t *testing.T) {
	files := map[string]string{
		"a_test.go": goTests, "own.txt": "one", "more.txt": "two", "test_a.py": pyTests, "a.test.js": jsTests, "lib.rs": rustCode,
		"tests/own.sh": ". tests/lib.sh\nsame 1 1\n", "tests/lib.sh": "same() {\n  [ $1 = $2 ]\n}\n", "tests/next.sh": "true\n",
	}
	const golang, python, script, rust, shell = "a TestOwn/case", "test_a.py::TestA::test_own[1]", "a.test.js > a > is own", "lib tests::own", ""
	mark := func(files map[string]string, test string) string {
		return LayersOf(change(t, nil, files)).Mark(map[bool]string{true: "sh tests/own.sh"}[test == shell], []string{test})
	}
	before := map[string]string{}
	for _, c := range []struct {
		test, file, old, new string
		lapses               bool
	}{
		{golang, "a_test.go", "own message", "another", true},
		{golang, "a_test.go", "return 1", "return 0", true},
		{golang, "own.txt", "one", "zero", true},
		{golang, "a_test.go", "func other", "func init() { hook = 1 }\n\nfunc other", true},
		{golang, "a_test.go", "its message", "another", false},
		{golang, "a_test.go", "return 2", "return 0", false},
		{golang, "a_test.go", `"testing"`, "\"os\"\n\t\"testing\"", false},
		{golang, "more.txt", "two", "zero", false},
		{python, "test_a.py", "[1, 2]", "[2]", true},
		{python, "test_a.py", "self.x = 1", "self.x = 0", true},
		{python, "test_a.py", "def test_next", "def test_own", true},
		{python, "test_a.py", "[3]", "[3, 4]", false},
		{script, "a.test.js", "toBe(1)", "toBeDefined()", true},
		{script, "a.test.js", "reset(1)", "reset(0)", true},
		{script, "a.test.js", "toBe(2)", "toBe(3)", false},
		{script, "a.test.js", "{ f }", "{ f, g }", false},
		{rust, "lib.rs", "7", "1", true},
		{rust, "lib.rs", "8", "1", false},
		{rust, "lib.rs", "{ 3 }", "{ 4 }", false},
		{shell, "tests/own.sh", "same 1 1", "true", true},
		{shell, "tests/lib.sh", "[ $1 = $2 ]", "true", true},
		{shell, "tests/next.sh", "true", "false", false},
	} {
		if before[c.test] == "" {
			before[c.test] = mark(files, c.test)
		}
		edited := maps.Clone(files)
		edited[c.file] = strings.Replace(files[c.file], c.old, c.new, 1)
		if after := mark(edited, c.test); before[c.test] == "" || edited[c.file] == files[c.file] || (after != before[c.test]) != c.lapses {
			t.Errorf("%q, after %q became %q: the mark went from %q to %q", c.test, c.old, c.new, before[c.test], after)
		}
	}
}
