package runner

import (
	"path"
	"regexp"
	"strings"
)

const linters = "eslint,xo,standard,tslint,jshint,biome,oxlint,prettier,stylelint,tsc,vue-tsc,tsd,next lint,golangci-lint,staticcheck,golint,revive,gofmt," +
	"ruff,flake8,pylint,mypy,pyright,black,isort,pre-commit,cargo clippy,cargo fmt,deno lint,deno fmt,rubocop,phpcs,phpstan,psalm,php-cs-fixer," +
	"shellcheck,cppcheck,clang-tidy,clang-format,markdownlint,yamllint"

// Lints reports whether they call a linter, a formatter or a type checker.
func (words Words) Lints() bool { return words.Call(linters) }

// Objections counts the lines of some output that name a file as a linter or a formatter does, and as no stack does.
func Objections(output, file string) int {
	name := `(?:\S*/)?` + regexp.QuoteMeta(strings.ToValidUTF8(path.Base(file), ""))
	forms := []string{
		`(?:--> |╭─\[|,-\[)?` + name + `(?::\d+:\d+|\(\d+,\d+\):|:\d+: (?:error|\[)| (?:format|lint) ━)`,
		`(?:\[warn\]|[wW]ould reformat:?|In|Diff in|ERROR:|\+\+\+) ` + name + `\b`,
		name + `\r?$(?:\n +\d+:\d+ .*)*`,
	}
	count := 0
	for _, found := range regexp.MustCompile(`(?m)^[ \t]*(?:`+strings.Join(forms, "|")+`)`).FindAllString(strings.ToValidUTF8(output, ""), -1) {
		count += 1 + strings.Count(found, "\n")
	}
	return count
}
