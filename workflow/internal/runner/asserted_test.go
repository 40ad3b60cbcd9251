package runner

import (
	"strings"
	"testing"
)

func TestAnAssertionIsToldFromACrash(t *testing.T) {
	source := func(file string, line int) (string, bool) {
		return map[int]string{7: `assert!(ok, "why");`}[line], strings.Contains(file, "src/")
	}
	for _, c := range []struct {
		format, output string
		want           bool
	}{
		{goFormat, "--- FAIL: TestA\n    a_test.go:4: got 1", true},
		{goFormat, "--- FAIL: TestA\npanic: runtime error: index out of range", false},
		{pytestFormat, ">       assert f() == 1\nE       assert 2 == 1\n\ntest_a.py:4: AssertionError", true},
		{pytestFormat, ">       assert f() == 1\nE       TypeError: bad operand\n\nsrc/a.py:2: TypeError", false},
		{pytestFormat, "E       assert None\n\nsrc/a.py:2: AssertionError", false},
		{unittestFormat, "  File \"src/a.py\", line 2, in f\n    assert n\nAssertionError", false},
		{unittestFormat, "  File \"test_a.py\", line 2, in test_f\n    self.assertTrue(n)\nAssertionError: 0 is not true", true},
		{"jest", "    expect(received).toBe(expected)\n    > 4 | expect(f()).toBe(1)", true},
		{"jest", "    TypeError: Cannot read properties of null\n    > 4 | expect(f()).toBe(1)", false},
		{"mocha", "AssertionError [ERR_ASSERTION]: no\n    at f (src/a.js:2:3)\n    at test/a.js:4:1", false},
		{"mocha", "AssertionError [ERR_ASSERTION]: no\n    at Context.<anonymous> (test/a.js:4:1)", true},
		{cargoFormat, "thread 'a' panicked at tests/a.rs:7:5:\nwhy", true},
		{cargoFormat, "thread 'a' panicked at tests/a.rs:3:5:\ncalled `Option::unwrap()` on a `None` value", false},
		{cargoFormat, "thread 'a' panicked at src/a.rs:3:5:\nassertion failed: n > 0", false},
		{"rspec", "Failure/Error: expect(f).to eq 1\n\n  expected: 1\n       got: 2", true},
		{"rspec", "Failure/Error: expect(f).to eq 1\n\n  NoMethodError:\n    undefined method", false},
		{goFormat, "2026/01/02 10:00:00 a negative number\nFAIL\tm\t0.1s", false},
		{"jest", "    Expected a number\n    > 2 | throw new Error()", false},
		{"rspec", "Failure/Error: raise ArgumentError\n\n  ArgumentError:\n    expected a number", false},
		{"", "Error: two\nlines\n    at half (src/a.js:2:9)", false},
		{"", "Exception in thread \"main\" java.lang.AssertionError: half\n\tat ATest.main(ATest.java:4)", true},
		{"", "wanted 1, and got 2", true},
		{"", "Traceback (most recent call last):\nZeroDivisionError: division by zero", false},
		{"", "a.sh: line 3: n: unbound variable", false},
		{"", "make: *** [Makefile:2: test] Segmentation fault", false},
		{"", "t: test.c:4: main: Assertion `f() == 1' failed.\nAborted", true},
		{"", "t: src/a.c:4: f: Assertion `n' failed.\nAborted", false},
	} {
		if got := Asserted(Result{Outcome: Fail, ExitCode: 1, Format: c.format, Output: c.output}, source); got != c.want {
			t.Errorf("%s %q: got %v", c.format, c.output, got)
		}
	}
}
