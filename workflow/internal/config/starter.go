package config

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"
)

// Starter returns the config file that init writes for the repository at root, and the checks in it.
func Starter(root fs.FS, solo bool) (yaml []byte, checks []Check) {
	var b strings.Builder
	b.WriteString("# specgate's policy for this repository. Every key is optional.\n" +
		"# The copy on the base branch is the one in force.\nversion: 1\n\n# Run by every `specgate verify`.\n")
	found := toolchains(root)
	if len(found) == 0 {
		b.WriteString("# No test command was found. Add yours:\n# checks:\n#   - {name: tests, run: make test, timeout: 10m}\n")
	} else {
		b.WriteString("checks:\n")
	}
	var artifacts []string
	var setup, critic string
	for _, t := range found {
		check := Check{Name: "tests", Run: t.test, Timeout: Default().Tests.Timeout}
		if len(found) > 1 {
			check.Name = t.name + "-tests"
		}
		checks = append(checks, check)
		fmt.Fprintf(&b, "  - {name: %s, run: %s, timeout: 10m}\n", check.Name, check.Run)
		for _, glob := range t.artifacts {
			artifacts = append(artifacts, strconv.Quote(glob))
		}
		setup, critic = setup+t.setup, critic+t.critic
	}
	fmt.Fprintf(&b, "\n# Files that a run may change without making evidence stale.\nartifacts: [%s]\n", strings.Join(artifacts, ", "))
	if setup != "" {
		fmt.Fprintf(&b, "\ntests:\n  # Installs dependencies in the temporary worktree of `specgate verify --prove`.\n  setup: %s\n", setup)
	}
	b.WriteString("\nreviews:\n  # A critic is a command, or a harness with a model.\n  critics:\n")
	if critic != "" {
		fmt.Fprintf(&b, "    - %s\n", critic)
	}
	b.WriteString("    # - {name: second-opinion, harness: claude, model: opus, effort: high, optional: true}\n")
	if solo {
		b.WriteString("\napprovals:\n  # CI takes an approval typed at a terminal, and labels it as unverified.\n  solo: true\n")
	}
	return []byte(b.String()), checks
}

// toolchain is how one language in a repository runs its tests.
type toolchain struct {
	name, test, setup, critic string
	artifacts                 []string
}

// toolchains finds the languages at the top of a repository. make is used only when there is none,
// because its test target usually runs the same tests again.
func toolchains(root fs.FS) (found []toolchain) {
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

func matches(root fs.FS, patterns []string) (names []string) {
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
