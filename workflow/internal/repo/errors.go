package repo

import (
	"errors"
	"fmt"
)

// The failures on which a caller acts. Match them with errors.Is.
var (
	ErrNotRepository = errors.New("not a git repository")
	ErrNoCommits     = errors.New("no commits yet")
	// ErrCannotCommit means that the files are fine and only git's own state cannot be changed.
	ErrCannotCommit = errors.New("cannot commit")
)

// Error is an expected failure, with its cause and the next step.
type Error struct {
	Cause string
	Hint  string
	// Usage is set when the user's input is at fault, and not the environment.
	Usage bool

	kind error
}

func (e *Error) Error() string {
	if e.Hint == "" {
		return e.Cause
	}
	return e.Cause + "; " + e.Hint
}

func (e *Error) Unwrap() error { return e.kind }

func cannotCommit(cause, hint string) *Error {
	return &Error{Cause: cause, Hint: hint, kind: ErrCannotCommit}
}

// asCannotCommit files any failure to write to the git directory under ErrCannotCommit.
func asCannotCommit(err error) error {
	var known *Error
	switch {
	case err == nil || errors.Is(err, ErrCannotCommit):
		return err
	case errors.As(err, &known):
		return cannotCommit(known.Cause, known.Hint)
	}
	return cannotCommit(fmt.Sprintf("cannot write to the git directory: %v", err),
		"check its permissions and the free space, or commit the files yourself")
}

func damaged(what string) *Error {
	return &Error{Cause: what + " is damaged", Hint: "run `git fsck`"}
}

func unreadable(path string, err error) *Error {
	return &Error{
		Cause: fmt.Sprintf("cannot read %q: %v", path, err),
		Hint:  "make it readable, or list it in .gitignore",
	}
}
