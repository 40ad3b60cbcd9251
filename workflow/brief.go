package workflow

import (
	"context"
	"io/fs"
	"strings"

	"github.com/specgate/specgate/workflow/internal/gate"
	"github.com/specgate/specgate/workflow/internal/item"
	"github.com/specgate/specgate/workflow/internal/logdoc"
	"github.com/specgate/specgate/workflow/internal/md"
	"github.com/specgate/specgate/workflow/internal/phase"
)

// BriefRequest asks for an item's briefing.
type BriefRequest struct {
	Item string
	// Base replaces the item's own base.
	Base string
	// Site is the address of the repository on GitHub. With it, links lead to the files of HEAD there;
	// without it, they start at the repository's root.
	Site string
}

// Briefing is one screen of Markdown that tells a reviewer where to look and what is proved.
type Briefing struct {
	Item     string `json:"item"`
	Markdown string `json:"markdown"`
}

// Brief writes the briefing from the ledger and the change as they are now. It changes nothing.
func (e *Engine) Brief(_ context.Context, req BriefRequest) (*Briefing, error) {
	return view(e, req.Item, item.Options{Base: req.Base}, func(it *item.Item) (*Briefing, error) {
		// An item that has ended may have outlived its base, and the ledger alone then has to do.
		if thawed, err := it.Thawed(); err == nil {
			it = thawed
		} else if req.Base != "" {
			return nil, err
		}
		target := func(file string) string {
			if _, err := fs.Stat(it.FS, file); err != nil {
				return ""
			}
			return md.Path(file)
		}
		if req.Site != "" {
			target = filesOf(it, strings.TrimSuffix(req.Site, "/")+"/blob/"+it.Head.Commit+"/", it.Head.Commit)
		}
		return &Briefing{Item: it.State.Item.ID, Markdown: briefingOf(it, target)}, nil
	})
}

// briefingOf gathers what the ledger does not hold. An open item is assessed afresh, so that an edit
// since the last event shows.
func briefingOf(it *item.Item, target func(file string) string) string {
	state := *it.State
	b := logdoc.Briefing{State: &state, Dir: it.Dir, Spec: it.Spec, Target: target, Decisions: it.OwnDecisions(), Asked: state.Awaited()}
	if b.Change = it.Digests.Change; state.Completion != nil {
		b.Change = state.Completion.Digests.Change
	}
	for _, f := range it.Integrity() {
		b.Alarms = append(b.Alarms, f.Path+": "+f.Message)
	}
	if it.Measured && !it.Merged() {
		b.Sensitive = it.Sensitive()
		for _, f := range it.Diff.Files {
			b.Files = append(b.Files, logdoc.ChangedFile{Path: f.Path, Added: f.Added, Removed: f.Removed})
		}
		if done := state.Completion; done != nil && (done.Digests.Change != it.Digests.Change || done.Digests.Spec != it.Digests.Spec) {
			alarm := "The code or the spec was changed after completion, so the results below are not of this change"
			if len(it.Uncommitted) > 0 {
				alarm += "; not committed: " + gate.List(it.Uncommitted)
			}
			b.Alarms = append(b.Alarms, alarm)
		}
	}
	for _, f := range it.Objections() {
		b.Unmet = append(b.Unmet, f.Message)
	}
	if !it.Phase().Ended() {
		state.Assessment, b.Asked = it.Assess(), it.MissingApprovals(it.Phase())
		for _, f := range it.Findings() {
			if !f.Human {
				b.Unmet = append(b.Unmet, f.Message)
			}
		}
		b.Escalated = it.Escalated() != nil
		b.Ready = len(b.Unmet) == 0 && (it.Phase() == phase.Review || len(b.Asked) > 0)
	}
	return it.Redactor().String(b.Markdown())
}
