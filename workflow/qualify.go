package workflow

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/specgate/specgate/workflow/internal/dispatch"
	"github.com/specgate/specgate/workflow/internal/gate"
	"github.com/specgate/specgate/workflow/internal/userconfig"
)

// QualifyRequest is a human's word that the installed version of a harness is fit to be a worker.
type QualifyRequest struct {
	Harness string
	// By is the human's name.
	By string
}

// Qualify records that word in the user's own config. It takes a confirmation at the terminal, is
// refused inside a harness, and lapses when another version is installed.
func (e *Engine) Qualify(ctx context.Context, req QualifyRequest) (*Setup, error) {
	if harness := e.harnessAround(); harness != "" {
		return nil, refuse(CodeHuman, "stop, and ask a human to run it in their own terminal", "only a human can qualify a harness, and this is running inside %s", harness)
	}
	by := strings.Join(strings.Fields(req.By), " ")
	if !gate.Says(by) {
		return nil, refuse(CodeUsage, `give it as --by "<your name>"`, "a qualification needs the name of the human who gives it")
	}
	return withHarnesses(e, func(d *dispatch.Dispatcher) (*Setup, error) {
		var in located
		in.Installation, in.err = d.Locate(ctx, req.Harness)
		if _, err := in.checkFlags(ctx); err != nil {
			return nil, err
		}
		if e.options.Confirm == nil {
			return nil, refuse(CodeHuman, "a human runs it in their own terminal", "to qualify a harness takes a confirmation typed at a terminal, and there is none here")
		}
		question := fmt.Sprintf("%s is version %s. Its profile describes %s, with evidence of the grade %q.\n"+
			"A worker edits files and runs shell commands unattended, with your rights. Look at `specgate harness smoke %s` first.\n"+
			"You are about to qualify this version as a worker, in the name of %s.",
			in.Path, in.Version, in.Profile.Version, in.Profile.Grade, req.Harness, by)
		if yes, err := e.options.Confirm(ctx, question); err != nil || !yes {
			return nil, refuse(CodeHuman, "", "not confirmed, so nothing was recorded")
		}
		if err := userconfig.Qualify(req.Harness, userconfig.Qualification{Version: in.Version, By: by, On: time.Now().Format(time.DateOnly)}); err != nil {
			return nil, err
		}
		file, err := userconfig.Path()
		return &Setup{Message: fmt.Sprintf("%s %s is qualified, by %s", req.Harness, in.Version, by), Files: []string{file}}, err
	})
}
