package item

import (
	"io/fs"
	"path"
	"slices"

	"github.com/specgate/specgate/workflow/internal/gate"
	"github.com/specgate/specgate/workflow/internal/ledger"
)

// Unsettled reports whether the last events still have to be rendered or committed, as after a kill.
func (it *Item) Unsettled() bool {
	if !it.Commits(it.Policy) {
		return slices.ContainsFunc(it.logFindings(), func(f gate.Finding) bool { return f.Rule == ruleLogStale })
	}
	name := path.Join(it.Dir, ledger.FileName)
	committed, _ := fs.ReadFile(it.Repo.FS("HEAD"), name) // a ledger that is not there is not committed
	current, _ := fs.ReadFile(it.FS, name)
	return ledger.Hash(committed) != ledger.Hash(current)
}

// IsDamage reports whether a rule's findings mean that one of the engine's files was edited or removed.
func IsDamage(rule string) bool { return rule == ruleLogEdited || rule == ruleEvidence }

// Drift is what `check --base` will say of a complete item whose branch has gone on since. It is only
// advice, so it is silent once the item is merged, off its branch, or where nothing can be measured.
func (it *Item) Drift() *gate.Finding {
	if created := it.State.Item; !it.Complete() || created.Start != "" || created.Branch != it.Head.Branch {
		return nil
	}
	thawed, err := it.Thawed()
	if err != nil || !thawed.Measured || thawed.Merged() {
		return nil
	}
	if moved := thawed.Moved(); len(moved) > 0 {
		return &moved[0]
	}
	return nil
}
