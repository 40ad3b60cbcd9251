package workflow

import (
	"errors"
	"os"

	"github.com/specgate/specgate/adapters"
	"github.com/specgate/specgate/workflow/internal/redact"
)

// Diagnosis is what was found on looking at the machine. Its Code is that of the first error.
type Diagnosis struct {
	Code         Code          `json:"code"`
	Observations []Observation `json:"observations"`
}

// Observation is the state of one thing, with the fix if it needs one.
type Observation struct {
	Subject string `json:"subject"`
	// Status is "ok", "note", "warning" or "error".
	Status  string `json:"status"`
	Message string `json:"message"`
	Hint    string `json:"hint,omitempty"`
}

func (d *Diagnosis) add(status, subject, message, hint string) {
	d.Observations = append(d.Observations, Observation{Subject: subject, Status: status, Message: withoutSecrets(message), Hint: hint})
}

func (d *Diagnosis) ok(subject, message string)         { d.add("ok", subject, message, "") }
func (d *Diagnosis) note(subject, message, hint string) { d.add("note", subject, message, hint) }
func (d *Diagnosis) warn(subject, message, hint string) { d.add("warning", subject, message, hint) }

func (d *Diagnosis) fail(subject string, err error) {
	e := publicError(err)
	if d.add("error", subject, e.Error(), e.Hint); d.Code == CodeOK {
		d.Code = e.Code
	}
}

// harnessError gives a harness's failure its code and its next step.
func harnessError(err error) *Error {
	e := publicError(err)
	if e.Hint != "" {
		return e
	}
	switch e.Code, e.Message = codeOfDispatch(err), withoutSecrets(e.Message); {
	case errors.Is(err, adapters.ErrCredentials):
		e.Hint = "log in to the harness, or set its API key"
	case errors.Is(err, adapters.ErrModelRefused):
		e.Hint = "name a model that this account can use"
	}
	return e
}

// withoutSecrets is for text that is shown and not stored. Vendors echo a rejected key.
func withoutSecrets(text string) string { return redact.New(os.Environ(), "", "").String(text) }
