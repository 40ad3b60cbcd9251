package mutate

import (
	"slices"
	"testing"
)

// A text that is misread swallows the code after it, or has faults planted in it.
func TestATextEndsWhereItsLanguageSays(t *testing.T) {
	for _, c := range []struct {
		file, src string
		want      []string
	}{
		{"a.rb", `a == ?/ && b / c == ?"`, []string{`?/`, `?"`}},
		{"a.rb", `a ? b : c % d`, nil},
		{"a.rb", `g($', $") + 'a'`, []string{`'a'`}},
		{"a.rb", `"a#{b.join(", ")}" + "c"`, []string{`"a#{b.join(", ")}"`, `"c"`}},
		{"a.rb", "a\n/'/ =~ b", []string{`/'/`}},
		{"a.rb", `a.split /'/, b /= 2`, []string{`/'/`}},
		{"a.rb", "a = /\n  ' # one\n/x", []string{"/\n  ' # one\n/x"}},
		{"a.rb", `%r|'| + %W[a [b] '] + %(c (d))`, []string{`%r|'|`, `%W[a [b] ']`, `%(c (d))`}},
		{"a.rb", "a = `b 'c`", []string{"`b 'c`"}},
		{"a.rb", "def /(a) = b / a", nil},
		{"a.rb", "a = <<~'END'\n  it's\nEND\nb = 'c'", []string{`<<~'END'`, `'c'`}},
		{"a.php", "<?php $a = <<<'END'\nit's\nEND;\n$b = 'c';", []string{`<<<'END'`, `'c'`}},
		{"a.sh", "cat <<'END'\nit's\nEND\nb='c'", []string{`<<'END'`, `'c'`}},
		{"a.sh", `a="$(g "b c")" d=\' e=$'\''`, []string{`"$(g "b c")"`, `$'\''`}},
		{"a.kt", `"${a.join(", ")}" + "b"`, []string{`"${a.join(", ")}"`, `"b"`}},
		{"a.cs", `$"{{{g(", ")}" + "b"`, []string{`$"{{{g(", ")}"`, `"b"`}},
		{"a.js", `a = /* ' */ b / c / g(/'/)`, []string{`/'/`}},
	} {
		lang, _ := languageOf(c.file, c.src)
		var got []string
		for x, rest := newLexer(lang), c.src; rest != ""; {
			next := x.read(rest)
			if rest = rest[len(next.text):]; next.kind == text {
				got = append(got, next.text)
			}
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q", c.src, got)
		}
	}
}
