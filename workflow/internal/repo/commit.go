package repo

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/specgate/specgate/workflow/internal/refusal"
)

var errMoved = cannotCommit("another git command changed the repository meanwhile", "try again")

// Commit commits the given files and folders as they are on disk, deletions included and ignored files
// left out. Whatever else is staged stays staged. It returns "" when they hold no change.
func (r *Repo) Commit(ctx context.Context, paths []string, message string) (commit string, err error) {
	for _, path := range paths {
		if !fs.ValidPath(strings.TrimSuffix(path, "/")) {
			return "", refusal.New(refusal.Usage, "give it relative to the root", "%q is not a path inside the repository", path)
		}
	}
	if err := r.requireIdle(); err != nil {
		return "", err
	}
	message = strings.TrimSpace(strings.ReplaceAll(message, "\x00", "")) + "\n"
	for range 3 {
		err = r.transact(ctx, func(t *transaction) (err error) {
			commit, err = t.commit(ctx, paths, message)
			return err
		})
		if !errors.Is(err, errMoved) {
			break
		}
	}
	return commit, err
}

// pendingCommit is a commit whose files are staged in a copy of the index.
type pendingCommit struct {
	*transaction
	head    Head
	message string
	// files are the changed ones as they were staged, the deleted ones without a mode.
	files []file
	// copied describes the index that was copied, and is nil if there was none.
	copied fs.FileInfo
}

func (t *transaction) commit(ctx context.Context, paths []string, message string) (string, error) {
	r := t.repo
	head, err := r.Head()
	if err != nil {
		return "", err
	}
	changed, err := r.changedUnder(paths)
	if err != nil || len(changed) == 0 {
		return "", err
	}
	if head.Branch == "" {
		return "", cannotCommit("HEAD is detached", "switch to a branch with `git switch -c NAME`, then commit the files")
	}
	c := pendingCommit{transaction: t, head: head, message: message}
	if err := c.stageFiles(changed); err != nil {
		return "", asCannotCommit(err)
	}
	finish := c.withGoGit
	if r.needsGitToCommit() {
		finish = c.withGit
	}
	id, err := finish(ctx)
	return id, asCannotCommit(err)
}

func (r *Repo) changedUnder(paths []string) ([]difference, error) {
	_, differences, err := r.scan()
	return slices.DeleteFunc(differences, func(d difference) bool {
		return d.new.mode == modeSubmodule || !slices.ContainsFunc(paths, func(path string) bool {
			return path == "." || strings.HasPrefix(d.new.path+"/", strings.TrimSuffix(path, "/")+"/")
		})
	}), err
}

func (c *pendingCommit) stageFiles(changed []difference) (err error) {
	if c.copied, err = c.copyIndex("index"); err != nil {
		return err
	}
	before, err := c.repo.readIndexFile(c.path("index"))
	if err != nil {
		return err
	}
	for _, d := range changed {
		tracked := findFile(before.files, d.new.path)
		c.files = append(c.files, file{path: d.new.path, id: tracked.id, mode: d.new.mode})
	}
	if err := c.repo.stage(c.files, call{env: []string{"GIT_INDEX_FILE=" + c.path("index")}}); err != nil {
		return err
	}
	after, err := c.repo.readIndexFile(c.path("index"))
	for i, f := range c.files {
		c.files[i] = findFile(after.files, f.path)
	}
	return err
}

func (t *transaction) indexPath() string { return filepath.Join(t.repo.gitDir, "index") }

// copyIndex keeps the index's time, by which git knows which of its entries it may trust.
func (t *transaction) copyIndex(name string) (fs.FileInfo, error) {
	data, info, err := readWithInfo(t.indexPath())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if err := os.WriteFile(t.path(name), data, info.Mode().Perm()); err != nil {
		return nil, err
	}
	return info, os.Chtimes(t.path(name), info.ModTime(), info.ModTime())
}

func (t *transaction) indexIsStill(copied fs.FileInfo) error {
	now, err := os.Stat(t.indexPath())
	if copied == nil && errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil || copied == nil || !os.SameFile(now, copied) || !now.ModTime().Equal(copied.ModTime()) {
		return errMoved
	}
	return nil
}

func (t *transaction) replaceIndex(name string, copied fs.FileInfo) error {
	return t.publish([]move{{From: t.path(name), To: t.indexPath()}}, func() error { return t.indexIsStill(copied) })
}

// needsGitToCommit reports whether the user expects something of a commit that only git does.
func (r *Repo) needsGitToCommit() bool {
	if !r.suitsGoGit() || r.enabled("commit.gpgSign", false) {
		return true
	}
	for key := range r.config() {
		if key == "core.hookspath" || key == "i18n.commitencoding" || strings.HasPrefix(key, "hook.") {
			return true
		}
	}
	hooks := []string{"pre-commit", "prepare-commit-msg", "commit-msg", "post-commit", "reference-transaction"}
	return slices.ContainsFunc(hooks, func(name string) bool { return exists(filepath.Join(r.commonDir, "hooks", name)) })
}

// withGit lets git commit from a copy of the index, so that the real one is not locked while hooks run.
// The files are staged first: a kill then leaves them staged, and never staged for removal.
func (c *pendingCommit) withGit(ctx context.Context) (string, error) {
	if _, err := c.repo.Identity(); err != nil {
		return "", err
	}
	if _, err := c.copyIndex("before"); err != nil {
		return "", err
	}
	if err := cmp.Or(os.WriteFile(c.path("message"), []byte(c.message), 0o666), c.replaceIndex("index", c.copied)); err != nil {
		return "", err
	}
	staged, err := c.copyIndex("index")
	if err != nil {
		return "", err
	}
	paths := make([]string, len(c.files))
	for i, f := range c.files {
		paths[i] = f.path
	}
	_, err = c.repo.run(ctx, call{
		args: []string{
			"commit", "--quiet", "--only", "--cleanup=whitespace", "--file", c.path("message"),
			"--pathspec-from-file=-", "--pathspec-file-nul",
		},
		env:    []string{"GIT_INDEX_FILE=" + c.path("index")},
		stdin:  joinNUL(literal(paths)),
		asUser: true,
	})
	// A hook that runs after the commit may be what failed, or was ended.
	head, unread := c.repo.Head()
	if err != nil && head.Commit == c.head.Commit {
		_ = c.replaceIndex("before", staged) // at worst the files stay staged
		return "", err
	}
	return head.Commit, unread
}
