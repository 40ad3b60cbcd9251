package workersetup

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/specgate/specgate/workflow/internal/userconfig"
)

// That the settings are there when the process starts, that the ledger says so, and that a failure
// stops no item, is shown by cmd/specgate/testdata/script/run/prepare.txtar.

const (
	settingsFile = ".claude/settings.json"
	stateFile    = ".claude.json"
	worktree     = "/tmp/worktree"
	enabledOnly  = `{"enabledPlugins":{"specgate@specgate":true}}`
	trustedOnly  = `{"projects":{"/tmp/worktree":{"hasTrustDialogAccepted":true}}}`
)

type home struct {
	*testing.T
	dir string
}

func newHome(t *testing.T) home {
	h := home{t, t.TempDir()}
	t.Setenv("HOME", h.dir)
	t.Setenv("USERPROFILE", h.dir)
	t.Setenv("CLAUDE_CONFIG_DIR", "")
	return h
}

func (h home) write(name, text string) {
	h.Helper()
	file := filepath.Join(h.dir, name)
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		h.Fatal(err)
	}
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		h.Fatal(err)
	}
}

func (h home) read(name string) string {
	data, _ := os.ReadFile(filepath.Join(h.dir, name))
	return string(data)
}

// want compares a file, less its white space. An empty text wants no file.
func (h home) want(name, text string) {
	h.Helper()
	if got := strings.Join(strings.Fields(h.read(name)), ""); got != text {
		h.Errorf("%s is %s, want %s", name, got, text)
	}
}

func (h home) wantEmpty() {
	h.Helper()
	if entries, err := os.ReadDir(h.dir); err != nil || len(entries) > 0 {
		h.Errorf("the home holds %v (%v)", entries, err)
	}
}

func settings(trust, plugin bool, marketplace string) *userconfig.Config {
	return &userconfig.Config{Trust: userconfig.Trust{Enabled: trust}, Plugin: userconfig.Plugin{Enabled: plugin, Marketplace: marketplace}}
}

func TestACustomMarketplaceIsRegisteredAndThePluginEnabled(t *testing.T) {
	h := newHome(t)
	report := Environment("claude", worktree, settings(true, true, "example/my.fork"))
	h.want(settingsFile, `{"extraKnownMarketplaces":{"specgate":{"source":{"source":"github","repo":"example/my.fork"}}},"enabledPlugins":{"specgate@specgate":true}}`)
	h.want(stateFile, trustedOnly)
	want := []string{
		"trusted the worktree in " + filepath.Join(h.dir, stateFile),
		"registered the marketplace example/my.fork in " + filepath.Join(h.dir, settingsFile),
		"enabled the plugin specgate@specgate in " + filepath.Join(h.dir, settingsFile),
	}
	if !reflect.DeepEqual(report.Applied, want) || report.Problems != nil {
		t.Errorf("got %+v", report)
	}
}

func TestASecondCallChangesNoByte(t *testing.T) {
	h := newHome(t)
	h.write(settingsFile, "{\r\n\t\"z\": 1.0,\r\n\t\"a\": \"<\\u00e9>\"\r\n}")
	Environment("claude", worktree, settings(true, true, "example/fork"))
	first := h.read(settingsFile) + h.read(stateFile)
	report := Environment("claude", worktree, settings(true, true, "example/fork"))
	if second := h.read(settingsFile) + h.read(stateFile); second != first || report.Applied != nil || report.Problems != nil {
		t.Errorf("%+v\n%s\nbecame\n%s", report, first, second)
	}
	if !strings.HasPrefix(first, "{\r\n\t\"z\": 1.0,\r\n\t\"a\": \"<\\u00e9>\",\r\n") {
		t.Errorf("the user's keys were rewritten: %q", first)
	}
}

func TestCursorAndTheOthersAreLeftAlone(t *testing.T) {
	h := newHome(t)
	for _, harness := range []string{"cursor", "codex", "gemini", "opencode"} {
		if report := Environment(harness, worktree, settings(true, true, "example/fork")); report.Applied != nil || report.Problems != nil {
			t.Errorf("%s: %+v", harness, report)
		}
	}
	h.wantEmpty()
}

func TestAnExistingMarketplaceIsKept(t *testing.T) {
	h := newHome(t)
	h.write(settingsFile, `{"extraKnownMarketplaces":{"specgate":{"source":{"source":"directory","path":"/src"}}}}`)
	Environment("claude", worktree, settings(false, true, "example/fork"))
	h.want(settingsFile, `{"extraKnownMarketplaces":{"specgate":{"source":{"source":"directory","path":"/src"}}},"enabledPlugins":{"specgate@specgate":true}}`)
}

func TestAFalseStays(t *testing.T) {
	const disabled, distrusted = `{"enabledPlugins":{"specgate@specgate":false}}`, `{"projects":{"/tmp/worktree":{"hasTrustDialogAccepted":false}}}`
	h := newHome(t)
	h.write(settingsFile, disabled)
	h.write(stateFile, distrusted)
	report := Environment("claude", worktree, settings(true, true, ""))
	if err := report.Withdraw(); err != nil || report.Applied != nil {
		t.Errorf("%+v, %v", report, err)
	}
	h.want(settingsFile, disabled)
	h.want(stateFile, distrusted)
}

