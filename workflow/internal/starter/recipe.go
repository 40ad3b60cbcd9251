package starter

import (
	"path"
	"slices"
	"strings"

	"github.com/specgate/specgate/workflow/internal/runner"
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
	unfit = "docker,docker-compose,podman,kubectl,helm,vagrant,terraform,sudo,ssh,curl,wget,apt-get,brew,tox,nox,git clone,git submodule," +
		"pip install,pip3 install,poetry install,pipenv install,uv sync,uv run --python,npm install,npm ci,npm i,pnpm install,yarn install,bun install,bundle install," +
		"gem install,composer install,composer update,cargo install,rustup,go install,go get,go mod download,go mod tidy,go fmt,gofmt -w,goimports -w," +
		"--fix,--write,--watch,--watchAll,vitest watch,vitest dev,vitest --ui,vitest -w,mocha -w,nodemon,watchexec,ptw,cargo watch,cypress open"
	// inert are the programs that neither test nor lint.
	inert = "echo printf exit true false : cd rm mkdir cp mv set export touch fi done then else"
)

func judge(text string) (r recipe) {
	for _, words := range runner.Commands(text) {
		known := oneOf(words[0], inert)
		if known && !oneOf(words[0], "then else") {
			continue
		}
		r.unfit = r.unfit || words.Call(unfit)
		if words.Lints() {
			r.lints = true
			continue
		}
		for _, kind := range runners() {
			if words.Call(kind[1]) {
				r.kinds, known = append(r.kinds, kind[0]), true
			}
		}
		r.other = r.other || !known && !words.Call("go vet")
	}
	return r
}

// withScripts adds the text of the project's shell scripts that text names.
func (f folder) withScripts(text string) string {
	for _, words := range runner.Commands(text) {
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
