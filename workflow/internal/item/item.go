package item

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"sync"

	"github.com/specgate/specgate/specdocs"
	"github.com/specgate/specgate/workflow/internal/config"
	"github.com/specgate/specgate/workflow/internal/gate"
	"github.com/specgate/specgate/workflow/internal/ledger"
	"github.com/specgate/specgate/workflow/internal/repo"
)

// Options change how an item is loaded.
type Options struct {
	// Base replaces the item's own base.
	Base string
	// Thaw measures the change of an item that has ended, which is otherwise left alone.
	Thaw bool
	// DocumentsOnly leaves git out, for an item that the checkout's change does not belong to.
	DocumentsOnly bool
	// Untrusting is gate.Snapshot's.
	Untrusting bool
}

// Item is a work item as it is now.
type Item struct {
	*Workspace
	*gate.Snapshot
	Ledger *ledger.Ledger
	Head   repo.Head
	// Measured is set when Base, Tree, Diff and the snapshot's code and change digests are known.
	Measured bool
	Base     repo.Base
	Tree     *repo.Tree
	// Diff is the change that the change digest is taken of.
	Diff *repo.Change

	options Options
	// facts is the snapshot before the state is applied to it.
	facts gate.Snapshot
}

// Load reads the item in dir.
func (w *Workspace) Load(dir string, options Options) (*Item, error) {
	// HEAD is read first: another command only ever commits what it has already appended.
	head, err := w.Repo.Head()
	if err != nil {
		return nil, err
	}
	l, data, err := ReadLedger(w.FS, dir)
	if err != nil {
		return nil, err
	}
	if !options.DocumentsOnly && !w.Repo.StartsWith(data, head.Commit, path.Join(dir, ledger.FileName)) && w.Repo.Operation() == "" {
		if l, err = checkCommitted(w.Repo.FS(head.Commit), dir, l, data); err != nil {
			return nil, err
		}
	}
	return w.assemble(dir, l, head, options)
}

// ReadLedger reads and folds the ledger in dir, and returns its bytes too.
func ReadLedger(fsys fs.FS, dir string) (*ledger.Ledger, []byte, error) {
	name := path.Join(dir, ledger.FileName)
	data, err := fs.ReadFile(fsys, name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil, ledger.Broken("restore it with `git checkout HEAD -- FILE`", "the ledger is missing").At(name, 1)
	}
	if err != nil {
		return nil, nil, err
	}
	l, err := ledger.Parse(name, data)
	return l, data, err
}

// checkCommitted refuses a ledger that has lost events which HEAD has. A torn last one is put back.
func checkCommitted(head fs.FS, dir string, l *ledger.Ledger, data []byte) (*ledger.Ledger, error) {
	name := path.Join(dir, ledger.FileName)
	committed, err := fs.ReadFile(head, name)
	if err != nil || ledger.Extends(data, committed) {
		return l, nil
	}
	if mended := l.Mend(data, committed); mended != nil {
		return mended, nil
	}
	if _, err := ledger.Parse(name, committed); err != nil {
		return l, nil // what was committed is itself broken, so this is a repair
	}
	return nil, ledger.Broken("restore it with `git checkout HEAD -- FILE`; to go back a phase, use `specgate reopen`", "the ledger has lost events that were committed").At(name, min(l.State.Events, bytes.Count(committed, []byte("\n")))+1)
}

func (w *Workspace) assemble(dir string, l *ledger.Ledger, head repo.Head, options Options) (*Item, error) {
	it := &Item{Workspace: w, Ledger: l, Head: head, options: options}
	it.facts = gate.Snapshot{Dir: dir, State: l.State, Policy: w.Local, Untrusting: options.Untrusting}
	documents := sync.OnceValues(func() (*specdocs.Spec, error) { return specdocs.Read(w.FS, dir) })
	if !options.DocumentsOnly && (!l.State.Phase.Ended() || options.Thaw) {
		go documents() //nolint:errcheck // parsed while git is asked; the call below has the result
		if err := it.readPolicy(); err != nil {
			return nil, err
		}
		if err := it.measure(); err != nil {
			return nil, err
		}
	}
	return it, it.takeSpec(documents())
}

func (it *Item) readSpec() error { return it.takeSpec(specdocs.Read(it.FS, it.facts.Dir)) }

func (it *Item) takeSpec(spec *specdocs.Spec, err error) error {
	if errors.Is(err, fs.ErrNotExist) && it.Ledger.Pending() {
		spec, err = &specdocs.Spec{Dir: it.facts.Dir}, nil
	}
	if err != nil {
		return err
	}
	it.facts.Spec, it.facts.Digests.Spec = spec, SpecDigest(spec)
	it.refresh()
	return nil
}

// readPolicy finds the base and takes the policy from it, so that a branch cannot loosen its own gates.
func (it *Item) readPolicy() (err error) {
	state := it.Ledger.State
	ref := state.Base()
	if state.Item.Start != "" && ref == state.Item.Base {
		ref = state.Item.Start
	}
	if it.options.Base != "" {
		ref = it.options.Base
	}
	if it.Base, err = it.Repo.Base(ref); err != nil {
		return err
	}
	base := it.Repo.FS(it.Base.Tip)
	policy, found, err := readConfig(base, fmt.Sprintf("%s:%s", ref, config.Path))
	if err != nil {
		return err
	}
	if !found {
		own := *it.Local
		own.Risk, own.Approvals, own.Reviews = policy.Risk, policy.Approvals, policy.Reviews
		own.Reviews.Critics = it.Local.Reviews.Critics
		if own.Artifacts, err = it.untrackedOnly(own.Artifacts); err != nil {
			return err
		}
		policy = &own
	}
	it.facts.Policy, it.facts.FirstPolicy = policy, !found
	it.facts.Signers, _ = fs.ReadFile(base, gate.SignersPath) // without it, no signature verifies
	if it.facts.DefaultBase = policy.Base; policy.Base == "" {
		it.facts.DefaultBase, _ = it.Repo.DefaultBase() // without one, no base is unusual
	}
	return nil
}

// refresh makes a new snapshot for the current state.
func (it *Item) refresh() {
	s := it.facts
	s.Route = gate.RouteOf(s.State, s.Policy)
	s.Spec = gate.OnRoute(s.Spec, s.Route)
	if s.ChangesPolicy() && s.Approval(ledger.OfChange) != nil {
		approved := *s.Policy
		approved.Checks = it.Local.Checks
		s.Policy = &approved
	}
	if it.Measured {
		s.CapabilityDocs, s.Decisions = sync.OnceValue(it.capabilityDocs), sync.OnceValue(it.decisions)
	}
	it.Snapshot = &s
}

// Findings judges the gate that the item is at, and all before it. An item that has ended has none.
func (it *Item) Findings() []gate.Finding {
	if it.Phase().Ended() {
		return nil
	}
	return gate.Judge(it.Snapshot, it.Phase())
}
