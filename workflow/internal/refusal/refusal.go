// Package refusal has the one type of error with which the engine's packages say what a user can mend.
package refusal

import (
	"context"
	"errors"
	"fmt"
	"strings"
)

// Code says who can do something about a refusal. Its values are the command's exit codes.
type Code int

// The codes.
const (
	Unmet       Code = iota + 1 // a gate is unmet
	Usage                       // the request or the configuration is wrong
	Human                       // only a human can go on
	Environment                 // the machine or the checkout is at fault
)

// Error is a refusal: what is wrong, where if it has a place, and the next step.
type Error struct {
	Code          Code
	Message, Hint string
	Path          string
	Line, Column  int
	// Cause is what errors.Is matches, where a caller has to tell this refusal from others.
	Cause error
}

// New returns a refusal with no place.
func New(code Code, hint, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...), Hint: hint}
}

// Because sets the cause.
func (e *Error) Because(cause error) *Error {
	e.Cause = cause
	return e
}

// At sets the place.
func (e *Error) At(path string, line int) *Error {
	e.Path, e.Line = path, line
	return e
}

// Error gives the place and the message. The hint is left to the caller to present.
func (e *Error) Error() string {
	if e.Path == "" {
		return e.Message
	}
	place := fmt.Sprintf("%s:%d:%d", e.Path, e.Line, e.Column)
	return strings.TrimSuffix(strings.TrimSuffix(place, ":0"), ":0") + ": " + e.Message
}

func (e *Error) Unwrap() error { return e.Cause }

// From returns the refusal behind an error. Any other error is the environment's, and has no hint.
func From(err error) *Error {
	if e, ok := errors.AsType[*Error](err); ok {
		return e
	}
	if errors.Is(err, context.Canceled) {
		return New(Environment, "run the command again", "interrupted; what was still running is not recorded").Because(err)
	}
	return New(Environment, "", "%v", err).Because(err)
}

// Text gives an error with its next step, for a warning that has no other place for that.
func Text(err error) string { return strings.TrimSuffix(err.Error()+"; "+From(err).Hint, "; ") }
