package item

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"reflect"
	"slices"
	"time"

	"github.com/specgate/specgate/workflow/internal/atomicfile"
	"github.com/specgate/specgate/workflow/internal/ledger"
	"github.com/specgate/specgate/workflow/internal/logdoc"
	"github.com/specgate/specgate/workflow/internal/phase"
	"github.com/specgate/specgate/workflow/internal/refusal"
)

// Tx is a change to one item, made under its lock. Nothing reaches the disk before Save, which
// writes the evidence, appends to the ledger, and then brings the documents and the log into line.
type Tx struct {
	*Item
	// Warnings are for the user, and stop nothing.
	Warnings []string

	actor  func() string
	unlock func()
	// notices are the irregularities that were found on loading, to be recorded with the next Save.
	notices  []ledger.Noticed
	logHolds bool
	evidence []file
	writes   []file
	// numbered is the last evidence number in use, and loaded the count of events on loading.
	numbered  int
	loaded    int
	reopening bool
	err       error
}

// file is a pending write, or with no data, a removal.
type file struct {
	path string
	data []byte
}

// Begin locks and loads the item in dir. actor names who is acting, and is only called to record.
func (w *Workspace) Begin(ctx context.Context, dir string, options Options, actor func() string) (*Tx, error) {
	if err := w.Writable(); err != nil {
		return nil, err
	}
	t := &Tx{actor: actor}
	return t, t.acquire(ctx, w, dir, options)
}

func (t *Tx) lock(ctx context.Context, w *Workspace, dir string) error {
	folder, err := w.Confine(dir)
	if err != nil {
		return err
	}
	if t.unlock, err = ledger.Lock(ctx, folder); errors.Is(err, fs.ErrNotExist) {
		_, _, err = ReadLedger(w.FS, dir)
	}
	return err
}

func (t *Tx) acquire(ctx context.Context, w *Workspace, dir string, options Options) error {
	if err := t.lock(ctx, w, dir); err != nil {
		return err
	}
	it, err := w.Load(dir, options)
	if err != nil {
		t.Close()
		return err
	}
	t.Item = it
	t.inspect()
	t.noticeEscapes()
	return nil
}

// Preflight returns the error, if any, that creating and scaffolding an item would meet. It writes nothing.
func (w *Workspace) Preflight(dir string, created ledger.Created) error {
	t, err := w.draft(dir, created, func() string { return "" })
	if err == nil {
		_, err = t.Scaffold()
	}
	return err
}

func (w *Workspace) draft(dir string, created ledger.Created, actor func() string) (*Tx, error) {
	head, err := w.Repo.Head()
	if err != nil {
		return nil, err
	}
	if _, err := w.Confine(dir); err != nil {
		return nil, err
	}
	l := ledger.New()
	if err := l.Add(time.Now(), actor(), created); err != nil {
		return nil, err
	}
	it, err := w.assemble(dir, l, head, Options{})
	return &Tx{Item: it, actor: actor}, err
}

// Create begins an item in dir, which must have no ledger.
func (w *Workspace) Create(ctx context.Context, dir string, created ledger.Created, actor func() string) (*Tx, error) {
	t, err := w.draft(dir, created, actor)
	if err != nil {
		return nil, err
	}
	folder, err := w.Confine(dir)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return nil, err
	}
	if err := t.lock(ctx, w, dir); err != nil {
		return nil, err
	}
	if w.Managed(dir) {
		t.Close()
		return nil, refusal.New(refusal.Usage, "run `specgate next`", "%s is already a work item", dir)
	}
	t.numbered = t.lastEvidenceNumber()
	return t, nil
}

// Close releases the lock, and drops whatever was not saved.
func (t *Tx) Close() {
	if t.unlock != nil {
		t.unlock()
		t.unlock = nil
	}
}

// Record adds an event, and brings the snapshot up to date with it. Save reports any failure.
func (t *Tx) Record(p ledger.Payload) {
	t.err = errors.Join(t.err, t.Ledger.Add(time.Now(), t.actor(), p))
	t.refresh()
}

// Write has Save replace a file once the events are stored.
func (t *Tx) Write(name string, data []byte) {
	t.writes = append(t.writes, file{name, append([]byte{}, data...)})
}

// Remove has Save remove a file once the events are stored.
func (t *Tx) Remove(name string) { t.writes = append(t.writes, file{path: name}) }

