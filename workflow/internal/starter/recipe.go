package starter

import (
	"path"
	"slices"
	"strings"
)

// recipe is what the commands of a target or a script would do, as far as their words tell.
type recipe struct {
	// kinds are the toolchains whose test runner is called.
	kinds []string
	// lints is set for a linter, a formatter or a type checker, and other for a program that is not known.
	lints, other bool
	// unfit is set for what a check must not do: install, fetch, start a container, rewrite the source or never end.
	unfit bool
}

// usable reports whether the recipe can be a check, which one that only lints cannot.
func (r recipe) usable() bool { return !r.unfit && (len(r.kinds) > 0 || r.other) }

// runners gives, for each toolchain, the calls that run tests. The words of a call may have others between them.
func runners() [][2]string {
	return [][2]string{
		{"go", "go test,gotestsum,ginkgo,richgo test,gotest"},
		{"node", "jest,vitest,mocha,_mocha,ava,tap,tape,uvu,jasmine,karma,borp,node --test,tsx --test,bun test,playwright test,react-scripts test," +
			"ng test,npm test,npm t,pnpm test,yarn test,turbo test,lerna test,nx test"},
		{"deno", "deno test"},
		{"python", "pytest,py.test,unittest,nose2,manage.py test,django test,django-admin test"},
		{"rust", "cargo test,cargo nextest"},
		{"ruby", "rspec,rake test,rake spec,rails test"},
		{"php", "phpunit,pest,paratest,composer test,artisan test"},
		{"jvm", "mvn test,mvnw test,mvn verify,mvnw verify,gradle test,gradlew test,gradle check,gradlew check,sbt test"},
		{"dotnet", "dotnet test"},
		{"native", "ctest,meson test,ninja test"},
		{"perl", "prove"},
		{"bats", "bats"},
		{"other", "mix test,swift test,dart test,flutter test,zig test,stack test,cabal test,dune test,dune runtest,bazel test"},
	}
}

const (
	linters = "eslint,xo,standard,tslint,jshint,biome,oxlint,prettier,stylelint,tsc,vue-tsc,tsd,next lint,golangci-lint,staticcheck,golint,revive,gofmt," +
		"ruff,flake8,pylint,mypy,pyright,black,isort,pre-commit,cargo clippy,cargo fmt,deno lint,deno fmt,rubocop,phpcs,phpstan,psalm,php-cs-fixer," +
		"shellcheck,cppcheck,clang-tidy,clang-format,markdownlint,yamllint"
	unfit = "docker,docker-compose,podman,kubectl,helm,vagrant,terraform,sudo,ssh,curl,wget,apt-get,brew,tox,nox,git clone,git submodule," +
		"pip install,pip3 install,poetry install,pipenv install,uv sync,uv run --python,npm install,npm ci,npm i,pnpm install,yarn install,bun install,bundle install," +
		"gem install,composer install,composer update,cargo install,rustup,go install,go get,go mod download,go mod tidy,go fmt,gofmt -w,goimports -w," +
		"--fix,--write,--watch,--watchAll,vitest watch,vitest dev,vitest --ui,vitest -w,mocha -w,nodemon,watchexec,ptw,cargo watch,cypress open"
	// inert are the programs that neither test nor lint.
	inert = "echo printf exit true false : cd rm mkdir cp mv set export touch fi done then else"
)

func judge(text string) (r recipe) {
	for _, words := range commands(text) {
		known := oneOf(words[0], inert)
		if known && !oneOf(words[0], "then else") {
			continue
		}
		r.unfit = r.unfit || calls(words, unfit)
		if calls(words, linters) {
			r.lints = true
			continue
		}
		for _, runner := range runners() {
			if calls(words, runner[1]) {
				r.kinds, known = append(r.kinds, runner[0]), true
			}
		}
		r.other = r.other || !known && !calls(words, "go vet")
	}
	return r
}

// commands cuts shell text into simple commands. It is no parser, since makefiles and scripts for other shells come here too.
func commands(text string) (all [][]string) {
	for line := range strings.Lines(strings.ReplaceAll(text, "\\\n", " ")) {
		if line = strings.TrimLeft(line, " \t@+-"); strings.HasPrefix(line, "#") {
			continue
		}
		for command := range strings.FieldsFuncSeq(line, func(r rune) bool { return strings.ContainsRune(";&|", r) }) {
			if words := strings.FieldsFunc(command, func(r rune) bool { return strings.ContainsRune(" \t\n\"'`()", r) }); len(words) > 0 {
				all = append(all, words)
			}
		}
	}
	return all
}

// calls reports whether a command is one of a list that is parted by commas.
func calls(words []string, list string) bool {
	for call := range strings.SplitSeq(list, ",") {
		wanted := strings.Fields(call)
		for i, word := range words {
			// A path names a program only at the start, or in a folder of programs.
			if i == 0 || strings.HasSuffix(path.Dir(word), "bin") {
				word = path.Base(word)
			}
			if len(wanted) > 0 && word == wanted[0] {
				wanted = wanted[1:]
			}
		}
		if len(wanted) == 0 {
			return true
		}
	}
	return false
}

// withScripts adds the text of the project's shell scripts that text names.
func (f folder) withScripts(text string) string {
	for _, words := range commands(text) {
		for _, word := range words[:min(len(words), 2)] {
			if name := path.Clean(word); slices.Contains(f.files, name) {
				script := f.read(name)
				if first, _, _ := strings.Cut(script, "\n"); path.Ext(name) == ".sh" || strings.HasPrefix(first, "#!") && strings.HasSuffix(first, "sh") {
					text += "\n" + script
				}
			}
		}
	}
	return text
}
