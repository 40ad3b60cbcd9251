package testdiff

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/specgate/specgate/workflow/internal/gate"
	"github.com/specgate/specgate/workflow/internal/item"
	"github.com/specgate/specgate/workflow/internal/repo"
	"github.com/specgate/specgate/workflow/internal/runner"
)

// Concerns tells a reviewer what makes a pass of this branch's tests mean less than it seems to.
func Concerns(it *item.Item) []string {
	isTest := Files(it)
	scripts, programs := commandFiles(it)
	var edited, rigging, ignored []string
	tested, renames := false, Renames(it)
	for _, f := range it.Diff.Files {
		tested = tested || isTest(f.Path) && f.NewMode != 0 || !bytes.Equal(Text(f.Path, f.Old(), isTest), Text(f.Path, f.New(), isTest)) && f.NewMode != 0
		switch {
		case steersTests(f, programs), f.OldMode != 0 && slices.Contains(scripts, f.Path) && !isTest(f.Path):
			rigging = append(rigging, f.Path)
		case isTest(f.Path) && f.OldMode != 0 && f.NewMode != 0 && weakens(f, renames):
			edited = append(edited, f.Path)
		case path.Base(f.Path) == ".gitignore":
			ignored = append(ignored, slices.DeleteFunc(addedLines(f), func(line string) bool { return !isSource(line) })...)
		}
	}
	var concerns []string
	for _, c := range []struct {
		text  string
		files []string
	}{
		{"Existing tests were edited: ", edited},
		{"What runs the checks or the critics was changed: ", rigging},
		{"Source files are newly ignored, so no digest or review covers them: ", ignored},
		{"A test runs a script that is no part of the committed code: ", strayScripts(it)},
		{"The author's environment chose which tests ran: ", steeringVariables()},
	} {
		if len(c.files) > 0 {
			concerns = append(concerns, it.Workspace.Redactor().String(c.text+gate.List(c.files)))
		}
	}
	if !tested && it.Snapshot.ChangesCode() && len(it.Snapshot.Spec.Criteria()) > 0 {
		concerns = append(concerns, "The branch changes code, and no test file")
	}
	return concerns
}

// commandFiles lists the scripts that the checks, gates and critics run, and the programs that they or the tests call.
func commandFiles(it *item.Item) (scripts, programs []string) {
	var commands []string
	for _, check := range it.Snapshot.Policy.Checks {
		commands = append(commands, check.Run)
	}
	for _, g := range it.Snapshot.Policy.Gates {
		commands = append(commands, g.Run)
	}
	for _, critic := range it.Snapshot.Policy.Reviews.Critics {
		commands = append(commands, critic.Command)
	}
	for _, command := range commands {
		s := runner.CallsOf(command)
		scripts, programs = append(scripts, s.Scripts...), append(programs, s.Programs...)
	}
	for _, test := range it.Snapshot.AllTests() {
		programs = append(programs, runner.CallsOf(test.Command).Programs...)
	}
	return scripts, programs
}

// steersTests reports whether an edit is one that decides which tests run, or what counts as a failure.
func steersTests(f repo.FileChange, programs []string) bool {
	mentions := func(words ...string) bool {
		lines := strings.Join(slices.Concat(addedLines(f), removedLines(f)), "\n")
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(lines, word) })
	}
	switch name := strings.ToLower(path.Base(f.Path)); {
	case name == "makefile" || name == "gnumakefile":
		return f.OldMode != 0 && slices.Contains(programs, "make")
	case name == "package.json":
		return f.OldMode != 0 && !maps.Equal(testSettings(f.Old()), testSettings(f.New()))
	case name == "pytest.ini" || strings.HasPrefix(name, "jest.config.") || strings.HasPrefix(name, "vitest.config.") || strings.HasPrefix(name, ".mocharc"):
		return true
	case slices.Contains([]string{"pyproject.toml", "setup.cfg", "tox.ini", "conftest.py"}, name):
		return mentions("addopts", "testpaths", "norecursedirs", "collect_ignore", "def pytest_")
	}
	return strings.HasSuffix(f.Path, "_test.go") && mentions("func TestMain(")
}

// testSettings gives the test scripts and the runners' settings in a package.json.
func testSettings(manifest []byte) map[string]string {
	var parsed struct {
		Scripts          map[string]string
		Jest, Mocha, Ava json.RawMessage
	}
	if json.Unmarshal(bytes.TrimPrefix(manifest, []byte("\ufeff")), &parsed) != nil {
		return map[string]string{"": string(manifest)}
	}
	settings := map[string]string{"": strings.Join(strings.Fields(string(slices.Concat(parsed.Jest, parsed.Mocha, parsed.Ava))), "")}
	for name, script := range parsed.Scripts {
		if hasWord(name, "test tests pretest posttest") {
			settings[name] = script
		}
	}
	return settings
}

// steeringVariables names the variables that are set so as to leave tests out of every run.
func steeringVariables() (names []string) {
	for _, name := range []string{"GOFLAGS", "NODE_OPTIONS", "PYTEST_ADDOPTS"} {
		if slices.ContainsFunc(strings.Fields(os.Getenv(name)), func(word string) bool {
			flag, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimLeft(word, "-"), "test."), "=")
			return slices.Contains(strings.Fields("run skip short exec overlay k m deselect ignore ignore-glob lf test-only test-name-pattern test-skip-pattern"), flag)
		}) {
			names = append(names, name)
		}
	}
	return names
}

func isSource(name string) bool {
	return !strings.HasPrefix(name, "#") && !strings.HasPrefix(name, "!") &&
		slices.Contains(strings.Fields(".go .py .js .mjs .cjs .ts .tsx .rs .rb .java .c .sh"), path.Ext(name))
}

// strayScripts lists the tests' scripts that are ignored, outside the repository, or left out of the code digest.
func strayScripts(it *item.Item) (stray []string) {
	paths := it.Tree.Paths()
	for _, test := range it.Snapshot.AllTests() {
		for _, script := range runner.CallsOf(test.Command).Scripts {
			_, present := slices.BinarySearch(paths, script)
			installed := !present && (!isSource(script) || strings.Contains(script, "node_modules/"))
			if !installed && (!present || !it.Scope().Code(script)) && !slices.Contains(stray, script) {
				stray = append(stray, script)
			}
		}
	}
	return stray
}