func TestAnOddOrUnparseableFileIsReportedAndLeftAlone(t *testing.T) {
	for _, text := range []string{`{"enabledPlugins":["specgate"]}`, `{"extraKnownMarketplaces":"none"}`, `[]`, `{"model":`, "{//mine\n}"} {
		h := newHome(t)
		h.write(settingsFile, text)
		report := Environment("claude", worktree, settings(true, true, "example/fork"))
		if h.read(settingsFile) != text || len(report.Applied) != 1 || len(report.Problems) != 1 || !strings.Contains(report.Problems[0], "settings.json") {
			t.Errorf("%s became %s: %+v", text, h.read(settingsFile), report)
		}
		h.want(stateFile, trustedOnly)
	}
}

func TestAMalformedMarketplaceWritesNothing(t *testing.T) {
	h := newHome(t)
	for _, value := range []string{
		"owner", "a/b/c", "/repo", "owner/", "../repo", "owner/..", "-owner/repo", "https://example.com/a/b", "a/b\n", " a/b", "a/b;c", `a/b"`, "a/b#main",
	} {
		if report := Environment("claude", worktree, settings(false, true, value)); len(report.Problems) != 1 || !strings.Contains(report.Problems[0], "owner/repo") {
			t.Errorf("%q: %+v", value, report)
		}
	}
	h.wantEmpty()
}

func TestAnEmptyMarketplaceEnablesWithoutRegistering(t *testing.T) {
	h := newHome(t)
	Environment("claude", worktree, settings(false, true, ""))
	h.want(settingsFile, enabledOnly)
}

func TestOptingOutWritesNothing(t *testing.T) {
	h := newHome(t)
	Environment("claude", worktree, settings(false, false, "example/fork"))
	h.wantEmpty()
}

func TestTheSwitchesAreIndependent(t *testing.T) {
	h := newHome(t)
	Environment("claude", worktree, settings(true, false, "example/fork"))
	h.want(stateFile, trustedOnly)
	h.want(settingsFile, "")

	h = newHome(t)
	Environment("claude", worktree, settings(false, true, ""))
	h.want(stateFile, "")
	h.want(settingsFile, enabledOnly)
}

func TestAFailureOfOneStepLeavesTheOther(t *testing.T) {
	h := newHome(t)
	h.write(stateFile+"/in-the-way", "")
	if report := Environment("claude", worktree, settings(true, true, "")); len(report.Problems) != 1 || !strings.HasPrefix(report.Problems[0], "the worktree was not marked as trusted") {
		t.Errorf("got %+v", report)
	}
	h.want(settingsFile, enabledOnly)
}

func TestClaudeConfigDirIsHonoured(t *testing.T) {
	h, other := newHome(t), home{t, t.TempDir()}
	t.Setenv("CLAUDE_CONFIG_DIR", other.dir)
	Environment("claude", worktree, settings(true, true, ""))
	other.want("settings.json", enabledOnly)
	other.want(stateFile, trustedOnly)

	t.Chdir(h.dir)
	t.Setenv("CLAUDE_CONFIG_DIR", "relative")
	if report := Environment("claude", worktree, settings(true, true, "")); len(report.Problems) != 1 {
		t.Errorf("got %+v", report)
	}
	h.wantEmpty()
}

func TestWithdrawTakesBackOnlyTheTrustThatWasGiven(t *testing.T) {
	const own = "{\n  \"projects\": {\n    \"/src\": {\"hasTrustDialogAccepted\": true}\n  }\n}\n"
	h := newHome(t)
	h.write(stateFile, own)
	report := Environment("claude", worktree, settings(true, true, ""))
	h.want(stateFile, `{"projects":{"/src":{"hasTrustDialogAccepted":true},"/tmp/worktree":{"hasTrustDialogAccepted":true}}}`)
	if err := report.Withdraw(); err != nil || h.read(stateFile) != own {
		t.Errorf("%v: %s", err, h.read(stateFile))
	}
	h.want(settingsFile, enabledOnly)
}

func TestWithdrawingLeavesTheUsersEmptyFile(t *testing.T) {
	h := newHome(t)
	h.write(stateFile, "{ }")
	if err := Environment("claude", worktree, trusting()).Withdraw(); err != nil || h.read(stateFile) != "{ }" {
		t.Errorf("got %q, %v", h.read(stateFile), err)
	}
}

func TestTrustThatAKilledRunLeftIsTakenBack(t *testing.T) {
	h := newHome(t)
	h.write("specgate-worktree-2/file", "")
	entry := func(name string) string {
		return `"` + filepath.ToSlash(filepath.Join(h.dir, name)) + `":{"hasTrustDialogAccepted":true}`
	}
	kept := entry("specgate-worktree-2") + "," + entry("unmounted")
	h.write(stateFile, `{"projects":{`+entry("specgate-worktree-1")+","+kept+`}}`)
	if err := Environment("claude", worktree, trusting()).Withdraw(); err != nil {
		t.Fatal(err)
	}
	h.want(stateFile, `{"projects":{`+kept+`}}`)
}

func trusting() *userconfig.Config {
	var own userconfig.Config
	own.Trust.Enabled = true
	return &own
}
