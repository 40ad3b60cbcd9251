package repo

import (
	"cmp"
	"context"
	"fmt"
	"strings"
)

// RemoteURL returns a remote's address as it was configured, or "".
func (r *Repo) RemoteURL(name string) string { return r.ConfigValue("remote." + name + ".url") }

// Push sends a branch to the remote's branch of the same name, and never forces.
func (r *Repo) Push(ctx context.Context, remote, branch string) error {
	if err := cmp.Or(r.requireRemote(remote), ValidBranch(branch)); err != nil {
		return err
	}
	ref := headsPrefix + branch
	return r.contact(ctx, "push", "--quiet", "--set-upstream", "--", remote, ref+":"+ref)
}

// Fetch gets a branch, whose remote-tracking ref it updates, or a commit or a full ref name.
func (r *Repo) Fetch(ctx context.Context, remote, ref string) error {
	if err := cmp.Or(r.requireRemote(remote), ValidBranch(ref)); err != nil {
		return err
	}
	if _, isID := r.parseID(ref); !isID && !strings.HasPrefix(ref, "refs/") {
		ref = "+" + headsPrefix + ref + ":" + remotesPrefix + remote + "/" + ref
	}
	defer r.objects.close() // so that the new pack is found
	return r.contact(ctx, "fetch", "--quiet", "--no-tags", "--", remote, ref)
}

func (r *Repo) requireRemote(name string) error {
	if r.RemoteURL(name) == "" {
		return &Error{Cause: fmt.Sprintf("there is no remote named %q", name), Hint: "add it with `git remote add`", Usage: true}
	}
	return nil
}

// contact fails where git would ask for a password, since an agent would wait at the prompt for ever.
func (r *Repo) contact(ctx context.Context, args ...string) error {
	_, err := r.run(ctx, call{args: args, env: []string{"GIT_TERMINAL_PROMPT=0"}, asUser: true})
	return err
}
