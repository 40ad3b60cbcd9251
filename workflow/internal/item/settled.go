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
	if it.Local.Git.Commit == "never" || it.Policy.Git.Commit == "never" {
		return slices.ContainsFunc(it.logFindings(), func(f gate.Finding) bool { return f.Rule == ruleLogStale })
	}
	name := path.Join(it.Dir, ledger.FileName)
	committed, _ := fs.ReadFile(it.Repo.FS("HEAD"), name) // a ledger that is not there is not committed
	current, _ := fs.ReadFile(it.FS, name)
	return ledger.Hash(committed) != ledger.Hash(current)
}

// IsDamage reports whether a rule's findings mean that one of the engine's files was edited or removed.
func IsDamage(rule string) bool { return rule == ruleLogEdited || rule == ruleEvidence }
