package config

import (
	"encoding/json"
	"io/fs"
	"slices"
	"strings"
)

// toolchain is how one language in a repository runs its tests.
type toolchain struct {
	name, test, setup, critic string
	artifacts                 []string
}

// toolchains finds the languages at the top of a repository. make is used only when there is none,
// because its test target usually runs the same tests again.
func toolchains(root fs.FS) []toolchain {
	var found []toolchain
	if has(root, "go.mod") {
		found = append(found, toolchain{name: "go", test: "go test ./...", artifacts: []string{"coverage.out"},
			critic: "{name: vet, command: go vet ./..., format: lines}"})
	}
	if t, ok := node(root); ok {
		found = append(found, t)
	}
	if t, ok := python(root); ok {
		found = append(found, t)
	}
	if has(root, "Cargo.toml") {
		t := toolchain{name: "rust", test: "cargo test", artifacts: []string{"target"}}
		if mentions(root, "[workspace]", "Cargo.toml") {
			t.test += " --workspace"
		}
		found = append(found, t)
	}
	if len(found) > 0 {
		return found
	}
	for _, target := range []string{"test", "check"} {
		if mentions(root, "\n"+target+":", "[Mm]akefile", "GNUmakefile") || mentions(root, "\n"+target+" :", "[Mm]akefile", "GNUmakefile") {
			return []toolchain{{name: "make", test: "make " + target}}
		}
	}
	return nil
}

func node(root fs.FS) (toolchain, bool) {
	var manifest struct {
		Scripts        struct{ Test string }
		PackageManager string
	}
	src, _ := fs.ReadFile(root, "package.json") // a missing file fails to parse below
	err := json.Unmarshal([]byte(strings.TrimPrefix(string(src), "\ufeff")), &manifest)
	if err != nil || manifest.Scripts.Test == "" || strings.Contains(manifest.Scripts.Test, "no test specified") {
		return toolchain{}, false
	}
	t := toolchain{name: "node", test: "npm test", artifacts: []string{"coverage", "**/node_modules/.{cache,vite,vite-temp}"}}
	switch manager, _, _ := strings.Cut(manifest.PackageManager, "@"); {
	case manager == "pnpm" || has(root, "pnpm-lock.yaml"):
		t.test, t.setup = "pnpm test", "pnpm install --frozen-lockfile"
	case manager == "yarn" || has(root, "yarn.lock"):
		t.test, t.setup = "yarn test", "yarn install"
	case manager == "bun" || has(root, "bun.lock*"):
		t.test, t.setup = "bun run test", "bun install"
	case has(root, "package-lock.json"):
		t.setup = "npm ci"
	}
	return t, true
}

func python(root fs.FS) (toolchain, bool) {
	manifests := []string{"pyproject.toml", "setup.py", "setup.cfg", "tox.ini", "requirements*.txt"}
	tests := []string{"test_*.py", "*_test.py", "test*/test_*.py", "test*/*_test.py"}
	pytest := has(root, "pytest.ini", "conftest.py", "test*/conftest.py") || mentions(root, "pytest", slices.Concat(manifests, tests)...)
	if !pytest && !has(root, "pyproject.toml", "setup.py") && !has(root, tests...) {
		return toolchain{}, false
	}
	t := toolchain{name: "python", test: "python3 -m pytest", artifacts: []string{"**/__pycache__", ".pytest_cache", ".coverage"}}
	switch {
	case !pytest && mentions(root, "unittest", "test_*.py"):
		t.test = "python3 -m unittest"
	case !pytest && mentions(root, "unittest", "tests/test_*.py"):
		t.test = "python3 -m unittest discover -s tests"
	case has(root, "uv.lock"):
		t.test = "uv run pytest"
	case has(root, "poetry.lock"):
		t.test = "poetry run pytest"
	}
	return t, true
}

func matches(root fs.FS, patterns []string) []string {
	var names []string
	for _, pattern := range patterns {
		found, _ := fs.Glob(root, pattern) // fails only on a malformed pattern
		names = append(names, found...)
	}
	return names
}

func has(root fs.FS, patterns ...string) bool { return len(matches(root, patterns)) > 0 }

// mentions reports whether a matching file contains text, in which a leading newline means the start of a line.
func mentions(root fs.FS, text string, patterns ...string) bool {
	return slices.ContainsFunc(matches(root, patterns), func(name string) bool {
		src, err := fs.ReadFile(root, name)
		return err == nil && strings.Contains("\n"+string(src), text)
	})
}
