package mutate

import (
	"slices"
	"strings"
	"testing"

	"github.com/specgate/specgate/workflow/internal/repo"
)

// Each case has a fault that is not worth a report, and an edit of the code after which the same fault is.
func TestAFaultThatChangesNothingIsNotReported(t *testing.T) {
	for _, c := range []struct{ file, src, fault, old, now string }{
		{"min.go", "func f() int {\n\tif a < b {\n\t\treturn a\n\t}\n\treturn b\n}", "a <= b", "return b", "return c"},
		{"max.go", "func f() {\n\tif a > b {\n\t\tm = a\n\t} else {\n\t\tm = b\n\t}\n}", "a >= b", "m = b", "n = b"},
		{"abs.py", "def f():\n  if a < 0:\n    return -a\n  return a", "a <= 0", "-a", "-b"},
		{"choice.py", "m = len(a) if len(a) < b else b", "len(a) <= b", "else b", "else c"},
		{"choice.js", "m = a.length > b ? b : a.length;", "length >= b", "? b", "? c"},
		{"clamp.c", "void f() {\n  if (a > top) a = top;\n}", "a >= top", "a = top", "a = 0"},
		{"returned.go", "func f() {\n\tif a == b {\n\t\treturn\n\t}\n\tif a < b {\n\t\tg()\n\t}\n}", "a <= b", "return", "h()"},
		{"unequal.go", "func f() {\n\tif a != b {\n\t\tif a < b {\n\t\t\tg()\n\t\t}\n\t}\n}", "a <= b", "a != b", "a != c"},
		{"beside.go", "func f() {\n\treturn false, fmt.Errorf(why)\n}", "return true", "fmt.Errorf(why)", "nil"},
		{"cache.py", "def f(k):\n  if k in _cache:\n    g()", "False and", "_cache", "seen"},
		{"store.js", "function f(k) {\n  cache.set(k, 1)\n}", "k, 2", "cache", "ages"},
		{"fast.go", "func f() {\n\t// Fast path.\n\tif plain(s) {\n\t\tg()\n\t}\n}", "false &&", "Fast path", "Plain"},
		{"loop.go", "func f() {\n\tif len(a) > 0 {\n\t\tfor range a {\n\t\t\tg()\n\t\t}\n\t}\n}", ">= 0", "range a", "range b"},
		{"end.js", "for (let i = 0; i < s.length; i++) {\n}", "i <= ", "s.length", "most"},
		{"message.py", "msg = 'bad %s' % a", "xbad", "msg", "key"},
		{"error.go", "func (e E) Error() string {\n\treturn e.why\n}", `+ "x"`, "Error", "Reason"},
		{"version.py", "if sys.version_info < (3, 8):\n  a = 1", "a = 2", "sys.version_info", "wanted"},
		{"plus.js", "a = /^--.+/.test(b)", "/^--./", "test", "exec"},
		{"rank.go", "func compareNames(a T) int {\n\treturn 1\n}", "return 2", "compareNames", "find"},
		{"tie.go", "func f() {\n\tsortBy(l, func(a, b T) int {\n\t\treturn 0\n\t})\n}", "return 1", "a, b T", "a T"},
		{"said.py", "class SizeError(E):\n  def __str__(self):\n    return g(self)", "return None", "SizeError", "Size"},
		{"unused.go", "func f() {\n\t_ = a.b\n}", "if false", "a.b", "a.b()"},
		{"none.go", "func f() {\n\tp.a = make([]T, 0)\n}", "if false", ", 0", ", n"},
		{"size.js", "a = new Array(n + 1)", "n - 1", "Array", "Grid"},
		{"typed.js", "return typeof a === 'string' && b.test(a)", "' || b", "typeof a", "kind"},
		{"present.py", "return a is not None and b(a)", " or b", "is not None", "in c"},
		{"wider.js", "if (a && b) {\n  g()\n}", "a || b", "g()", "return g()"},
		{"always.js", "if (a) {\n  g()\n}", "true ||", "g()\n}", "g()\n} else {\n  h()\n}"},
		{"blank.py", "def f():\n  a = 1\n  c = False", "c = True", "a = 1", "c = g()"},
		{"declared.js", "function f(c) {\n  g(c)\n  let c = false\n}", "c = true", "let ", ""},
		{"clear.go", "func f() {\n\tv.n = 0\n}", "if false", "0", "g()"},
		{"private.py", "def _f(a=True):\n  g(a)", "a=False", "_f", "f"},
		{"offset.js", "function f() {\n  const a = g(b, 0)\n}", "b, 1", "b, 0", "b, 20"},
		{"second.js", "const a = b == 3", " 4", "b == ", ""},
		{"floor.py", "a = g(b + c, 1)", "c, 2", "g(", "max("},
		{"fallback.js", "function f() {\n  return g(a) || ''\n}", "'x'", "g(a) || ", ""},
		{"system.js", "if (process.platform === a) {\n  g(true)\n}", "g(false)", "process", "train"},
		{"idle.go", "func f() {\n\tif loud {\n\t\tlog.Print(a)\n\t}\n}", "false &&", "log.", "page."},
		{"warns.py", "def f():\n  warn_once(a)", "pass", "warn", "run"},
		{"lock.go", "func f() {\n\tmu.Lock()\n}", "if false", "Lock", "Start"},
		{"remark.go", "func f() {\n\t// This should never happen.\n\tif a {\n\t\tg()\n\t}\n}", "if false", "never ", ""},
		{"ignored.js", "a()\n/* c8 ignore next */\nif (b) {\n  g()\n}", "false &&", "c8 ignore", "see"},
		{"panic.go", "func f() {\n\tif a {\n\t\tpanic(b)\n\t}\n}", "false &&", "panic", "g"},
		{"asserted.go", "func f() error {\n\tv, ok := a.(T)\n\tif !ok {\n\t\treturn errType\n\t}\n}", "false &&", "a.(T)", "a[T]"},
		{"bails.go", "func f(a T) T {\n\tif m == nil {\n\t\treturn a\n\t}\n\tg()\n}", "m != nil", "a T", "m T"},
		{"hidden.py", "def _f(a):\n  if a is None or b is None:\n    return a\n  g()", "not (a is", "_f", "f"},
		{"words.go", "func f() error {\n\tif a {\n\t\treturn errors.New(b)\n\t}\n\treturn err\n}", "false &&", "return err\n", "return nil\n"},
		{"either.py", "def f():\n  if a:\n    msgs.append(b)\n  else:\n    msgs.append(c)", "False and", "msgs.append(c)", "g(c)"},
		{"old.py", "a = deprecated(b, use='c.d')", "'x'", "deprecated", "wrapped"},
		{"outer.py", "class A:\n  g(\n    a)", "pass", "class A", "def f()"},
		{"method.go", "func f() {\n\tc.logf(a)\n}", "if false", "logf", "login"},
		{"counted.go", "func f() {\n\tr.Metrics.Record(a)\n}", "if false", "Metrics", "Orders"},
		{"doc.py", "f.__doc__ = g.__doc__", "pass", "f.__doc__", "f.doc"},
		{"sorter.go", "func f() {\n\tg(func(a, b T) int {\n\t\treturn 1\n\t})\n}", "return 2", "a, b T", "a T"},
		{"room.go", "func f() {\n\ta = make([]T, 0, n)\n}", "if false", "0, n", "n"},
		{"room.rs", "if a.capacity() > n {", "false &&", "capacity", "len"},
		{"class.tsx", "<p className={a ? 'b' : 'c'}>", "(false as boolean) &&", "className", "hidden"},
		{"attribute.tsx", "<p id=\"a\">", `"x"`, `"a"`, `{a ? "b" : c}`},
		{"prose.tsx", "<p>\n  one - two\n</p>", "one + two", "one - two", "{one - two}"},
		{"caption.js", "a = {\n  b: 'Save',\n}", "'x'", "Save", "save"},
		{"field.go", "var a = T{\n\tTag: \"\",\n}", `"x"`, `""`, `"b"`},
		{"absent.go", "func f() {\n\tif !ok || a {\n\t\tg()\n\t}\n}", "ok && a", "!ok", "took"},
		{"falsy.js", "function f() {\n  return 0\n}", "null", "0", "a"},
		{"zero.go", "func f() Mode {\n\treturn Strict\n}", "*new(", "Strict", "g()"},
		{"class.py", "a = re.compile(r'[ab]+')", "[ab]'", "r'[", "r'c["},
		{"room.go", "func f() {\n\tb.Grow(n)\n}", "if false", "Grow", "Write"},
		{"debug.py", "def f(self):\n  if self.debug:\n    print(a)", "pass", "debug", "shown"},
		{"tag.py", "def f():\n  a = ('or', b)", "'x'", "('or', b)", "b.split('or')"},
		{"item.py", "def f():\n  a = ['left'] * n", "'x'", "def f()", "class A"},
		{"release.rb", "VERSION = '1.2'", "'x'", "VERSION", "RATE"},
		{"release.py", "VERSION = (3, 4)", "(4, 4", "VERSION", "SHAPE"},
		{"compared.js", "a = b === 'c'", "'x'", "b === ", ""},
		{"polyfill.js", "a = Array.of || function (b) {\n  return b + c\n}", "b - c", "Array.of || ", ""},
		{"inspect.js", "A.prototype.inspect = function() {\n  return b\n}", "null", "inspect", "peek"},
		{"several.js", "function f() {\n  var a = 0,\n    b;\n}", "a = 1", "function f() {", "{"},
		{"both.rb", "def f\n  @a, @b = nil, nil\nend", "nil", "nil, nil", "c, d"},
		{"off.go", "func f() {\n\tv.on = false\n}", "if false", "= false", "= true"},
		{"parent.rb", "def f\n  super\nend", "nil", "super", "super(a)"},
		{"empty.py", "def f():\n  return []", "None", "[]", "[a]"},
		{"timed.js", "if (DEBUG) stats.time(a)", "false &&", "DEBUG", "DEEP"},
		{"ported.rs", "fn f() {\n  #[cfg(windows)]\n  if a {\n    g();\n  }\n}", "if false { g", "windows", "feature = \"b\""},
		{"made.go", "func f() {\n\treturn true, formatError(a)\n}", "return false", "formatError", "format"},
		{"uncalled.py", "def _a():\n  g()\nb = c", "pass", "= c", "= _a"},
		{"dates.py", "a = c\nif b:\n  # this is impossible\n  g()", "pass", "this is impossible", "reject impossible dates"},
		{"long.py", "a = c\n# sanity check\nif b:\n  g()", "False and", "g()", strings.Repeat("g()\n  ", 6)},
		{"tool.go", "//go:build ignore\nfunc f() {\n\tg()\n}", "if false", "ignore", "linux"},
		{"shown.go", "func (e E) GoString() string {\n\treturn e.why\n}", `+ "x"`, "GoString", "String"},
		{"enum.py", "OPEN = 0\nSHUT = 1", "SHUT = 2", "OPEN = 0", "TRIES = 5"},
	} {
		t.Run(c.file, func(t *testing.T) {
			for src, want := range map[string]bool{c.src: false, strings.Replace(c.src, c.old, c.now, 1): true} {
				mutants := ofNewFile(c.file, src+"\n")
				if slices.ContainsFunc(mutants, func(m Mutant) bool { return !m.Arid && strings.Contains(m.After, c.fault) }) != want {
					t.Errorf("want reported: %t, in\n%s\ngot\n%s", want, src, listed(mutants))
				}
			}
		})
	}
}

