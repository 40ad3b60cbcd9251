// Package repotest makes real git repositories for tests, untouched by the machine's own git settings.
package repotest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// Isolate keeps the machine's git settings and identity from this process and its children. New calls it,
// and it lasts for the whole test binary so that tests may run in parallel.
var Isolate = sync.OnceFunc(func() {
	for _, pair := range os.Environ() {
		if name, _, _ := strings.Cut(pair, "="); strings.HasPrefix(name, "GIT_") || name == "EMAIL" {
			os.Unsetenv(name)
		}
	}
	for name, value := range map[string]string{
		"GIT_CONFIG_GLOBAL":       os.DevNull,
		"GIT_CONFIG_NOSYSTEM":     "1",
		"GIT_ATTR_NOSYSTEM":       "1",
		"GIT_CEILING_DIRECTORIES": os.TempDir(),
		"GIT_EDITOR":              "true",
		"XDG_CONFIG_HOME":         filepath.Join(os.TempDir(), "specgate-test-no-config"),
	} {
		os.Setenv(name, value)
	}
})

const settings = `[user]
	name = Author
	email = author@example.com
	useConfigOnly = true
[gc]
	auto = 0
[maintenance]
	auto = false
`

// Repo is a checkout. Its methods end the test when they fail.
type Repo struct {
	Dir string
	t   testing.TB
}

// New makes a repository on the branch main with no commits. Any arguments go to `git init`.
func New(t testing.TB, initArgs ...string) *Repo {
	t.Helper()
	r := At(t, t.TempDir())
	r.Git(append([]string{"init", "--quiet", "--template=", "--initial-branch=main"}, initArgs...)...)
	r.Append(".git/config", settings)
	return r
}

// At wraps a folder that exists, such as a linked worktree.
func At(t testing.TB, dir string) *Repo {
	t.Helper()
	Isolate()
	dir, err := filepath.EvalSymlinks(dir)
	r := &Repo{Dir: dir, t: t}
	r.check(err)
	return r
}

// Clone makes a clone whose origin is r. Any arguments go to `git clone`.
func (r *Repo) Clone(args ...string) *Repo {
	r.t.Helper()
	clone := At(r.t, r.t.TempDir())
	clone.Git(append(append([]string{"clone", "--quiet", "--template="}, args...), "file://"+filepath.ToSlash(r.Dir), ".")...)
	clone.Append(".git/config", settings)
	return clone
}

// Worktree adds a linked worktree on a new branch.
func (r *Repo) Worktree(branch string) *Repo {
	r.t.Helper()
	linked := At(r.t, r.t.TempDir())
	r.Git("worktree", "add", "--quiet", "-b", branch, linked.Dir)
	return linked
}

// Path returns the absolute form of a slash-separated path.
func (r *Repo) Path(path string) string { return filepath.Join(r.Dir, filepath.FromSlash(path)) }

// Write writes a file, and makes its folders.
func (r *Repo) Write(path, content string) {
	r.t.Helper()
	r.check(os.MkdirAll(filepath.Dir(r.Path(path)), 0o777))
	r.check(os.WriteFile(r.Path(path), []byte(content), 0o666))
}

// Script writes an executable shell script.
func (r *Repo) Script(path, body string) {
	r.t.Helper()
	r.Write(path, "#!/bin/sh\n"+body+"\n")
	r.check(os.Chmod(r.Path(path), 0o755))
}

// Append adds to the end of a file that exists.
func (r *Repo) Append(path, content string) {
	r.t.Helper()
	r.Write(path, r.Read(path)+content)
}

// Read returns a file's content.
func (r *Repo) Read(path string) string {
	r.t.Helper()
	data, err := os.ReadFile(r.Path(path))
	r.check(err)
	return string(data)
}

// Remove deletes a file or a folder.
func (r *Repo) Remove(path string) {
	r.t.Helper()
	r.check(os.RemoveAll(r.Path(path)))
}

// Commit commits everything that is not ignored, and returns the commit.
func (r *Repo) Commit(message string) string {
	r.t.Helper()
	r.Git("add", "--all")
	r.Git("commit", "--quiet", "--allow-empty", "--message", message)
	return r.Git("rev-parse", "HEAD")
}

// Git runs git and returns its standard output, without the last newline.
func (r *Repo) Git(args ...string) string {
	r.t.Helper()
	out, err := r.TryGit(args...)
	if err != nil {
		r.t.Fatalf("git %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return out
}

// TryGit is Git for a command that may fail, in which case the output includes standard error.
func (r *Repo) TryGit(args ...string) (string, error) {
	cmd := exec.Command("git", args...)
	var stderr strings.Builder
	cmd.Dir, cmd.Stderr = r.Dir, &stderr
	out, err := cmd.Output()
	if err != nil {
		return string(out) + stderr.String(), err
	}
	return strings.TrimSuffix(string(out), "\n"), nil
}

// Status returns `git status --porcelain`, with each untracked file listed.
func (r *Repo) Status() string {
	r.t.Helper()
	return r.Git("--no-optional-locks", "status", "--porcelain", "--untracked-files=all")
}

// Fsck ends the test if git finds the repository damaged.
func (r *Repo) Fsck() {
	r.t.Helper()
	r.Git("fsck", "--strict", "--no-dangling")
}

func (r *Repo) check(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}
