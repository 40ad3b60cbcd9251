package repo

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Bench is a temporary, detached worktree in which someone else works. Its methods assume nothing
// about the state that they left it in, and move no branch.
type Bench struct {
	Dir string
	// Remove deletes the worktree.
	Remove func()

	repo *Repo
	env  []string
}

// NewBench checks a commit out in a temporary folder.
func (r *Repo) NewBench(ctx context.Context, commit string) (*Bench, error) {
	dir, remove, err := r.TempWorktree(ctx, commit)
	if err != nil {
		return nil, err
	}
	gitDir := filepath.Join(r.commonDir, "worktrees", filepath.Base(dir))
	// The folders are named outright: without its .git file, git would look for a repository further up.
	return &Bench{Dir: dir, Remove: remove, repo: &Repo{root: dir, gitDir: gitDir}, env: []string{"GIT_DIR=" + gitDir, "GIT_WORK_TREE=" + dir}}, nil
}

func (b *Bench) run(ctx context.Context, c call) (string, error) {
	c.env = append(c.env, b.env...)
	c.config = append(c.config, "core.sparseCheckout=false", "rerere.enabled=false", "submodule.recurse=false")
	out, err := b.repo.run(ctx, c)
	return strings.TrimSuffix(out, "\n"), err
}

func (b *Bench) git(ctx context.Context, args ...string) (string, error) {
	return b.run(ctx, call{args: args})
}

// Reset makes the bench a clean checkout of a commit. Ignored files, such as dependencies, stay.
func (b *Bench) Reset(ctx context.Context, commit string) error {
	b.dropUnfinished()
	if _, err := b.git(ctx, "checkout", "--quiet", "--force", "--detach", commit); err != nil {
		return err
	}
	_, err := b.git(ctx, "clean", "--quiet", "-ffd")
	return err
}

// dropUnfinished forgets what a git command that was cut short, or never continued, has left.
func (b *Bench) dropUnfinished() {
	for _, name := range []string{"index.lock", "HEAD.lock", "rebase-merge", "rebase-apply", "sequencer"} {
		os.RemoveAll(filepath.Join(b.repo.gitDir, name))
	}
}

// Changes stages everything that is not ignored, and returns the paths that differ from a commit.
func (b *Bench) Changes(ctx context.Context, from string) ([]string, error) {
	b.dropUnfinished()
	// This forgets ignored files that were added by force, and keeps what is known of untouched ones.
	if _, err := b.git(ctx, "read-tree", "--reset", from); err != nil {
		return nil, err
	}
	if _, err := b.git(ctx, "add", "--all"); err != nil {
		return nil, err
	}
	out, err := b.git(ctx, "diff-index", "--cached", "--name-only", "-z", "--no-renames", from)
	return splitNUL(out), err
}

// Draft stores what Changes staged, less the paths to leave out, as a child of from that is on no branch.
func (b *Bench) Draft(ctx context.Context, from string, leaveOut []string) (commit string, err error) {
	if len(leaveOut) > 0 {
		restore := call{args: []string{"reset", "--quiet", from, "--pathspec-from-file=-", "--pathspec-file-nul"}, stdin: joinNUL(literal(leaveOut))}
		if _, err := b.run(ctx, restore); err != nil {
			return "", err
		}
	}
	tree, err := b.git(ctx, "write-tree")
	if err != nil {
		return "", err
	}
	return b.git(ctx, "commit-tree", "--no-gpg-sign", "-p", from, "-m", "A worker's draft", tree)
}

// Merge resets the bench to a commit and merges a draft's own change into it, staged. After
// conflicts, which it names, the bench is a clean checkout of that commit.
func (b *Bench) Merge(ctx context.Context, onto, draft string) (conflicts []string, err error) {
	if err := b.Reset(ctx, onto); err != nil {
		return nil, err
	}
	if _, err = b.git(ctx, "cherry-pick", "--no-commit", draft); err == nil {
		return nil, nil
	}
	out, _ := b.git(ctx, "ls-files", "--unmerged", "-z") // with no conflict to name, err stands
	for _, entry := range splitNUL(out) {
		_, path, _ := strings.Cut(entry, "\t")
		conflicts = append(conflicts, path)
	}
	if len(conflicts) == 0 {
		return nil, err
	}
	return slices.Compact(conflicts), b.Reset(ctx, onto)
}

// Commit commits what is staged as the user would, with their hooks and their signature, and leaves a
// clean checkout of the result. With nothing staged it returns the commit that is checked out.
func (b *Bench) Commit(ctx context.Context, message string) (commit string, err error) {
	staged, err := b.git(ctx, "diff-index", "--cached", "--name-only", "HEAD")
	if err == nil && staged != "" {
		message = strings.ReplaceAll(message, "\x00", "")
		// Hooks get no GIT_DIR of ours, which would misdirect a test that makes a repository of its own.
		link := filepath.Join(b.Dir, ".git")
		os.RemoveAll(link)
		if err = os.WriteFile(link, []byte("gitdir: "+b.repo.gitDir+"\n"), 0o666); err == nil {
			_, err = b.repo.run(ctx, call{
				args: []string{"commit", "--quiet", "--cleanup=whitespace", "--file=-"}, stdin: message, asUser: true,
				config: []string{"maintenance.auto=false"}, // it would outlive the folder
			})
		}
	}
	if err != nil {
		return "", err
	}
	if commit, err = b.git(ctx, "rev-parse", "HEAD"); err != nil {
		return "", err
	}
	return commit, b.Reset(ctx, commit)
}
