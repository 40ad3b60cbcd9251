package runner

import (
	"strings"
	"testing"
)

func TestAnAssertionIsToldFromACrash(t *testing.T) {
	source := func(file string, line int) (string, bool) {
		return map[int]string{7: `assert!(ok, "why");`, 8: "throw new Error(warning);", 20: "} catch (e) {", 21: "throw new Error(e.message);", 30: "raise 'wrong' unless a == b"}[line], strings.Contains(file, "src/")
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
		{"mocha", "  Error: f(1) passed but should have failed\n    at test/util.js:8:3", true},
		{"mocha", "  Error: negative\n    at f (src/a.js:8:3)\n    at test/util.js:8:3", false},
		{"mocha", "  Error: crashed\n    at test/util.js:21:3", false},
		{"jest", "    wanted 4\n    at same (test/util.js:8:3)", true},
		{"jest", "    assert.strictEqual(received, expected)\n", true},
		{"minitest", "RuntimeError: wrong\n    test/a_test.rb:30:in `same'", true},
		{"mocha", "  Error: ENOENT\n    at test/util.js:4:3", false},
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

func TestATestThatStumblesInItsOwnCodeHasJudgedNothing(t *testing.T) {
	for output, want := range map[string]bool{
		">       m.OPS['half'](4)\nE       KeyError: 'half'\n\ntest_a.py:3: KeyError":                           true,
		"test_a.py:3: \nE       KeyError: 'half'\n\nsrc/a.py:2: KeyError":                                       false,
		"  File \"test_a.py\", line 3, in test_a\n  File \"src/a.py\", line 2, in f\nKeyError: 'half'":          false,
		"E       KeyError: 'half'\n\ntest_a.py:3: KeyError\nE       assert 1 == 2":                              false,
		"TypeError: Cannot read properties of undefined (reading 'call')\n    at test/a.js:1:2":                 true,
		"TypeError: Cannot read properties of undefined (reading 'b')\n    at f (file:///r/src/a.js:1:2)":       false,
		"NoMethodError: undefined method `call' for nil:NilClass\n    test/a_test.rb:4:in `test_a'":             true,
		"java.lang.NullPointerException\n\tat ATest.half(ATest.java:4)":                                         true,
		"--- FAIL: TestA\npanic: runtime error: invalid memory address\n\t/r/a_test.go:5 +0x1":                  true,
		"--- FAIL: TestA\n    a_test.go:4: got nil\npanic: runtime error: index out of range\n\ta_test.go:5":    false,
		"  error: \"Cannot read properties of undefined\"\n  name: 'TypeError'\n  stack: |-\n    test/a.js:1:2": true,
		"  KeyError:\n    key not found: :twice\n  # ./spec/a_spec.rb:4:in `fetch'":                             true,
		"thread 'a' panicked at tests/a.rs:3:5:\nno entry found for key":                                        true,
		"thread 'a' panicked at tests/a.rs:3:5:\ncalled `Result::unwrap()` on an `Err` value":                   false,
		"wanted a TypeError for null": false,
	} {
		if got := Tripped(output, func(file string) bool { return strings.Contains(file, "src/") }); got != want {
			t.Errorf("%q: got %v", output, got)
		}
	}
}
