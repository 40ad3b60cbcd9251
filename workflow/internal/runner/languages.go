package runner

import (
	"path"
	"regexp"
	"strings"
	"sync"
)

// language tells how tests are written. The groups of test and group capture the name.
type language struct {
	test, group *regexp.Regexp
	// marker is the annotation that makes a function a test, where its name does not.
	marker         *regexp.Regexp
	skip, skipFile *regexp.Regexp
}

type patterns struct{ test, group, marker, skip, skipFile string }

func (p patterns) compile() func() *language {
	optional := func(pattern string) *regexp.Regexp {
		if pattern == "" {
			return nil
		}
		return regexp.MustCompile(pattern)
	}
	return sync.OnceValue(func() *language {
		return &language{optional(p.test), optional(p.group), optional(p.marker), optional(p.skip), optional(p.skipFile)}
	})
}

const quotedName = `(?:"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'|` + "`([^`]*)`)"

var (
	golang = patterns{
		test:     `^func (?:\([^)]*\) )?(Test[^a-z(][\pL\d_]*|Fuzz\w*|Example\w*)\([^)]*\)`,
		skip:     `\.Skip(?:f|Now)?\(`,
		skipFile: `^//go:build\b`,
	}.compile()
	python = patterns{
		test:     `^(?:async )?def (test\w*)\(`,
		group:    `^class (\w+)`,
		skip:     `@(?:\w+\.)*(?:skip|xfail|expectedFailure)|pytest\.(?:skip|xfail|importorskip)\(|\.skipTest\(|raise (?:\w+\.)?SkipTest`,
		skipFile: `^pytestmark\b.*\.(?:skip|xfail)|^pytest\.skip\(|^__test__ *= *False`,
	}.compile()
	javascript = patterns{
		test:  `^(?:await )?(?:t\.|Deno\.)?[xf]?(?:it|test)(?:\.(?:skip|only|todo|concurrent|fails|failing|fixme|(?:each|skipIf|runIf)\(.*\)))*\(\s*` + quotedName,
		group: `^(?:test\.)?[xf]?(?:describe|suite|context)(?:\.\w+)*\(\s*` + quotedName,
		skip:  `^x(?:it|test|describe)\b|\b(?:it|test|describe|suite|context|t|ctx|this)(?:\.concurrent)?\.(?:skip|todo|fixme|fail)|, *\{ *(?:skip|todo): *[^f ]`,
	}.compile()
	rust = patterns{
		test:   `\bfn (\w+)`,
		marker: `#\[(?:\w+::)?(?:rs)?test\b`,
		skip:   `#\[ignore\b|#\[cfg_attr\(.*\bignore\b`,
	}.compile()
	jvm = patterns{
		test:   `\b(?:void|fun|Task|function) +(?:(\w+)|` + "`([^`]*)`" + `) *\(`,
		group:  `^(?:(?:public|final|internal|sealed|static) +)*class (\w+)`,
		marker: `@(?:Parameterized|Repeated)?Test\b|\[(?:Fact|Theory|Test|TestCase|TestMethod)\b|\bfunction test`,
		skip:   `@(?:Disabled|Ignore)|\[Ignore\b|\bSkip *= *"|markTestSkipped\(|assumeTrue\(false`,
	}.compile()
	ruby = patterns{
		test:  `^(?:x?(?:it|specify|test)[ (]+` + quotedName + `|def (test_\w+))`,
		group: `^(?:RSpec\.)?x?(?:describe|context)[ (]+(?:` + quotedName + `|([\w:]+))`,
		skip:  `^x(?:it|specify|describe|context)\b|^(?:skip|pending)\b`,
	}.compile()
	shell = patterns{test: `^(?:@test +` + quotedName + `|(test_\w+) *\(\))`, skip: `^skip\b`}.compile()
)

func languageOf(file string) *language {
	switch path.Ext(file) {
	case ".go":
		if strings.HasSuffix(file, "_test.go") {
			return golang()
		}
	case ".py":
		return python()
	case ".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts":
		return javascript()
	case ".rs":
		return rust()
	case ".java", ".kt", ".cs", ".php":
		return jvm()
	case ".rb":
		return ruby()
	case ".bats", ".sh":
		return shell()
	}
	return nil
}