func TestOnlyAnEditOfSubstanceIsUndoneForAReport(t *testing.T) {
	for _, c := range []struct {
		file, old, now string
		reported       bool
	}{
		{"a.sh", `echo hello`, `echo "hello"`, false},
		{"a.sh", `echo $a`, `echo ${a}`, false},
		{"a.sh", `echo $a`, `echo "$a"`, true},
		{"a.sh", `echo '$a'`, `echo "$a"`, true},
		{"a.js", `a = f(b);`, `a = f(b)`, false},
		{"a.js", `a = f('b', c,)`, `a = f("b", c)`, false},
		{"a.js", `while (a = f(b)) g()`, `while ((a = f(b))) g()`, false},
		{"a.js", `a = b + c * d`, `a = (b + c) * d`, true},
		{"a.py", `a: list = []`, `a: list[int] = []`, false},
		{"a.py", `a = u'b'`, `a = 'b'`, false},
		{"a.go", `return a, errors.New("not a number")`, `return a, ErrSyntax`, false},
		{"a.go", `a = b * 1024`, `a = b * kibi`, false},
		{"a.js", `a = f() || ''`, `a = f()`, false},
		{"a.rb", `VERSION = '1.1'`, `VERSION = '1.2'`, false},
		{"a.rb", `RATE = '1.1'`, `RATE = '1.2'`, true},
		{"a.go", `a = f(b)`, `a = f(b, c)`, false},
		{"a.rs", `a = f();`, `a = f(&b);`, false},
		{"a.py", `a = f(b)`, `a = f(b, c)`, true},
		{"a.go", `a = f(b)`, `a = f(c)`, true},
		{"a.go", `a = f(b)`, `a = f(trim(b))`, true},
	} {
		mutants := Of(c.file, c.now+"\n", []repo.Hunk{{Line: 1, Old: []string{c.old + "\n"}, New: []string{c.now + "\n"}}})
		if slices.ContainsFunc(mutants, func(m Mutant) bool { return m.Undoes && !m.Arid }) != c.reported {
			t.Errorf("from %s to %s, got\n%s", c.old, c.now, listed(mutants))
		}
	}
}

func TestOneOfSeveralEditsOfAFunctionIsNotUndoneForAReport(t *testing.T) {
	const src = "func f() error {\n\tcheck(err)\n\tg()\n\treturn nil\n}\n"
	hunks := []repo.Hunk{{Line: 2, New: []string{"\tcheck(err)\n"}}, {Line: 4, Old: []string{"\treturn err\n"}, New: []string{"\treturn nil\n"}}}
	for from, want := range []bool{false, true} {
		if mutants := Of("a.go", src, hunks[from:]); slices.ContainsFunc(mutants, func(m Mutant) bool { return m.Undoes && !m.Arid }) != want {
			t.Errorf("from hunk %d, got\n%s", from, listed(mutants))
		}
	}
}