// Unlocked lets other commands at the item while act runs, then loads it again. It returns the files
// outside the artifacts that changed meanwhile, less those that the engine itself wrote.
func (t *Tx) Unlocked(ctx context.Context, act func() error) (changed []string, err error) {
	if t.Ledger.Pending() {
		if err := t.Save(); err != nil {
			return nil, err
		}
		if err := t.reload(); err != nil {
			return nil, err
		}
	}
	before := t.Item
	t.Close()
	if err := act(); err != nil {
		return nil, err
	}
	if err := before.Writable(); err != nil {
		return nil, err
	}
	if err := t.acquire(ctx, before.Workspace, before.Dir, before.options); err != nil {
		return nil, err
	}
	if t.Phase().Ended() && !before.Phase().Ended() {
		return nil, refusal.New(refusal.Environment, "run `specgate status`", "the item became %s while this ran, so nothing was recorded", t.Phase())
	}
	if !t.Measured || !before.Measured {
		return nil, nil
	}
	return t.changedSince(before), nil
}

func (t *Tx) reload() error {
	it, err := t.Load(t.Dir, t.options)
	if err == nil {
		t.Item = it
	}
	return err
}

func (t *Tx) changedSince(before *Item) []string {
	scope := t.Scope()
	othersWrote := t.State.Events != before.State.Events
	specMoved := t.Digests.Spec != before.Digests.Spec
	return slices.DeleteFunc(t.Tree.Differences(before.Tree), func(name string) bool {
		if scope.Artifact(name) || atomicfile.IsTemp(path.Base(name)) {
			return true
		}
		return scope.Own(name) && (!Under(t.Dir, name) || othersWrote && !specMoved)
	})
}

// Save stores the pending events and files. It also repairs what an earlier crash left undone.
func (t *Tx) Save() error {
	t.recordRepairs()
	if t.Ledger.Pending() && t.Measured && t.Phase() != phase.Abandoned {
		if now := t.assessment(); !reflect.DeepEqual(now, t.State.Assessment) {
			t.Record(now)
		}
	}
	if t.err != nil {
		return t.err
	}
	ledgerFile, err := t.Confine(path.Join(t.Dir, ledger.FileName))
	if err != nil {
		return err
	}
	if !t.Ledger.Pending() && t.logHolds {
		return t.writeDocuments()
	}
	log := logdoc.Render(t.State)
	if err := t.append(ledgerFile, log.Seal()); err != nil {
		return err
	}
	if err := errors.Join(t.writeDocuments(), t.writeLog(log)); err != nil {
		return refusal.New(refusal.Environment, "mend that, then run `specgate advance`, which writes it",
			"the ledger has the event, but a file could not be written: %v", err)
	}
	t.logHolds = true
	return nil
}

// append is the commit point. Evidence goes first, so that no event refers to a file that is missing.
func (t *Tx) append(ledgerFile, seal string) (err error) {
	atomicfile.Sweep(t.Abs(t.Dir))
	atomicfile.Sweep(t.Abs(path.Join(t.Dir, evidenceDir)))
	for _, f := range t.evidence {
		err = errors.Join(err, t.WriteFile(f.path, f.data))
	}
	if err == nil {
		err = t.Ledger.Flush(ledgerFile, seal)
	}
	if err != nil {
		for _, f := range t.evidence {
			_ = t.root.Remove(f.path) // one that stays is noticed later
		}
		return refusal.New(refusal.Environment, "mend that (a full disk, perhaps), then run this again", "nothing was recorded: %v", err)
	}
	t.evidence = nil
	t.keepMirror()
	return nil
}

// assessment is the snapshot's, with the spec's words redacted like everything else that is stored.
func (t *Tx) assessment() ledger.Assessed {
	a := t.Assess()
	for i := range a.Criteria {
		a.Criteria[i].Text = t.Redactor().String(a.Criteria[i].Text)
	}
	for _, texts := range [][]string{a.Word, a.Concerns} {
		for i := range texts {
			texts[i] = t.Redactor().String(texts[i])
		}
	}
	return a
}

// SaveAndCommit saves, then commits the item's folder and the living docs that the engine edited.
func (t *Tx) SaveAndCommit(ctx context.Context, subject string) error {
	if err := t.Save(); err != nil {
		return err
	}
	warning, err := t.Commit(ctx, t.Policy, "docs(spec): "+subject, append([]string{t.Dir}, t.State.Living...)...)
	if warning != "" {
		t.Warnings = append(t.Warnings, warning)
	}
	return err
}
