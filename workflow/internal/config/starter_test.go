package config

import (
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

func TestStarterFindsTheTestCommand(t *testing.T) {
	const script = `package.json={"scripts":{"test":"jest"}}`
	for files, want := range map[string]string{
		"README.md":                       "",
		"go.mod|Makefile=test:":           "go test ./...",
		script:                            "npm test",
		script + "|pnpm-lock.yaml":        "pnpm test",
		script + "|yarn.lock":             "yarn test",
		script + "|bun.lockb":             "bun run test",
		script + "|go.mod":                "go test ./...; npm test",
		"package.json={":                  "",
		"pyproject.toml":                  "python3 -m pytest",
		"pyproject.toml|uv.lock":          "uv run pytest",
		"tests/test_a.py=import unittest": "python3 -m unittest discover -s tests",
		"Cargo.toml":                      "cargo test",
		"Makefile=all:\ntest: all":        "make test",
		"Makefile=pretest:":               "",
		`package.json={"scripts":{"test":"echo \"Error: no test specified\" && exit 1"}}`: "",
	} {
		root := fstest.MapFS{}
		for file := range strings.SplitSeq(files, "|") {
			name, text, _ := strings.Cut(file, "=")
			root[name] = &fstest.MapFile{Data: []byte(text)}
		}
		src, checks := Starter(root, false)
		var commands []string
		for _, check := range checks {
			commands = append(commands, check.Run)
		}
		if got := strings.Join(commands, "; "); got != want {
			t.Errorf("%s: got %q, want %q", files, got, want)
		}
		if c := mustParse(t, string(src)); !slices.Equal(c.Checks, checks) || c.Approvals.Solo {
			t.Errorf("%s: the file disagrees with %v:\n%s", files, checks, src)
		}
	}
}

func TestStarterForASoloGoDeveloper(t *testing.T) {
	src, _ := Starter(fstest.MapFS{"go.mod": {}}, true)
	c := mustParse(t, string(src))
	if critics := c.Reviews.Critics; !c.Approvals.Solo || len(critics) != 1 || critics[0].Command != "go vet ./..." || critics[0].Format != "lines" {
		t.Errorf("got:\n%s", src)
	}
}
