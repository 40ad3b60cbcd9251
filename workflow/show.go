package workflow

import (
	"context"

	"github.com/specgate/specgate/specdocs"
	"github.com/specgate/specgate/workflow/internal/item"
	"github.com/specgate/specgate/workflow/internal/specfolder"
)

// Reading is all that a spec folder says.
type Reading struct {
	Item   string          `json:"item"`
	Title  string          `json:"title"`
	Dir    string          `json:"dir"`
	Layout specdocs.Layout `json:"layout"`
	// Managed is set for a folder with a ledger, which Phase then comes from.
	Managed        bool                     `json:"managed"`
	Phase          string                   `json:"phase,omitempty"`
	Requirements   []specdocs.Requirement   `json:"requirements"`
	AbuseCases     []specdocs.Criterion     `json:"abuseCases"`
	NonFunctional  []specdocs.Criterion     `json:"nonFunctional"`
	Clarifications []specdocs.Clarification `json:"clarifications"`
	Matrix         []specdocs.Row           `json:"matrix"`
	Tasks          []Task                   `json:"tasks"`
	// Log is the hand-kept part of the execution log, or nil.
	Log      *ClaimedLog `json:"log"`
	Findings []Finding   `json:"findings"`
}

// ClaimedLog is a hand-kept log. Claimed is always set, for readers of the JSON: none of it was observed.
type ClaimedLog struct {
	Claimed bool `json:"claimed"`
	specdocs.Log
}

// Show reads a spec folder of any layout, in or out of a repository. Item is its path, its name or
// its id. What is wrong with the folder is among the findings, and is no error.
func (e *Engine) Show(_ context.Context, req ItemRequest) (*Reading, error) {
	return viewFolder(e, req.Item, item.Options{}, func(f specfolder.Folder) *Reading {
		s, spec := summaryOf(f), f.Spec
		r := &Reading{
			Item: s.Item, Title: s.Title, Dir: s.Dir, Layout: s.Layout, Managed: s.Managed, Findings: s.Findings, Tasks: shownTasks(f),
			Requirements:   shown(f, spec.Requirements, func(r *specdocs.Requirement) *string { return &r.Path }),
			AbuseCases:     shown(f, spec.AbuseCases, criterionPath),
			NonFunctional:  shown(f, spec.NonFunctional, criterionPath),
			Clarifications: shown(f, spec.Clarifications, func(c *specdocs.Clarification) *string { return &c.Path }),
			Matrix:         shown(f, spec.Matrix, func(r *specdocs.Row) *string { return &r.Path }),
			Log:            claimedLog(f),
		}
		for i := range r.Requirements {
			r.Requirements[i].Criteria = shown(f, r.Requirements[i].Criteria, criterionPath)
		}
		if s.Managed {
			r.Phase = s.Phase
		}
		return r
	})
}

func criterionPath(c *specdocs.Criterion) *string { return &c.Path }

// shown copies a list, never to nil, with its paths as the user should see them.
func shown[T any](f specfolder.Folder, list []T, pathOf func(*T) *string) []T {
	list = append([]T{}, list...)
	for i := range list {
		name := pathOf(&list[i])
		*name = f.Shown(*name)
	}
	return list
}

func claimedLog(f specfolder.Folder) *ClaimedLog {
	l := f.Spec.ReadLog(f.FS)
	if l == nil {
		return nil
	}
	c := &ClaimedLog{Claimed: true, Log: *l}
	c.Path = f.Shown(l.Path)
	c.Transitions = shown(f, l.Transitions, func(t *specdocs.LogTransition) *string { return &t.Path })
	c.PullRequests = shown(f, l.PullRequests, func(p *specdocs.LogPullRequest) *string { return &p.Path })
	c.Entries = shown(f, l.Entries, func(e *specdocs.LogEntry) *string { return &e.Path })
	c.Reviews = shown(f, l.Reviews, func(r *specdocs.LogReview) *string { return &r.Path })
	c.Evidence = shown(f, l.Evidence, func(e *specdocs.LogEvidence) *string { return &e.Path })
	return c
}
