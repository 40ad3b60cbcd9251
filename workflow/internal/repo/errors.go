package repo

import (
	"context"
	"errors"
	"fmt"

	"github.com/specgate/specgate/workflow/internal/refusal"
)

// The failures on which a caller acts. Match them with errors.Is.
var (
	ErrNotRepository = errors.New("not a git repository")
	ErrNoCommits     = errors.New("no commits yet")
	// ErrCannotCommit means that the files are fine and only git's own state cannot be changed.
	ErrCannotCommit = errors.New("cannot commit")
)

func cannotCommit(cause, hint string) *refusal.Error {
	return refusal.New(refusal.Environment, hint, "%s", cause).Because(ErrCannotCommit)
}

// asCannotCommit files any failure to write to the git directory under ErrCannotCommit.
func asCannotCommit(err error) error {
	if err == nil || errors.Is(err, ErrCannotCommit) || errors.Is(err, context.Canceled) {
		return err
	}
	if known, ok := errors.AsType[*refusal.Error](err); ok {
		return cannotCommit(known.Message, known.Hint)
	}
	return cannotCommit(fmt.Sprintf("cannot write to the git directory: %v", err),
		"check its permissions and the free space, or commit the files yourself")
}

func noTempFolder(err error) error {
	return refusal.New(refusal.Environment, "point TMPDIR at a writable one", "cannot make a temporary folder: %v", err)
}

func damaged(what string) *refusal.Error {
	return refusal.New(refusal.Environment, "run `git fsck`", "%s is damaged", what)
}

func unreadable(path string, err error) *refusal.Error {
	return refusal.New(refusal.Environment, "make it readable, or list it in .gitignore", "cannot read %q: %v", path, err)
}
