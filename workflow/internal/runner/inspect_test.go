package runner

import (
	"strings"
	"testing"
)

func TestInspectRefusesWhatTestsNothing(t *testing.T) {
	for want, commands := range map[string][]string{
		"cannot fail": {
			"true", ":", "/bin/true", "echo ok", "exit 0", "go test ./... || true", "make test || echo failed", "make test || exit 0",
			"exit 0\nmake test", "make test &", "set +e\nmake test\necho done", "cd src && echo ok", "sh -c 'make test || :'",
			"(make test) || true", "if make test; then echo ok; else echo bad; fi", "[ 1 -eq 1 ]", "env A=1 true", "ls -la", "go version",
			"echo $(make test)", "trap 'exit 0' EXIT; make test", "python3 -c pass", "! false", "echo ok | cat",
		},
		"is empty":        {"", "# TODO"},
		"not valid shell": {"go test 'a", "if true"},
		"throws away":     {"go test -run X ./... >/dev/null", "pytest &> /dev/null"},
	} {
		for _, command := range commands {
			if err := Inspect(command); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("Inspect(%q) = %v, want %q", command, err, want)
			}
		}
	}
}

func TestInspectAllowsRealTests(t *testing.T) {
	for _, command := range []string{
		"go test ./... 2>/dev/null", "false", "exit 1", "test -f a", "! grep -q x f", "rm -f a || true\nmake test", "make test | tee log", "ls a.txt",
		"make test || { echo bad; exit 1; }", "grep -q bad f && exit 1 || true", "if grep -q bad f; then exit 1; fi", `[ "$(./a)" = "$(./b)" ]`,
		"set +e\nmake test\nstatus=$?\nexit $status", "./tool --version", "out=$(./a)", "cd web && npm test", "$RUNNER",
	} {
		if err := Inspect(command); err != nil {
			t.Errorf("Inspect(%q) = %v", command, err)
		}
	}
}

func TestSurveyedFindsScripts(t *testing.T) {
	for command, want := range map[string]string{
		"sh -e tests/a.sh && ./check x":        "tests/a.sh check",
		`cd web; test "$(node a.js)" = 1`:      "web/a.js",
		"python3 -m pytest a.py; sh -c 'b.sh'": "",
		`sh "$DIR/a.sh"; bash /tmp/b.sh`:       "/tmp/b.sh",
		"grep -q fixed a.go && test -f b":      "only reads",
		"go run . | grep -q fixed":             "",
	} {
		s := CallsOf(command)
		got := strings.Join(s.Scripts, " ")
		if s.OnlyReads() {
			got = "only reads"
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", command, got, want)
		}
	}
}
