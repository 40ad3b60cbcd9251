package mutate

import (
	"flag"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/specgate/specgate/workflow/internal/repo"
)

var update = flag.Bool("update", false, "rewrite testdata/mutants.txt")

func ofNewFile(file, src string) []Mutant {
	return Of(file, src, []repo.Hunk{{Line: 1, New: slices.Collect(strings.Lines(src))}})
}

func listed(mutants []Mutant) (text string) {
	for _, m := range mutants {
		place := fmt.Sprintf("%s:%d", m.Path, m.Line)
		if m.rank() == 1 {
			place += ", indirect"
		}
		switch {
		case m.Arid:
			place += ", arid"
		case m.Exit != 0:
			place += fmt.Sprintf(", unless %d is guarded", m.Exit)
		case m.Site != m.Line:
			place += fmt.Sprintf(", in the table at %d", m.Site)
		}
		text += place + ": " + strings.TrimSpace(m.After) + "\n"
	}
	return text
}

// planted gives a new file once with each of its faults of one kind.
func planted(file, src string, kind Kind) (text string) {
	for _, m := range ofNewFile(file, src) {
		if m.Kind == kind {
			text += m.Apply(src)
		}
	}
	return text
}

func samples(t testing.TB) []txtar.File {
	archive, err := txtar.ParseFile("testdata/languages.txtar")
	if err != nil {
		t.Fatal(err)
	}
	return archive.Files
}

func TestEachLanguage(t *testing.T) {
	var got, withReturns string
	for _, f := range samples(t) {
		got += listed(ofNewFile(f.Name, string(f.Data)))
		withReturns += listed(ofNewFile(f.Name, strings.ReplaceAll(string(f.Data), "\n", "\r\n")))
	}
	if *update {
		_ = os.WriteFile("testdata/mutants.txt", []byte(got), 0o666) // the comparison says if that failed
	}
	if want, _ := os.ReadFile("testdata/mutants.txt"); got != string(want) || withReturns != got {
		t.Errorf("got\n%s\nand with CRLF\n%s", got, withReturns)
	}
}

