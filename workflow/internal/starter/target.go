package starter

import (
	"path"
	"slices"
	"strings"

	"github.com/specgate/specgate/workflow/internal/runner"
)

// preferTarget puts the project's own test target in place of the suites that it runs. Its flags,
// variables and build steps are usually there for a reason.
func preferTarget(f folder, found []suite) []suite {
	sure := slices.ContainsFunc(found, func(s suite) bool { return !s.guess && s.dir == f.dir })
	for _, tool := range [][2]string{{"make", "{GNUm,M,m}akefile"}, {"just", "{[Jj],.j}ustfile"}, {"task", "[Tt]askfile.{yml,yaml}"}} {
		book := readRules(f, tool[0], f.first(tool[1]))
		for _, name := range []string{"test", "tests", "check", "test-unit", "unit-test", "unit-tests", "unittest", "unit"} {
			if _, ok := book.rules[name]; !ok {
				continue
			}
			text := f.withScripts(book.text(name))
			r := judge(text)
			own := suite{kind: tool[0], dir: f.dir, run: book.command(f, name), artifacts: compiled(f, text+"\n"+book.products(name))}
			var rest []suite
			for _, s := range found {
				if s.runBy(f, r, text) {
					own.parts = append(own.parts, s)
				} else {
					rest = append(rest, s)
				}
			}
			// A linter may well not be installed, so the toolchain's own command is the safer one.
			if r.usable() && (!r.lints || !sure && len(own.parts) == 0) && own.improves(f, text, sure) {
				return append([]suite{own}, rest...)
			}
		}
	}
	return found
}

// runBy reports whether a recipe in f runs the suite's tests.
func (s suite) runBy(f folder, r recipe, text string) bool {
	if s.dir == f.dir {
		// A makefile beside CMake's files either drives CMake or builds the same tests.
		return slices.Contains(r.kinds, s.kind) || s.kind == "native"
	}
	dir := strings.TrimPrefix(s.dir, f.dir+"/")
	return slices.ContainsFunc(runner.Commands(text), func(words runner.Words) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.HasPrefix(path.Clean(word)+"/", dir+"/") })
	})
}

// improves reports whether a target is worth more than the suites that were found without it.
func (s suite) improves(f folder, text string, sure bool) bool {
	for _, part := range s.parts {
		// The target has to reach the same Python.
		way, _, _ := strings.Cut(part.run, " ")
		tool, env := oneOf(way, "uv poetry pdm pipenv"), virtualEnv(f)
		if part.kind == "python" && (!tool && containsAny(text, "uv run", "poetry run") || env != "" && !containsAny(text, env+"/", way+" run")) {
			return false
		}
	}
	if s.kind != "make" && len(s.parts) > 0 && !f.project.Installed(s.kind) {
		return false
	}
	return len(s.parts) > 0 || !sure || f.has(cSources) && !f.has("go.mod", "Cargo.toml")
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

const cSources = "**/*.{c,cc,cpp,cxx}"

// compiled lists what a recipe's compiler leaves beside the source: objects, and programs, which have no suffix to go by.
func compiled(f folder, text string) (artifacts []string) {
	if !f.has(cSources) {
		return nil
	}
	artifacts = []string{"**/*.{o,a,so,dylib,dSYM,gcda,gcno}", "**/*.so.[0-9]*"}
	if containsAny(text, "-MD", "-MMD") {
		artifacts = append(artifacts, "**/*.d")
	}
	for _, words := range runner.Commands(text) {
		for i, word := range words {
			name := path.Clean(word)
			made := i > 0 && words[i-1] == "-o" || i == 0 && strings.HasPrefix(word, "./")
			if made && madeOf(name, "./-_+") && path.Ext(name) != ".o" && !path.IsAbs(name) && !strings.HasPrefix(name, ".") {
				artifacts = append(artifacts, name)
			}
		}
	}
	if strings.Contains(text, "$") { // some names could not be worked out
		const few = 12
		if sources := f.find("{test,tests}/*.{c,cc,cpp}", "test*.{c,cc,cpp}"); len(sources) <= few {
			for _, source := range sources {
				artifacts = append(artifacts, escapeGlob(strings.TrimSuffix(source, path.Ext(source))))
			}
		}
	}
	return artifacts
}
