package workflow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/specgate/specgate/workflow/internal/config"
	"github.com/specgate/specgate/workflow/internal/dispatch"
	"github.com/specgate/specgate/workflow/internal/gate"
)

// HarnessList is every harness that the engine knows.
type HarnessList struct {
	Harnesses []HarnessStatus `json:"harnesses"`
}

// HarnessStatus is a harness's profile, beside what is installed.
type HarnessStatus struct {
	Name string `json:"name"`
	// ProfileVersion is the release that the adapter was written for. Evidence is "stand-in" if that
	// was run against a stand-in model, and "read" if it was only read about.
	ProfileVersion string `json:"profileVersion"`
	Evidence       string `json:"evidence"`
	// Path is empty if the program is not installed. Problem says why Version is, when it is.
	Path    string `json:"path"`
	Version string `json:"version"`
	Problem string `json:"problem,omitempty"`
	// Qualification is "qualified", "unqualified" or "lapsed".
	Qualification string `json:"qualification"`
	QualifiedBy   string `json:"qualifiedBy,omitempty"`
}

// located is the outcome of looking for one harness.
type located struct {
	dispatch.Installation
	err error
}

// locateAll looks for the harnesses side by side, since some take seconds to print their version.
func locateAll(ctx context.Context, d *dispatch.Dispatcher, names []string) ([]located, error) {
	found := make([]located, len(names))
	var looking sync.WaitGroup
	for i, name := range names {
		looking.Go(func() { found[i].Installation, found[i].err = d.Locate(ctx, name) })
	}
	looking.Wait()
	return found, ctx.Err()
}

func (e *Engine) harnessNames() (names []string) {
	for _, h := range e.harnesses {
		names = append(names, h.Profile().Name)
	}
	return names
}

// withHarnesses runs op with the user's own config, and makes whatever it fails with an *Error.
func withHarnesses[T any](e *Engine, op func(*dispatch.Dispatcher) (*T, error)) (*T, error) {
	d, err := dispatch.New(e.harnesses)
	if err != nil {
		return nil, publicError(err)
	}
	result, err := op(d)
	if err != nil {
		return nil, harnessError(err)
	}
	return result, nil
}

// Harnesses lists the harnesses. Like every operation on them, it needs no repository.
func (e *Engine) Harnesses(ctx context.Context) (*HarnessList, error) {
	return withHarnesses(e, func(d *dispatch.Dispatcher) (*HarnessList, error) {
		found, err := locateAll(ctx, d, e.harnessNames())
		list := &HarnessList{}
		for _, in := range found {
			list.Harnesses = append(list.Harnesses, in.status())
		}
		return list, err
	})
}

func (in located) status() HarnessStatus {
	s := HarnessStatus{
		Name: in.Profile.Name, ProfileVersion: in.Profile.Version, Evidence: string(in.Profile.Grade),
		Path: in.Path, Version: in.Version, Qualification: "unqualified",
	}
	if in.err != nil {
		s.Problem = withoutSecrets(in.err.Error())
	}
	if in.Qualified() {
		s.Qualification, s.QualifiedBy = "qualified", in.Qualification.By
	} else if in.Qualification.By != "" && in.Version != "" {
		s.Qualification = "lapsed"
	}
	return s
}

// HarnessCheckRequest names the harnesses to check. With none, it is those that are installed.
type HarnessCheckRequest struct {
	Harnesses []string
}

// CheckHarnesses looks for each flag that an adapter can emit in its program's help. It calls no model.
func (e *Engine) CheckHarnesses(ctx context.Context, req HarnessCheckRequest) (*Diagnosis, error) {
	return withHarnesses(e, func(d *dispatch.Dispatcher) (*Diagnosis, error) {
		names := req.Harnesses
		if len(names) == 0 {
			names = e.harnessNames()
		}
		found, err := locateAll(ctx, d, names)
		if err != nil {
			return nil, err
		}
		if len(req.Harnesses) == 0 {
			found = slices.DeleteFunc(found, func(in located) bool { return in.absent(d) })
		}
		if len(found) == 0 {
			return nil, refuse(CodeEnvironment, "`specgate doctor` says how to install one", "no harness is installed, so nothing was checked")
		}
		result := &Diagnosis{}
		for _, in := range found {
			if errors.Is(in.err, dispatch.ErrUnknownHarness) {
				return nil, in.err
			}
			if count, err := in.checkFlags(ctx); err != nil {
				result.fail(in.Profile.Name, err)
			} else {
				result.ok(in.Profile.Name, fmt.Sprintf("all %d flags are in the help of %s", count, in.Version))
			}
		}
		return result, ctx.Err()
	})
}

// absent reports whether the harness is not installed, and the user has not said that it is.
func (in located) absent(d *dispatch.Dispatcher) bool {
	return errors.Is(in.err, dispatch.ErrNotInstalled) && d.User.Harnesses[in.Profile.Name].Path == ""
}

func (in located) checkFlags(ctx context.Context) (count int, err error) {
	if in.err != nil {
		return 0, in.broken(in.err)
	}
	emitted, missing, err := in.CheckFlags(ctx)
	if err != nil {
		return 0, in.broken(err)
	}
	if len(missing) > 0 {
		err = refuse(CodeUnmet, fmt.Sprintf("install version %s, which the profile describes, or upgrade specgate", in.Profile.Version),
			"the help of %s %s lacks %s", in.Profile.Program, in.Version, strings.Join(missing, ", "))
	}
	return len(emitted), err
}

// broken gives a next step to the failure of a program that is there.
func (in located) broken(err error) *Error {
	e := harnessError(err)
	if e.Hint == "" && in.Path != "" {
		e.Hint = "mend it, or install it again: " + strings.TrimPrefix(in.Profile.Install, "install ")
	}
	return e
}

// SmokeRequest asks for one live call. Model and Effort are left to the harness when empty.
type SmokeRequest struct {
	Harness, Model, Effort string
}

// Smoke makes one live, read-only call, which the vendor may bill. It is evidence for a human to weigh,
// and never qualifies the harness.
func (e *Engine) Smoke(ctx context.Context, req SmokeRequest) (*Diagnosis, error) {
	return withHarnesses(e, func(d *dispatch.Dispatcher) (*Diagnosis, error) {
		agent := config.Agent{Harness: req.Harness, Model: req.Model, Effort: req.Effort}
		in, err := d.LocateReadOnly(ctx, agent)
		if err != nil {
			return nil, err
		}
		subject := req.Harness + " " + cmp.Or(in.Version, "of an unknown version")
		if err := dispatch.Check(in.Harness, dispatch.Job{Agent: agent}); err != nil {
			return nil, err
		}
		e.progress("one live call to %s", subject)
		run, err := in.Smoke(ctx, agent)
		result := &Diagnosis{}
		for i, arg := range run.Argv {
			run.Argv[i] = gate.Quote(arg)
		}
		result.note(subject, "the command was "+strings.Join(run.Argv, " "), "")
		for _, warning := range run.Warnings {
			result.warn(subject, warning, "")
		}
		if err != nil {
			result.fail(subject, harnessError(err))
			return result, ctx.Err()
		}
		result.ok(subject, fmt.Sprintf("%s answered in %.1f s, with %d tokens in and %d out",
			cmp.Or(run.Model, req.Model, "its default model"), run.Duration.Seconds(), run.InputTokens, run.OutputTokens))
		if !in.Qualified() {
			result.note(subject, "a smoke run is evidence only, and qualifies nothing", qualifyHint(req.Harness))
		}
		return result, nil
	})
}
