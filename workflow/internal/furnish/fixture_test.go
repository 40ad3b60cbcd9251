//go:build unix

package furnish

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/specgate/specgate/workflow/internal/repo"
	"github.com/specgate/specgate/workflow/internal/repo/repotest"
)

// project commits the files, which are pairs of path and content.
func project(t *testing.T, files ...string) *repotest.Repo {
	r := repotest.New(t)
	write(r, files...)
	r.Commit("Base")
	return r
}

func write(r *repotest.Repo, files ...string) {
	for i := 0; i < len(files); i += 2 {
		r.Write(files[i], files[i+1])
	}
}

// furnished returns a worktree of HEAD. What a test leaves uncommitted stands for the branch's change.
func furnished(t *testing.T, r *repotest.Repo, opts Options) (*Room, *repo.Worktree) {
	t.Helper()
	checkout, err := repo.Open(r.Dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(checkout.Close)
	w, err := checkout.NewWorktree(t.Context(), "HEAD")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(w.Remove)
	room, err := Worktree(t.Context(), checkout, w.Dir, opts)
	if err != nil {
		t.Fatal(err)
	}
	return room, w
}

func shell(t *testing.T, dir string, env []string, script string) string {
	t.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), env...)
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (m *Room) prints(t *testing.T, script, want string) {
	t.Helper()
	if err := m.Admit(t.Context(), script); err != nil {
		t.Fatal(err)
	}
	if got := shell(t, m.dir, m.Env, script); got != want {
		t.Errorf("%s: got %q, want %q", script, got, want)
	}
}

func need(t *testing.T, programs ...string) {
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			t.Skip(program + " is not installed")
		}
	}
}

func prependPath(t *testing.T, dir string) {
	t.Setenv("PATH", dir+string(filepath.ListSeparator)+os.Getenv("PATH"))
}