func TestOnlyChangedLinesAreMutated(t *testing.T) {
	const src = "def f(a):\n    b = a + a\n    if a:\n        g(a)\n    raise E('new words for it')\n    c = h(a)\n"
	got := listed(Of("a.py", src, []repo.Hunk{
		{Line: 4, Old: []string{"    g(a)\n"}, New: []string{"        g(a)\n"}},
		{Line: 6, Old: []string{"    c = a\n"}, New: []string{"    c = h(a)\n"}},
	}))
	if want := "a.py:6: c = a\n"; got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestAnEditThatCannotStandAloneIsNotUndone(t *testing.T) {
	for file, h := range map[string]repo.Hunk{
		"header.rb": {Line: 1, Old: []string{"if mask.text?\n"}, New: []string{"case mask\n"}},
		"type.ts":   {Line: 1, Old: []string{"let a = b as Words<T>;\n"}, New: []string{"let a = b as Words<T, U>;\n"}},
	} {
		if got := listed(Of(file, h.New[0], []repo.Hunk{h})); got != "" {
			t.Errorf("got\n%s", got)
		}
	}
}

func TestAnEditThatOnlyAddsBracketsIsNotUndone(t *testing.T) {
	h := repo.Hunk{Line: 1, Old: []string{"a = b if c else d\n"}, New: []string{"a = b if (c) else d\n"}}
	if got := Of("a.py", h.New[0], []repo.Hunk{h}); slices.ContainsFunc(got, func(m Mutant) bool { return m.Undoes }) {
		t.Errorf("got\n%s", listed(got))
	}
}

func TestAnEditIsNotUndoneOnceItsImportIsGone(t *testing.T) {
	edit := repo.Hunk{Line: 1, Old: []string{"a = older\n"}, New: []string{"a = newer\n"}}
	for gone, want := range map[string]int{"from b import older\n": 0, "    older,\n": 0, "older = 3\n": 0, "from b import other\n": 1, "c = older\n": 1} {
		if got := Of("a.py", edit.New[0], []repo.Hunk{{Old: []string{gone}}, edit}); len(got) != want {
			t.Errorf("without %q, got\n%s", gone, listed(got))
		}
	}
}

func TestOnlyAFaultOutsideAFunctionMayUndefineAName(t *testing.T) {
	for src, want := range map[string]bool{"exports.a = b\n": true, "function f() {\n  a.b = c\n}\n": false, "if (a) {\n": true, "return b\n": false} {
		if got := ofNewFile("a.js", src)[0].MayUndefine(); got != want {
			t.Errorf("%q: got %t", src, got)
		}
	}
}

func TestARewriteIsUndoneOnlyForAProof(t *testing.T) {
	h := repo.Hunk{Line: 1, Old: []string{"n = int(n)\n", "check(n)\n"}, New: []string{"n = checked(n)\n"}}
	if got := listed(Of("a.py", h.New[0], []repo.Hunk{h})); got != "a.py:1, arid: n = int(n)\ncheck(n)\n" {
		t.Errorf("got\n%s", got)
	}
}

func TestAFaultThatPutsTheOldLineBackSaysSo(t *testing.T) {
	for old, want := range map[string][]string{"c = a\n": {"c = a\n"}, "c = a <= b\n": {"c = a <= b"}} {
		var got []string
		for _, m := range Of("a.py", "c = a < b\n", []repo.Hunk{{Line: 1, Old: []string{old}, New: []string{"c = a < b\n"}}}) {
			if m.Undoes {
				got = append(got, m.After)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("from %q, got %q", old, got)
		}
	}
}

func TestAWrappedStatementIsDropped(t *testing.T) {
	for file, c := range map[string]struct{ src, want string }{
		"from.py":   {"def f(s):\n    raise TypeError(\n        f'not a text: {s}'\n    ) from None\n", "def f(s):\n    pass\n"},
		"crlf.py":   {"def f():\r\n    raise E(\r\n        why)\r\n", "def f():\r\n    pass\r\n"},
		"nested.js": {"function f() {\n  throw new E(\n    words(a),\n  );\n}\n", "function f() {\n  ;\n}\n"},
		"A.java":    {"void f() {\n  throw new E(\n    why);\n}\n", "void f() {\n  if (false) { throw new E(\n    why); }\n}\n"},
		"call.js":   {"function f() {\n  a.b(c, {\n    d,\n  });\n}\n", "function f() {\n  ;\n}\n"},
		"call.go":   {"func f() {\n\tg(a,\n\t\tb)\n}\n", "func f() {\n\tif false { g(a,\n\t\tb) }\n}\n"},
		"each.php":  {"<?php\nfunction f() {\n  foreach($a as $b) {\n  }\n}\n", ""},
		"block.rb":  {"def f\n  a.each do |b|\n  end\nend\n", ""},
		"gap.py":    {"def f():\n    raise E(\n        # why\n        why\n    )\n", ""},
		"cut.py":    {"def f():\n    raise E(\n        why\n", ""},
		"long.py":   {"def f():\n    raise E(\"\"\"two\n    lines\"\"\")\n", "def f():\n    pass\n"},
	} {
		if got := planted(file, c.src, dropped); got != c.want {
			t.Errorf("%s: got %q", file, got)
		}
	}
}

func TestAnErrorIsSwallowed(t *testing.T) {
	for file, c := range map[string]struct{ src, want string }{
		"from.py":     {"def f():\n  raise E(why) from None\n", "def f():\n  return\n"},
		"wrapped.py":  {"def f():\n  raise E(\n    why)\n", "def f():\n  return\n"},
		"line.js":     {"function f() {\n  if (a) throw new E(why);\n}\n", "function f() {\n  if (a) return;\n}\n"},
		"braces.ts":   {"function f() {\n  if (a) { throw e }\n}\n", "function f() {\n  if (a) { return null as any }\n}\n"},
		"modifier.rb": {"def f\n  raise E, why unless a\nend\n", "def f\n  return unless a\nend\n"},
		"wrapped.rb":  {"def f\n  raise E.new(\n    why\n  ) unless a\nend\n", "def f\n  return unless a\nend\n"},
		"else.rb":     {"def f\n  if a then 1 else raise E end\nend\n", "def f\n  if a then 1 else return end\nend\n"},
		"key.js":      {"function f() {\n  return { throw: false };\n}\n", ""},
		"module.py":   {"if a:\n  raise E\n", ""},
		"method.js":   {"function f() {\n  steps.throw(e);\n}\n", ""},
		"own.js":      {"function f() {\n  raise(e);\n}\n", ""},
		"cut.js":      {"function f() {\n  if (a) throw new E(\n    why);\n}\n", ""},
		"Typed.java":  {"int f() {\n  throw e;\n}\n", ""},
	} {
		if got := planted(file, c.src, swallowed); got != c.want {
			t.Errorf("%s: got %q", file, got)
		}
	}
}

func TestNoFaultIsMadeTwice(t *testing.T) {
	if got := listed(ofNewFile("a.js", "if (a || b > c) g()\n")); strings.Count(got, "false && (b > c)") != 1 {
		t.Errorf("got\n%s", got)
	}
}

func TestAResultHasTheTypeOfTheInnermostFunction(t *testing.T) {
	for file, c := range map[string]struct{ src, want string }{
		"inner.go":   {"func f() Hook {\n\treturn func(a T) bool {\n\t\treturn a.b\n\t}\n}\n", "inner.go:3: return !(a.b)\n"},
		"wrapped.go": {"func f() Hook {\n\treturn func(\n\t\ta T,\n\t) int {\n\t\treturn a.b\n\t}\n}\n", "wrapped.go:5: return a.b + 1\n"},
		"after.go":   {"func f() int {\n\tg := func() bool {\n\t}\n\treturn b\n}\n", "after.go:4: return b + 1\n"},
		"A.java":     {"int f() {\n  var g = a -> {\n    return a.b;\n  };\n}\n", ""},
		"inner.rs":   {"fn f() -> bool {\n  let g = |a| {\n    return a.b;\n  };\n}\n", "inner.rs:1, indirect: fn f() -> bool { if true { return Default::default(); }\n"},
	} {
		inner := slices.DeleteFunc(ofNewFile(file, c.src), func(m Mutant) bool { return m.Line == 2 })
		if got := listed(inner); got != c.want {
			t.Errorf("%s: got %q", file, got)
		}
	}
}

func TestFinerFaults(t *testing.T) {
	for _, c := range []struct {
		file, src, want string
		kind            Kind
	}{
		{"a.js", "try {\n} catch {\n  // why\n  g()\n}\n", "try {\n} catch {\n}\n", emptied},
		{"a.js", "a = b || c\n  ? d\n  : e\n", "a = false && (b || c)\n  ? d\n  : e\n", neverTrue},
		{"a.rs", "fn f() -> A {\n  A {\n    b: c,\n  }\n}\n", "fn f() -> A {\n  A {\n    b: if false { c } else { Default::default() },\n  }\n}\n", revalued},
		{"a.py", "def f():\n  return {'a': b, 'c': g(d)}\n", "def f():\n  return {'a': b, 'c': None}\n", revalued},
		{"a.js", "a = g('b', c * d)\n", "a = g('b', c / d)\n", swapped},
		{"a.sh", "[ $a -gt $b ]\n", "[ $a -ge $b ]\n", moved},
		{"a.js", "a = b?.c\n", "a = b.c\n", unguarded},
		{"a.js", "a = b.slice(1).c\n", "a = b.c\n", skipped},
		{"a.js", "if (\n  a.b &&\n  c\n) {}\n", "if (\n  false && (a.b) &&\n  c\n) {}\n", neverTrue},
		{"a.py", "def f():\n  return a and b\n", "def f():\n  return a and (True or (b))\n", everTrue},
		{"a.js", "if (a ||\n  (b && c > d)) g()\n", "if (a ||\n  (b && (true || (c > d)))) g()\n", everTrue},
		{"a.js", "if (a && b > c\n  && d) g()\n", "if (a && (true || (b > c))\n  && d) g()\n", everTrue},
		{"a.go", "func f() (v T, ok bool) {\n\treturn v, ok\n}\n", "func f() (v T, ok bool) {\n\treturn *new(T), true; return v, ok\n}\n", returned},
		{"a.rs", "fn f() -> Option<A> {\n  match a {\n  }\n}\n", "fn f() -> Option<A> { if true { return Default::default(); }\n  match a {\n  }\n}\n", returned},
		{"a.py", "def f():\n  return g(a)\n", "def f():\n  return []\n", returned},
		{"a.go", "func f() T {\n\treturn T{\n\t\ta,\n\t}\n}\n", "func f() T {\n\treturn *new(T); return T{\n\t\ta,\n\t}\n}\n", returned},
	} {
		if mutants := ofNewFile(c.file, c.src); !slices.ContainsFunc(mutants, func(m Mutant) bool { return m.Kind == c.kind && m.Apply(c.src) == c.want }) {
			t.Errorf("want %q, got\n%s", c.want, listed(mutants))
		}
	}
}

func TestFilesThatOnlyServeTestsGetNoFault(t *testing.T) {
	for file, want := range map[string]bool{
		"a.test-d.ts": false, "a.stories.tsx": false, "b/__mocks__/a.js": false, "conftest.py": false, "bench.js": false, "stories.js": true,
		"_examples/a/b.js": false, "cmd/demo-bar/a.js": false, "fuzz/fuzz_targets/a.js": false, "ci/a.js": false, "city/a.js": true, "src/com/acme/demo/a.js": true, "democracy/a.js": true,
	} {
		if got := len(ofNewFile(file, "a = 2\n")) > 0; got != want {
			t.Errorf("%s: got %t", file, got)
		}
	}
}

func TestAFileForOneSystemIsArid(t *testing.T) {
	for file, want := range map[string]bool{"a_windows.go": true, "a_freebsd.go": true, "windows.go": false} {
		if got := ofNewFile(file, "func f() {\n\tg()\n}\n")[0].Arid; got != want {
			t.Errorf("%s: got %t", file, got)
		}
	}
}

func TestNoFaultBreaksTheSyntax(t *testing.T) {
	for file, c := range map[string]struct{ src, want string }{
		"guard.rs": {"Some(a) if a.b => {\n", "guard.rs:1: Some(a) if false && (a.b) => {\nguard.rs:1: Some(a) if !(a.b) => {\nguard.rs:1, arid: Some(a) if true || (a.b) => {\n"},
		"case.rb":  {"a = Array === b\n", ""},
		"block.rb": {"@a = case b\n", ""},
		"arrow.js": {"return (a) => {\n", ""},
	} {
		if got := listed(ofNewFile(file, c.src)); got != c.want {
			t.Errorf("%s: got %q", file, got)
		}
	}
}

func TestSpreadTakesTurns(t *testing.T) {
	mutants := slices.Concat(ofNewFile("a.py", "def f():\n  x = a < 1\n  y = 2\ndef g():\n  z = 3\n"), ofNewFile("b.py", "timeout = 9\nw = 4\nh()\n"))
	const want = "b.py:3: pass\na.py:2, indirect: x = a <= 1\nb.py:2, indirect: w = 5\na.py:5, indirect: z = 4\na.py:3, indirect: y = 3\n" +
		"a.py:2, arid: x = a < 2\nb.py:1, arid: timeout = 10\n"
	if got := listed(Spread(mutants)); got != want {
		t.Errorf("got\n%s", got)
	}
}

// A language's patterns are compiled only when it is met, so a faulty one would otherwise wait for a user.
func TestEveryLanguageHasASampleWithMutants(t *testing.T) {
	for _, l := range languages() {
		if !slices.ContainsFunc(samples(t), func(f txtar.File) bool {
			return among(path.Ext(f.Name), l.extensions) && len(ofNewFile(f.Name, string(f.Data))) > 0
		}) {
			t.Errorf("none for %s", l.extensions)
		}
	}
}

// Whatever a file holds, each mutant changes it, and at the line that it names.
func FuzzMutants(f *testing.F) {
	for _, sample := range samples(f) {
		f.Add(sample.Name, string(sample.Data))
		f.Add(sample.Name, string(sample.Data[:len(sample.Data)/2]))
	}
	f.Fuzz(func(t *testing.T, file, src string) {
		for _, m := range ofNewFile(file, src) {
			lines := strings.Split(src, "\n")
			end := m.Line + strings.Count(m.Before, "\n")
			if strings.Join(lines[m.Line-1:end], "\n") != m.Before || m.After == m.Before || m.Kind == "" {
				t.Fatalf("%+v", m)
			}
			if m.Apply(src) != strings.Join(slices.Replace(lines, m.Line-1, end, m.After), "\n") {
				t.Fatalf("%+v gave %q", m, m.Apply(src))
			}
		}
	})
}

func TestTheChecksAreSwitchedOffOnlyForACondition(t *testing.T) {
	for _, c := range []struct {
		path string
		kind Kind
		src  string
		want string
	}{
		{"a.ts", negated, "a\n", "/* eslint-disable */\n// @ts-nocheck\nb\n"},
		{"a", neverTrue, "#!/usr/bin/env node\na\n", "#!/usr/bin/env node\n/* eslint-disable */\nb\n"},
		{"a.js", swapped, "\uFEFF//\na\n", "\uFEFF/* eslint-disable */\n//\nb\n"},
		{"a.ts", returned, "a\n", ""},
		{"a.go", negated, "a\n", ""},
	} {
		m := Mutant{Path: c.path, Line: strings.Count(c.src, "\n"), Before: "a", After: "b", Kind: c.kind}
		faulty, harmless, ok := m.Unchecked(c.src)
		if ok != (c.want != "") || ok && (faulty.Apply(c.src) != c.want || harmless.Apply(c.src) != strings.TrimSuffix(c.want, "b\n")+"a\n") {
			t.Errorf("%+v: got %t, %q and %q", c, ok, faulty.Apply(c.src), harmless.Apply(c.src))
		}
	}
}

func TestTextsThatAFunctionJoinsAreNotSubtracted(t *testing.T) {
	for result, want := range map[string]bool{"string": false, "int": true} {
		got := listed(ofNewFile("a.go", "func f() "+result+" {\n\treturn a + b\n}\n"))
		if strings.Contains(got, "a - b") != want {
			t.Errorf("for a %s, got\n%s", result, got)
		}
	}
}

func TestAJavaScriptFunctionIsKnownByWhatHoldsIt(t *testing.T) {
	for header, want := range map[string]string{
		"module.exports = (s) => {": "exports", "A.prototype.b = function (s) {": "b", "module.exports = function make(s) {": "make",
		"export default async function (s) {": "default", "export default s => {": "default", "b: function(s) {": "b",
		"var b = function (s) {": "b", "b<T>(s: T): T {": "b", "(function (s) {": "",
	} {
		mutants := ofNewFile("a.js", header+"\n  g(s);\n}\n")
		if !slices.ContainsFunc(mutants, func(m Mutant) bool { return m.Line == 2 && m.Kind == dropped && m.Function == want }) {
			t.Errorf("%s: got %+v", header, mutants)
		}
	}
}

func TestAShebangIsNoCode(t *testing.T) {
	for _, file := range []string{"a.js", "a.ts", "a.py", "a.rb", "a.sh", "a.rs", "a.php", "a"} {
		if mutants := ofNewFile(file, "#!/usr/bin/env node\n"); len(mutants) > 0 {
			t.Errorf("got\n%s", listed(mutants))
		}
	}
}

func TestAMethodCalledEndEndsNoStatement(t *testing.T) {
	if got := listed(ofNewFile("a.rb", "def f(r)\n  raise E, r.end.to_s if r.odd?\nend\n")); !strings.Contains(got, ": return if r.odd?") {
		t.Errorf("got\n%s", got)
	}
}

func TestAGeneratedFileGetsNoFault(t *testing.T) {
	for head, want := range map[string]bool{
		"This file has been generated from a.mjs": false, "This file was automatically generated": false, "Gives a generated name": true,
	} {
		if got := len(ofNewFile("a.js", "// "+head+"\ng(a);\n")) > 0; got != want {
			t.Errorf("%s: got %t", head, got)
		}
	}
}

func TestTraitBoundsAndDebugPrintsGetNoFault(t *testing.T) {
	for file, src := range map[string]string{
		"a.rs": "impl<K> A<K>\nwhere\n    K: Eq + Hash,\n{\n}\n",
		"b.rs": "impl<K> A<K>\n    where K: Eq + Hash,\n          S: Default + Clone\n{\n}\n",
		"a.rb": "def f\n  pp a\n  p(a)\n  puts a if merge_debug\nend\n",
	} {
		if mutants := ofNewFile(file, src); len(mutants) > 0 {
			t.Errorf("got\n%s", listed(mutants))
		}
	}
	for file, src := range map[string]string{"a.rs": "fn f<K>() -> u8\nwhere\n    K: Eq,\n{\n    a + b\n}\n", "a.rb": "def f\n  p = a + b\nend\n"} {
		if got := listed(ofNewFile(file, src)); !strings.Contains(got, "a - b") {
			t.Errorf("in %s, got\n%s", file, got)
		}
	}
}
