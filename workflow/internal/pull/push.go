package pull

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"

	"github.com/specgate/specgate/workflow/internal/gate"
	"github.com/specgate/specgate/workflow/internal/item"
	"github.com/specgate/specgate/workflow/internal/refusal"
	"github.com/specgate/specgate/workflow/internal/repo"
)

// Push sends the item's branch to origin.
func Push(ctx context.Context, it *item.Item) error {
	branch := it.Head.Branch
	err := it.Repo.Push(ctx, origin, branch)
	// git's own advice is to pull, which after a rebase brings the old commits back.
	if errors.Is(err, repo.ErrBehind) {
		return refusal.New(refusal.Environment, "after a rebase or an amend, run `git push --force-with-lease origin "+gate.Quote(branch)+
			"`; if someone else has pushed, run `git pull --no-rebase`; then run this again",
			"origin's %s has commits that this one lacks, and a push is never forced", branch)
	}
	return err
}

// Delivered reports whether origin, as last seen, has the item as it was completed, and lacks at most
// later entries in its ledger and its log.
func Delivered(it *item.Item) bool {
	pushed, err := it.Repo.Resolve("refs/remotes/" + origin + "/" + it.Head.Branch)
	if err != nil {
		return false
	}
	l, _, err := item.ReadLedger(it.Repo.FS(pushed), it.Dir)
	if err != nil || !reflect.DeepEqual(l.State.Completion, it.State.Completion) {
		return false
	}
	if pushed == it.Head.Commit {
		return true
	}
	theirs, err := it.Repo.TreeAt(pushed)
	if err != nil {
		return false
	}
	ours, err := it.Repo.TreeAt(it.Head.Commit)
	return err == nil && !slices.ContainsFunc(ours.Differences(theirs), func(file string) bool { return !strings.HasPrefix(file, it.Dir+"/") })
}
