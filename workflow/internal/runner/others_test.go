//go:build unix

package runner

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/specgate/specgate/workflow/internal/config"
)

// account is a result in the form that the stories hold.
func account(r Result) string {
	text := string(r.Outcome)
	if r.Named {
		text += ", named"
	}
	for _, name := range r.Tests.With(gravity...) {
		text += fmt.Sprintf("\n%s %s", r.Tests[name], name)
	}
	return text
}

// playStory unpacks a project from testdata/others, and runs each "$ command" of the archive's comment
// in it, in order. The lines under a command are its account.
func playStory(t *testing.T, name string, programs ...string) {
	t.Helper()
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			t.Skip(program + " is not installed")
		}
	}
	story, err := txtar.ParseFile(filepath.Join("testdata", "others", name+".txtar"))
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	for _, file := range story.Files {
		write(t, dir, file.Name, string(file.Data))
		if strings.HasPrefix(string(file.Data), "#!") {
			if err := os.Chmod(filepath.Join(dir, file.Name), 0o755); err != nil {
				t.Fatal(err)
			}
		}
	}
	for _, step := range strings.Split("\n"+string(story.Comment), "\n$ ")[1:] {
		command, want, _ := strings.Cut(strings.TrimSpace(step), "\n")
		r := run(t, Job{Command: command, Dir: dir, Reports: config.Default().Tests.Reports})
		if got := account(r); got != want {
			t.Errorf("$ %s\n%s\nwant:\n%s\noutput:\n%s", command, got, want, r.Output)
		}
	}
}

func TestRSpecNames(t *testing.T) {
	t.Parallel()
	playStory(t, "rspec", "rspec")
}

func TestMinitestAndTestUnitNames(t *testing.T) {
	t.Parallel()
	if exec.Command("ruby", "-e", `gem "minitest"; gem "test-unit"`).Run() != nil {
		t.Skip("minitest or test-unit is not installed")
	}
	playStory(t, "minitest", "rake")
}

func TestPHPUnitNames(t *testing.T) {
	t.Parallel()
	playStory(t, "phpunit", "phpunit")
}

func TestProveNames(t *testing.T) {
	t.Parallel()
	playStory(t, "prove", "prove")
}

func TestBatsNames(t *testing.T) {
	t.Parallel()
	playStory(t, "bats", "bats")
}
