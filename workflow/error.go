package workflow

import (
	"errors"
	"fmt"
	"strings"

	"github.com/specgate/specgate/workflow/internal/dispatch"
	"github.com/specgate/specgate/workflow/internal/gate"
	"github.com/specgate/specgate/workflow/internal/item"
	"github.com/specgate/specgate/workflow/internal/ledger"
	"github.com/specgate/specgate/workflow/internal/refusal"
)

// Code says how an operation ended. Its values are the command's exit codes.
type Code int

// The codes.
const (
	CodeOK          Code = 0
	CodeUnmet       Code = 1 // a gate is unmet, or a test failed
	CodeUsage       Code = 2 // the request or the configuration is wrong
	CodeHuman       Code = 3 // only a human can go on
	CodeEnvironment Code = 4 // the machine or the checkout is at fault
)

// ErrNoItem is matched by the error for a work item that does not exist.
var ErrNoItem = item.ErrNoItem

// Error is a refusal: its cause, its place if it has one, and the next step.
type Error struct {
	Code     Code      `json:"code"`
	Message  string    `json:"message"`
	Hint     string    `json:"hint,omitempty"`
	Path     string    `json:"path,omitempty"`
	Line     int       `json:"line,omitempty"`
	Findings []Finding `json:"-"`

	cause error
}

func (e *Error) Error() string {
	if e.Path == "" {
		return e.Message
	}
	return fmt.Sprintf("%s:%d: %s", e.Path, max(e.Line, 1), e.Message)
}

// Unwrap returns the error that lies behind e, if any.
func (e *Error) Unwrap() error { return e.cause }

func refuse(code Code, hint, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...), Hint: hint}
}

// unmet refuses an operation because of findings.
func unmet(findings []gate.Finding, format string, args ...any) *Error {
	err := refuse(codeOf(findings), "", format, args...)
	err.Findings = publicFindings(findings)
	return err
}

func codeOf(findings []gate.Finding) Code {
	switch {
	case len(findings) == 0:
		return CodeOK
	case gate.First(findings).Human:
		return CodeHuman
	}
	return CodeUnmet
}

func publicError(err error) *Error {
	if e, ok := errors.AsType[*Error](err); ok {
		return e
	}
	e := refusal.From(err)
	if errors.Is(e, ledger.ErrBroken) {
		hint := strings.ReplaceAll(e.Hint, "FILE", gate.Quote(e.Path))
		finding := Finding{Rule: ruleLedgerBroken, Path: e.Path, Line: e.Line, Column: 1, Message: e.Message, Hint: hint, Level: LevelError}
		return &Error{Code: CodeUnmet, Message: "the item's ledger is refused", Findings: []Finding{finding}, cause: err}
	}
	return &Error{Code: Code(e.Code), Message: e.Message, Hint: e.Hint, Path: e.Path, Line: e.Line, cause: err}
}

// ruleLedgerBroken names the finding for a ledger that cannot be folded.
const ruleLedgerBroken = "ledger-broken"

// harnessError is publicError where a harness may be at fault.
func harnessError(err error) *Error {
	if e, ok := errors.AsType[*Error](err); ok {
		return e
	}
	return publicError(dispatch.Refusal(err))
}
