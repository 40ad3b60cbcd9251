package runner

import (
	"strings"
	"testing"
)

func TestDeletedAndSkippedTestsAreNamed(t *testing.T) {
	const goA, goB = "func TestA(t *testing.T) {\n\ta()\n}\n", "func TestB(t *testing.T) {\n\tb()\n}\n"
	const py = "class TestX:\n    def test_a(self):\n        a()\n\n    def test_b(self):\n        b()\n"
	const js = "describe('sum', () => {\n  it('adds', () => {\n    a()\n  })\n  it(\"carries\", () => {})\n})\n"
	edit := func(s, from, to string) string { return strings.Replace(s, from, to, 1) }
	for _, c := range []struct{ path, old, edited, want string }{
		{"a_test.go", goA + goB, goB + goA, "|"},
		{"a_test.go", goA + goB, "", "TestA,TestB|"},
		{"a_test.go", goA + goB, "/*\n" + goA + "*/\n" + edit(goB, "TestB", "testB"), "TestA,TestB|"},
		{"a_test.go", goA + goB, edit(goA, "a()", "t.Skip(\"later\")") + edit(goB, "b()", "// t.Skip()"), "|TestA"},
		{"a_test.go", goA, edit(goA, "a()", "return\n\ta()"), "|TestA"},
		{"a_test.go", goA, "func TestA(t *testing.T) { t.SkipNow() }", "|TestA"},
		{"a_test.go", goA, "//go:build ignore\n\n" + goA, "|TestA"},
		{"a_test.go", goA, "//go:build integration\n\n" + goA, "|TestA"},
		{"a_test.go", edit(goA, "a()", "t.Skip()"), edit(goA, "a()", "t.Skip()") + goB, "|"},
		{"test_a.py", py, edit(py, "    def test_b", "    @pytest.mark.skipif(\n        True,\n    )\n    def test_b"), "|test_b"},
		{"test_a.py", py, "@unittest.skip('x')\n" + edit(py, "test_a", "_test_a"), "test_a|TestX"},
		{"test_a.py", py, "pytestmark = pytest.mark.skip\n" + py, "|test_a,test_b"},
		{"a.test.ts", js, edit(js, "it('adds", "it.skip('adds"), "|adds"},
		{"a.test.ts", js, edit(js, "it('adds", "it.only('adds"), "|carries"},
		{"a.test.ts", js, edit(edit(js, "describe", "xdescribe"), "it(\"", "// it(\""), "carries|sum"},
		{"lib.rs", "#[test]\nfn a() {}\n#[test]\nfn b() {}\nfn c() {}", "#[test]\n#[ignore]\nfn a() {}\nfn b() {}", "b|a"},
		{"ATest.java", "@Test\nvoid a() {}\n@Test void b() {}", "@Disabled\n@Test\nvoid a() {}", "b|a"},
		{"a_spec.rb", "it 'a' do\nend", "xit 'a' do\nend", "|a"},
		{"notes.txt", goA, "", "|"},
	} {
		deleted, skipped := TestChanges(c.path, []byte(c.old), []byte(c.edited))
		if got := strings.Join(deleted, ",") + "|" + strings.Join(skipped, ","); got != c.want {
			t.Errorf("%s, edited to %q: got %q, want %q", c.path, c.edited, got, c.want)
		}
	}
}
