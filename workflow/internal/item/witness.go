package item

import (
	"github.com/specgate/specgate/workflow/internal/gate"
	"github.com/specgate/specgate/workflow/internal/ledger"
)

// Witness has the gates take GitHub's own account of a pull request in place of the ledger's. It is
// for an item that is only read.
func (it *Item) Witness(pull ledger.PullRequest, reviews []ledger.Stamped[ledger.Consent]) {
	it.facts.State, it.facts.AskedGitHub = it.Ledger.State.WithReviews(pull, reviews), true
	it.refresh()
}

// Thawed returns the item with its change measured, even if it has ended.
func (it *Item) Thawed() (*Item, error) {
	if it.Measured {
		return it, nil
	}
	options := it.options
	options.Thaw = true
	return it.Load(it.Dir, options)
}

// Merged reports whether the base has the item's ledger, and has it ended. The item must be measured.
func (it *Item) Merged() bool {
	l, _, err := ReadLedger(it.Repo.FS(it.Base.Tip), it.Dir)
	return err == nil && l.State.Phase.Ended()
}

// Objections has the finding for a request for changes to a complete item, until the base has the item.
func (it *Item) Objections() []gate.Finding {
	f := it.Objected()
	if f == nil || it.options.DocumentsOnly {
		return nil
	}
	if thawed, err := it.Thawed(); err != nil || thawed.Merged() {
		return nil // an item that has ended may outlive its base
	}
	return []gate.Finding{*f}
}
