package workflow

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os/exec"
	"slices"
	"strings"

	"github.com/specgate/specgate/workflow/internal/config"
	"github.com/specgate/specgate/workflow/internal/dispatch"
	"github.com/specgate/specgate/workflow/internal/item"
	"github.com/specgate/specgate/workflow/internal/refusal"
	"github.com/specgate/specgate/workflow/internal/runner"
	"github.com/specgate/specgate/workflow/internal/userconfig"
)

// Doctor looks at git, the config, each harness and each critic, and gives the fix for whatever is
// wrong. It calls no model, runs no command from the repository and changes nothing.
func (e *Engine) Doctor(ctx context.Context) (*Diagnosis, error) {
	doc := doctor{Diagnosis: &Diagnosis{}, installed: map[string]located{}}
	doc.programs(ctx)
	w, err := item.Open(e.dir)
	if err != nil && refusal.From(err).Path != "" {
		doc.fail("config", err)
	} else if err != nil {
		doc.fail("repository", err)
	} else {
		defer w.Close()
		doc.repository(w)
	}
	if doc.dispatcher, err = dispatch.New(e.harnesses); err != nil {
		doc.fail("user config", err)
		doc.dispatcher = &dispatch.Dispatcher{Harnesses: e.harnesses, User: &userconfig.Config{}}
	}
	doc.harnesses(ctx, e.harnessNames())
	if w != nil {
		doc.agents(ctx, w)
		doc.rails(w)
	}
	if err := ctx.Err(); err != nil {
		return nil, publicError(err)
	}
	return doc.Diagnosis, nil
}

type doctor struct {
	*Diagnosis
	dispatcher *dispatch.Dispatcher
	// installed has every known harness, with the error that keeps it from running, if any.
	installed map[string]located
}

func (d *doctor) programs(ctx context.Context) {
	if version, err := exec.CommandContext(ctx, "git", "--version").Output(); err != nil {
		d.fail("git", refuse(CodeEnvironment, "install git and put it on the PATH", "cannot run git: %v", err))
	} else {
		d.ok("git", strings.TrimSpace(strings.TrimPrefix(string(version), "git ")))
	}
	if _, err := runner.Shell(""); err != nil {
		d.fail("bash", refuse(CodeEnvironment, "install bash; on Windows it comes with Git", "%v", err))
	}
}

func (d *doctor) repository(w *item.Workspace) {
	if identity, err := w.Repo.Identity(); err != nil {
		d.fail("identity", err)
	} else {
		d.ok("identity", identity.Email)
	}
	if operation := w.Repo.Operation(); operation != "" {
		d.warn("repository", fmt.Sprintf("git is in the middle of a %s, so nothing can be recorded", operation), "finish it or abort it")
	}
	switch {
	case !w.Exists(config.Path):
		d.warn("config", "there is no "+config.Path+", so the defaults apply", "run `specgate init`")
	case len(w.Local.Checks) == 0:
		d.warn("config", config.Path+" has no checks", "list the repository's test command under `checks`")
	default:
		d.ok("config", config.Path)
	}
	ref, err := w.DefaultBase()
	if err != nil {
		d.fail("base", err)
		return
	}
	if same, err := w.HasPolicyOf(ref); err != nil {
		d.fail("base", err)
	} else if !same {
		d.warn("base", "this checkout's config differs from that of "+ref+", which is the one in force", "commit the change to "+ref)
	} else {
		d.ok("base", ref)
	}
}

func (d *doctor) harnesses(ctx context.Context, names []string) {
	for _, name := range slices.Sorted(maps.Keys(d.dispatcher.User.Harnesses)) {
		if _, err := d.dispatcher.Harness(name); err != nil {
			file, _ := userconfig.Path() // it has just been read
			d.warn("user config", err.Error(), "correct it in "+file)
		}
	}
	found, _ := locateAll(ctx, d.dispatcher, names) // Doctor reports an interruption
	for _, in := range found {
		profile, subject := in.Profile, "harness "+in.Profile.Name
		_, err := in.checkFlags(ctx)
		switch status := in.status(); {
		case in.absent(d.dispatcher):
			d.note(subject, "not installed", profile.Install)
			err = refuse(CodeEnvironment, profile.Install, "%s is not installed", profile.Program)
		case err != nil:
			// It is an error only for the critic or the worker that needs it.
			d.warn(subject, err.Error(), cmp.Or(publicError(err).Hint, profile.Install))
		case status.Qualification == "lapsed":
			d.warn(subject, fmt.Sprintf("%s, and the qualification of %s has lapsed", in.Version, in.Qualification.Version), qualifyHint(profile.Name))
		case in.Version != profile.Version:
			d.ok(subject, fmt.Sprintf("%s, %s; the profile describes %s", in.Version, status.Qualification, profile.Version))
		default:
			d.ok(subject, in.Version+", "+status.Qualification)
		}
		d.installed[profile.Name] = located{in.Installation, err}
	}
}

func qualifyHint(harness string) string {
	return "a human runs `specgate harness qualify " + harness + ` --by "<name>"` + "`"
}
