package workflow

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"slices"

	"github.com/specgate/specgate/workflow/internal/gate"
	"github.com/specgate/specgate/workflow/internal/github"
	"github.com/specgate/specgate/workflow/internal/item"
	"github.com/specgate/specgate/workflow/internal/ledger"
	"github.com/specgate/specgate/workflow/internal/md"
	"github.com/specgate/specgate/workflow/internal/pull"
)

// sync reads from GitHub, records and commits, and only then writes to GitHub, so that a lost
// connection leaves a state from which the same command goes on.
func (e *Engine) sync(ctx context.Context, tx *item.Tx, client *github.Client, push bool, result *Result) error {
	if err := tx.Save(); err != nil {
		return err
	}
	it, err := tx.Thawed()
	if err != nil {
		return err
	}
	var all []pull.Verdicts
	if _, err := tx.Unlocked(ctx, func() (err error) {
		all, err = askLinked(ctx, client, it, result)
		return err
	}); err != nil {
		return err
	}
	var synced []string
	for _, v := range all {
		result.Warnings = append(result.Warnings, takeIn(tx, v, client.Repository)...)
		synced = append(synced, v.Pull.URL+" ("+v.Pull.State+")")
		result.Warnings = append(result.Warnings, v.Ignored...)
	}
	result.Message = cmp.Or(result.Message, "Synced "+gate.List(synced))
	if err := tx.SaveAndCommit(ctx, "record the pull request of "+tx.State.Item.ID); err != nil {
		return err
	}
	tx.Warnings = slices.Compact(tx.Warnings)
	if it, err = tx.Load(tx.Dir, item.Options{Thaw: true}); err != nil {
		return err
	}
	_, err = tx.Unlocked(ctx, func() error { return publish(ctx, client, it, all, push, result) })
	return err
}

func askLinked(ctx context.Context, client *github.Client, it *item.Item, result *Result) ([]pull.Verdicts, error) {
	var all []pull.Verdicts
	for _, p := range it.State.PullRequests {
		if p.Repository == "" {
			continue
		}
		if !pull.Belongs(p, client.Repository) {
			result.Warnings = append(result.Warnings, fmt.Sprintf("%s is not in %s, so it is left alone", p.URL, client.Repository))
			continue
		}
		v, err := pull.Ask(ctx, client, it, p.Number)
		if err != nil {
			return nil, err
		}
		all = append(all, v)
	}
	if len(all) == 0 {
		return nil, refuse(CodeUsage, "run `specgate pr open`, or set GH_REPO to the repository that has it", "no linked pull request is in %s", client.Repository)
	}
	return all, nil
}

// takeIn records how a pull request stands, and each consent that the ledger does not have. It
// returns a warning for each new request for changes.
func takeIn(tx *item.Tx, v pull.Verdicts, home github.Repository) (warnings []string) {
	recordPull(tx, v.Event(home))
	for _, c := range v.Consents {
		if !slices.ContainsFunc(tx.State.Consents, func(old ledger.Stamped[ledger.Consent]) bool {
			return old.Data.Review == c.Data.Review && (old.Data.Subject == c.Data.Subject || old.Data.Act == ledger.Reject)
		}) {
			c.Data.After = tx.State.Head()
			tx.Record(c.Data)
			if c.Data.Act == ledger.Reject {
				warnings = append(warnings, c.Data.By+" asks for changes: "+c.Data.Reason)
			}
		}
	}
	return warnings
}

func publish(ctx context.Context, client *github.Client, it *item.Item, all []pull.Verdicts, push bool, result *Result) error {
	if len(it.Uncommitted) > 0 {
		result.Warnings = append(result.Warnings, "not committed, and so not in the pull request: "+gate.List(it.Uncommitted))
	}
	if push {
		if err := pull.Push(ctx, it); err != nil {
			return err
		}
	}
	for _, v := range all {
		if v.Event(client.Repository).Ended() {
			continue
		}
		// The description is read again, so that an edit made meanwhile is not lost.
		p, err := client.Pull(ctx, v.Pull.Number)
		if err != nil {
			return err
		}
		if push {
			p.Head = it.Head.Commit // GitHub may take a moment to learn of the push
		} else if behind(it, p) {
			result.Warnings = append(result.Warnings, "the pull request does not have the item as it is here; `git push` sends it")
		}
		body, err := github.WithBriefing(p.Body, briefingOf(it, filesOf(it, pull.Files(p.URL, p.Head), p.Head)))
		if err == nil && !github.SameBody(body, p.Body) {
			err = client.SetBody(ctx, p.Number, body)
		}
		if err != nil {
			return err
		}
		// Someone who proposes from a fork may not set labels.
		if _, err := client.SetPhase(ctx, p, string(it.Phase())); err != nil {
			result.Warnings = append(result.Warnings, err.Error())
		}
	}
	return nil
}

// behind reports whether a pull request lacks more than the record of its own reviews.
func behind(it *item.Item, p github.Pull) bool {
	theirs, _, err := item.ReadLedger(it.Repo.FS(p.Head), it.Dir)
	if err != nil {
		return false // a head that is not here is someone else's push
	}
	tree, err := it.Repo.TreeAt(p.Head)
	return err == nil && (theirs.State.Phase != it.State.Phase || tree.Digest(it.Scope().Code) != it.Digests.Code)
}

// filesOf links to the files that a commit has, under an address.
func filesOf(it *item.Item, address, commit string) func(string) string {
	tree := it.Repo.FS(commit)
	return func(file string) string {
		if _, err := fs.Stat(tree, file); err != nil {
			return ""
		}
		return address + md.Path(file)
	}
}
