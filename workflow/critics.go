package workflow

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/specgate/specgate/specdocs"
	"github.com/specgate/specgate/workflow/internal/config"
	"github.com/specgate/specgate/workflow/internal/dispatch"
	"github.com/specgate/specgate/workflow/internal/gate"
	"github.com/specgate/specgate/workflow/internal/item"
	"github.com/specgate/specgate/workflow/internal/ledger"
	"github.com/specgate/specgate/workflow/internal/refusal"
	"github.com/specgate/specgate/workflow/internal/review"
)

// askCritics fills a round with the critics' reports, and returns them as they came.
func (e *Engine) askCritics(ctx context.Context, tx *item.Tx, round *ledger.Reviewed, critics []config.Critic, result *Result) (reports []review.Report, err error) {
	it := tx.Item
	material, err := briefing(it, round.Kind)
	if err != nil {
		return nil, err
	}
	brief, omitted := review.Brief(material)
	if round.Omitted = omitted; len(omitted) > 0 {
		result.Warnings = append(result.Warnings, "too large for the brief, so the critics were told to read it themselves: "+gate.List(omitted))
	}
	changed, err := tx.Unlocked(ctx, func() error {
		reports = e.panel(it).Run(ctx, critics, brief)
		return ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	for i, r := range reports {
		if len(changed) > 0 {
			r.Unavailable, r.Findings = "void, because the working tree changed while it ran ("+gate.List(changed)+")", nil
		}
		if silent := unmentioned(it.Spec.AbuseCases, r.Output); round.Kind == ledger.SecurityReview && r.Unavailable == "" && len(silent) > 0 {
			r.Warnings = append(r.Warnings, "its security review says nothing of "+gate.List(silent))
		}
		round.Reports = append(round.Reports, storedReport(it, r, critics[i].Optional))
	}
	for _, file := range changed {
		f := gate.ChangedByRun(file, "specgate review "+string(round.Kind))
		f.Phase = tx.Phase()
		f.Hint = "see what changed in " + gate.Quote(file) + " and undo it unless it is your own edit; if a critic has to write it, ignore it or list it under `artifacts`; then run `" + f.Command + "`"
		result.own = append(result.own, f)
	}
	return reports, nil
}

func (e *Engine) panel(it *item.Item) review.Panel {
	panel := review.Panel{
		Dir:              it.Repo.Root(),
		Harnesses:        e.harnesses,
		RequireQualified: it.Policy.Reviews.RequireQualified,
		Env:              []string{childMarker + "=" + it.State.Item.ID},
		Progress:         func(critic, status string) { e.progress("%s: %s", critic, status) },
	}
	for _, f := range it.Diff.Files {
		panel.Changed = append(panel.Changed, f.Path)
	}
	for _, file := range it.Tree.Paths() {
		if strings.HasPrefix(file, it.Dir+"/") {
			panel.Documents = append(panel.Documents, file)
		}
	}
	return panel
}

// unmentioned returns the ids of the abuse cases that an answer never names.
func unmentioned(cases []specdocs.Criterion, answer string) (ids []string) {
	for _, c := range cases {
		if named, _ := regexp.MatchString(`\b`+regexp.QuoteMeta(c.ID)+`\b`, answer); !named { // a quoted pattern is valid
			ids = append(ids, c.ID)
		}
	}
	return ids
}

// codeOfDispatch sorts the reason that a critic or a harness could not run by who can mend it.
func codeOfDispatch(err error) Code {
	switch {
	case errors.Is(err, dispatch.ErrUnqualified):
		return CodeHuman
	case refusal.From(err).Code == refusal.Usage, errors.Is(err, dispatch.ErrUnknownHarness), errors.Is(err, dispatch.ErrRefused):
		return CodeUsage
	}
	return CodeEnvironment
}

func storedReport(it *item.Item, r review.Report, optional bool) ledger.Report {
	hide := it.Redactor().String
	report := ledger.Report{
		Critic: r.Critic, Reviewer: hide(r.Reviewer), Optional: optional, Unavailable: hide(r.Unavailable), Findings: raised(it, r.Findings),
		AgentUse: ledger.AgentUse{
			Requested: r.Requested, Model: hide(r.Model), Resolution: r.Resolution, Unqualified: r.Unqualified,
			InputTokens: r.InputTokens, OutputTokens: r.OutputTokens, CostUSD: r.CostUSD, Millis: r.Duration.Milliseconds(),
		},
	}
	for _, warning := range r.Warnings {
		report.Warnings = append(report.Warnings, hide(warning))
	}
	return report
}

// briefing gathers what a critic is shown: the spec, the evidence, the branch's own diff and the
// earlier findings.
func briefing(it *item.Item, kind ledger.ReviewKind) (m review.Material, err error) {
	prompt := string(kind) + "-review"
	if kind == ledger.CriticReview {
		prompt = string(kind)
	}
	if m.Instructions, err = it.Prompt(prompt); err != nil {
		return m, err
	}
	m.Documents = []review.File{{Path: "work item " + it.State.Item.ID, Text: fmt.Sprintf("A %s: %s", it.State.Item.Kind, it.State.Item.Title)}}
	for _, doc := range it.Spec.Documents {
		if doc.Role != specdocs.RoleLog {
			m.Documents = append(m.Documents, review.File{Path: doc.Path, Text: string(doc.Source)})
		}
	}
	for _, f := range it.State.Findings {
		if (f.Kind == ledger.DesignReview) == (kind == ledger.DesignReview) {
			public := publicReviewFinding(it, f)
			m.Earlier = append(m.Earlier, strings.TrimSuffix(fmt.Sprintf("%s (%s) %s:%d: %s\n  %s: %s", f.ID, f.Severity, f.Path, f.Line, f.Summary, public.Status, f.Reason), ": "))
		}
	}
	if kind == ledger.DesignReview {
		return m, nil
	}
	for _, c := range it.Spec.AbuseCases {
		if kind == ledger.SecurityReview {
			m.AbuseCases = append(m.AbuseCases, c.ID+": "+c.Text)
		}
	}
	for _, f := range it.Diff.Files {
		m.Patches = append(m.Patches, review.File{Path: f.Path, Text: f.Patch()})
	}
	m.Evidence = evidenceSummary(it)
	return m, nil
}

func evidenceSummary(it *item.Item) string {
	v, stale := it.Verification()
	if v == nil {
		return "There is no test result for this code: " + stale + "."
	}
	var b strings.Builder
	for _, run := range v.Runs() {
		fmt.Fprintf(&b, "%s %s: %s\n", run.Name, gate.Failure(run), run.Command)
	}
	assessment := it.Assess()
	for _, proof := range assessment.Criteria {
		fmt.Fprintf(&b, "%s: %s %s\n", proof.ID, proof.Standing, strings.Join(proof.Rows, ", "))
	}
	return b.String() + strings.Join(assessment.Concerns, "\n")
}
