package mutate

import (
	"slices"
	"strings"
	"testing"
)

// Each case has a direct fault, and an edit of the code after which the same fault is indirect.
func TestAFaultIsDirectWhereItDecidesTheAnswer(t *testing.T) {
	for _, c := range []struct{ file, src, fault, old, now string }{
		{"sum.py", "def f():\n  return a + b", "a - b", "return", "c ="},
		{"argument.py", "def f():\n  return (a + b)", "a - b", "(a", "g(a"},
		{"item.js", "function f() {\n  return (a * b)\n}", "a / b", "(a * b)", "[a * b]"},
		{"tail.rs", "fn f() -> u8 {\n  a + b\n}", "a - b", "a + b", "let c = a + b;"},
		{"flag.go", "func f() {\n\treturn a, true\n}", "false", "a, true", "g(a, true)"},
		{"number.js", "function f() {\n  return 20\n}", "10", "20", "20 * a"},
		{"status.sh", "exit 2", " 3", "exit", "head -n"},
		{"failure.sh", "exit 0", "exit ", "0", "1"},
		{"floor.py", "a = max(b, 20)", "10", "max", "g"},
		{"equal.go", "func f() {\n\tif a == b {\n\t}\n}", "a != b", "if a == b {", "if g() {\n\t\tc := a == b"},
		{"predicate.py", "def f():\n  return a < b", "a <= b", "return", "c ="},
		{"limit.py", "def f():\n  if a > MAX_AGE:\n    raise E", "a >= ", "MAX_AGE", "b"},
		{"refusal.go", "func f() {\n\tif len(a) > 80 {\n\t\treturn ErrLong\n\t}\n}", ">= 80", "ErrLong", "a[:80]"},
		{"fixed.js", "function f() {\n  if (a >= 18) return true;\n}", "a > 18", "return true", "g()"},
		{"modifier.rb", "def f\n  raise E if a > 9\nend", "a >= 9", "raise E", "g"},
		{"shell.sh", "if [ $a -gt 9 ]; then\n  exit 1\nfi", "-ge", "exit 1", "g"},
		{"either.py", "def f():\n  if a or b:\n    raise E", "a and b", "raise E", "g()"},
		{"clause.js", "if (a || b) {\n  throw e\n}", "false && (b)", "throw e", "g()"},
		{"coerced.js", "function f() {\n  o.a = o.b === true;\n}", "  ;", "o.b", "o.a"},
		{"coerced.rb", "def f\n  @a = b.to_s\nend", "nil", "= b", "= @a"},
		{"choice.js", "function f() {\n  return a ? b : c\n}", "false && (a)", "return", "const d ="},
	} {
		t.Run(c.file, func(t *testing.T) {
			for src, want := range map[string]int{c.src: 0, strings.Replace(c.src, c.old, c.now, 1): 1} {
				mutants := ofNewFile(c.file, src+"\n")
				if !slices.ContainsFunc(mutants, func(m Mutant) bool { return m.rank() == want && strings.Contains(m.After, c.fault) }) {
					t.Errorf("want rank %d, in\n%s\ngot\n%s", want, src, listed(mutants))
				}
			}
		})
	}
}
