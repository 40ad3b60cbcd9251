package starter

import (
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/specgate/specgate/workflow/internal/runner"
)

type packageJSON struct {
	Scripts, Dependencies, DevDependencies map[string]string
	Name, PackageManager                   string
	Workspaces                             json.RawMessage
}

func readPackage(f folder) (p packageJSON) {
	_ = json.Unmarshal([]byte(f.read("package.json")), &p) // what does not parse has no scripts
	return p
}

// manager is a package manager's way to do each thing.
type manager struct{ name, install, exec, everywhere string }

// managerOf looks in the folder, and then at the top, where a workspace keeps its lock file.
func managerOf(f folder) manager {
	const npmEverywhere = "npm test --workspaces --if-present"
	switch name, _, _ := strings.Cut(readPackage(f).PackageManager, "@"); {
	case name == "pnpm" || f.has("pnpm-{lock,workspace}.yaml"):
		return manager{"pnpm", "pnpm install", "pnpm exec ", "pnpm -r test"}
	case f.has(".yarnrc.yml"):
		return manager{"yarn", "yarn install", "yarn ", "yarn workspaces foreach -A run test"}
	case name == "yarn" || f.has("yarn.lock"):
		// Yarn 1 stops at a workspace that has no such script.
		return manager{"yarn", "yarn install", "yarn ", npmEverywhere}
	case name == "bun" || f.has("bun.lock*", "bunfig.toml"):
		return manager{"bun", "bun install", "bun run ", "bun run --filter '*' test"}
	case f.has("package-lock.json"):
		return manager{"npm", "npm ci", "npx --no-install ", npmEverywhere}
	case f.dir != ".":
		return managerOf(f.root())
	}
	return manager{"npm", "npm install --no-package-lock", "npx --no-install ", npmEverywhere}
}

func (m manager) run(script string) string {
	if script == "test" && m.name != "bun" {
		return m.name + " test"
	}
	return m.name + " run " + script
}

func node(f folder) suite {
	if !f.has("package.json") {
		return suite{}
	}
	p, m := readPackage(f), managerOf(f)
	if (f.onDisk("node_modules") || f.root().onDisk("node_modules")) && !f.project.Installed(m.name) {
		m.name, m.exec = "npm", "npx --no-install " // npm runs the same scripts
	}
	run := p.ownScript(f, m)
	if run == "" && (p.Workspaces != nil || f.has("pnpm-workspace.yaml")) {
		if plain, special := members(f); special {
			return suite{} // each member gets a check of its own
		} else if plain {
			run = m.everywhere
		}
	}
	if run == "" {
		run = cmp.Or(p.unwatched(m), p.bareRunner(f, m))
	}
	return suite{kind: "node", run: run, install: m.install,
		artifacts: []string{"coverage", ".nyc_output", "**/node_modules/.{cache,vite,vite-temp}", "**/*.tsbuildinfo"}}
}

func (p packageJSON) ownScript(f folder, m manager) string {
	for _, name := range []string{"test", "test:unit", "test:run", "test:once", "test:ci", "test-unit", "unit", "tests"} {
		text := f.withScripts(scriptText(p.Scripts, name, map[string]bool{}))
		if !judge(text).usable() {
			continue
		}
		// These watch unless they believe that they are in CI.
		if slices.ContainsFunc(runner.Commands(text), func(words runner.Words) bool {
			return words.Call("react-scripts test,craco test,vitest") && !words.Call("run,--run")
		}) {
			return "CI=true " + m.run(name)
		}
		if p.Scripts[name] == "ng test" {
			return m.exec + "ng test --watch=false"
		}
		return m.run(name)
	}
	return ""
}

// scriptText is a script with its hooks, and with the scripts that it calls in place of the calls.
func scriptText(scripts map[string]string, name string, seen map[string]bool) (text string) {
	if seen[name] || scripts[name] == "" {
		return ""
	}
	seen[name] = true
	for _, words := range runner.Commands(scripts["pre"+name] + "\n" + scripts[name] + "\n" + scripts["post"+name]) {
		called := ""
		if oneOf(words[0], "npm pnpm yarn bun run-s run-p npm-run-all concurrently") && !words.Call("-r,--recursive,--filter,--workspaces,workspaces,bun test") {
			for _, word := range words[1:] {
				for _, other := range slices.Sorted(maps.Keys(scripts)) {
					if match, _ := path.Match(strings.TrimPrefix(word, "npm:"), other); match {
						called += scriptText(scripts, other, seen)
					}
				}
			}
		}
		if called != "" && words.Call(unfit) {
			called += strings.Join(words, " ")
		}
		text += cmp.Or(called, strings.Join(words, " ")) + "\n"
	}
	return text
}

// members reports whether a workspace has packages that are tested by their script `test`, and ones where that will not do.
func members(f folder) (plain, special bool) {
	for _, name := range f.find("*/**/package.json") {
		member := f.sub(path.Dir(name))
		if p := readPackage(member); p.Scripts["test"] != "" {
			fit := judge(scriptText(p.Scripts, "test", map[string]bool{})).usable()
			plain, special = plain || fit, special || !fit
		}
	}
	return plain, special
}

// unwatched is a test script that is one call of a runner, less the flag that makes it watch.
func (p packageJSON) unwatched(m manager) string {
	words := strings.Fields(p.Scripts["test"])
	if len(words) == 0 || !oneOf(words[0], "jest vitest mocha ava node") || strings.ContainsAny(p.Scripts["test"], ";&|") {
		return ""
	}
	words = slices.DeleteFunc(words, func(word string) bool { return oneOf(word, "--watch --watchAll watch dev --ui") })
	if words[0] == "vitest" {
		words = slices.Insert(words, 1, "run")
	}
	switch command := strings.Join(words, " "); {
	case len(judge(command).kinds) == 0 || judge(command).unfit:
		return ""
	case words[0] == "node":
		return command
	default:
		return m.exec + command
	}
}

// bareRunner calls the runner that the package depends on, or that its tests import.
func (p packageJSON) bareRunner(f folder, m manager) string {
	tests := []string{"**/*.{test,spec}.{js,cjs,mjs,jsx,ts,mts,tsx}", "{test,tests,__tests__}/**/*.{js,cjs,mjs,ts}", "test.{js,cjs,mjs}"}
	if !f.has(tests...) {
		return ""
	}
	for _, runner := range []string{"vitest run", "jest", "mocha", "ava", "jasmine"} {
		if name, _, _ := strings.Cut(runner, " "); p.DevDependencies[name] != "" || p.Dependencies[name] != "" {
			return m.exec + runner
		}
	}
	switch {
	case m.name == "bun" || f.mentions("bun:test", tests...):
		return "bun test"
	case f.mentions("node:test", tests...):
		return "node --test"
	}
	return ""
}

func deno(f folder) suite {
	name := f.first("deno.json{,c}")
	if name == "" || readPackage(f).Scripts["test"] != "" {
		return suite{}
	}
	var manifest struct{ Tasks map[string]string }
	_ = json.Unmarshal([]byte(f.read(name)), &manifest) // with comments in it, the plain command will do
	s := suite{kind: "deno", run: "deno test", artifacts: []string{"deno.lock", "coverage"}}
	if judge(manifest.Tasks["test"]).usable() {
		s.run = "deno task test"
	}
	return s
}
