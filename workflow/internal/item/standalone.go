package item

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path"
	"strings"

	"github.com/specgate/specgate/workflow/internal/ledger"
	"github.com/specgate/specgate/workflow/internal/living"
	"github.com/specgate/specgate/workflow/internal/md"
)

// StandaloneDecision writes a record that belongs to no work item, and its row in the index. No
// ledger hears of it, and nothing is committed. It returns the record's path.
func (w *Workspace) StandaloneDecision(ctx context.Context, title, decider string) (string, error) {
	if err := w.Writable(); err != nil {
		return "", err
	}
	unlock, err := ledger.Lock(ctx, w.Repo.Root())
	if err != nil {
		return "", err
	}
	defer unlock()
	number, err := w.freeDecision()
	if err != nil {
		return "", err
	}
	template, err := Template(w.FS, DecisionTemplate)
	if err != nil {
		return "", err
	}
	const none = "none"
	template = FillDecision(strings.ReplaceAll(template, "[{{id}}]({{spec}})", none), number, ".", decider)
	src := []byte(Fill(template, ledger.Created{ID: none, Title: title}))
	d := living.ParseDecision(living.DecisionPath(w.Local.Decisions, number), src)
	d.Title = cmp.Or(d.Title, md.Text(title))

	name := path.Join(w.Local.Decisions, living.DecisionIndex)
	if _, err := w.Confine(name); err != nil {
		return "", err
	}
	index, err := fs.ReadFile(w.FS, name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	if err := w.WriteFile(d.Path, src); err != nil {
		return "", err
	}
	return d.Path, w.WriteFile(name, living.IndexDecision(index, d))
}

func (w *Workspace) freeDecision() (int, error) {
	ref, err := w.DefaultBase()
	if err != nil {
		return 0, err
	}
	base, err := w.Repo.Base(ref)
	if err != nil {
		return 0, err
	}
	return living.NextNumber(w.Local.Decisions, w.FS, w.Repo.FS(base.Tip))
}
