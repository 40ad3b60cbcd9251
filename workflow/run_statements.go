package workflow

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"

	"github.com/specgate/specgate/workflow/internal/gate"
	"github.com/specgate/specgate/workflow/internal/item"
	"github.com/specgate/specgate/workflow/internal/ledger"
)

// declare makes a worker's statement again, through the command that it came from, so that it meets
// the same checks. One that was about other code than is here now is not made.
func (c *crew) declare(ctx context.Context, it *item.Item, statement ledger.Payload) (refusal string, err error) {
	e := &c.author
	var result *Result
	switch s := statement.(type) {
	case *ledger.Noted:
		result, err = e.Note(ctx, NoteRequest{Item: c.dir, Title: s.Title, Did: s.Did, Next: s.Next, Blockers: s.Blockers})
	case *ledger.Selected:
		result, err = e.Select(ctx, selectRequest(c.dir, s))
	case *ledger.DocsNoted:
		result, err = e.Docs(ctx, DocsRequest{Item: c.dir, Changed: s.Changed})
	case *ledger.CapabilityNoted:
		if s.Name == "" {
			result, err = e.CapabilityNone(ctx, CapabilityNoneRequest{Item: c.dir, Reason: s.Text})
		} else { // a new doc has been merged by now
			result, err = e.UpdateCapability(ctx, CapabilityRequest{Item: c.dir, Name: s.Name, Changed: s.Text})
		}
	case *ledger.Decided:
		result, err = c.noteDecision(ctx, s)
	case *ledger.Resolved:
		result, err = e.Resolve(ctx, ResolveRequest{Item: c.dir, Finding: s.Finding, Resolution: string(s.Resolution), Reason: s.Reason})
	case *ledger.Reviewed:
		if s.Digests.Spec != it.Digests.Spec || s.Digests.Change != it.Digests.Change {
			return fmt.Sprintf("a %s review came before the last edit", s.Kind), nil
		}
		result, err = e.Review(ctx, ReviewRequest{Item: c.dir, Kind: string(s.Kind), Verdict: verdictOf(s.Reports[0])})
	case *ledger.Verified:
		if s.Code != it.Digests.Code {
			return "a manual test came before the last edit", nil
		}
		req := VerifyRequest{Item: c.dir, Prove: true, Reports: map[string]string{}}
		for _, account := range s.Reports {
			req.Reports[account.Row] = account.Text
		}
		result, err = e.Verify(ctx, req)
	default:
		return "", nil
	}
	if refused, ok := errors.AsType[*Error](err); ok && refused.Code != CodeEnvironment {
		return refused.Message, nil
	}
	return "", c.tell(result, err)
}

// noteDecision gives the item a decision record that a worker wrote, and that has been merged.
func (c *crew) noteDecision(ctx context.Context, s *ledger.Decided) (*Result, error) {
	return c.author.change(ctx, c.dir, item.Options{}, func(tx *item.Tx, result *Result) error {
		merged := func(file string) bool {
			return path.Dir(file) == tx.Policy.Decisions && slices.ContainsFunc(tx.Change, func(f gate.ChangedFile) bool { return f.Path == file })
		}
		if !merged(s.Path) || s.Index != "" && !merged(s.Index) {
			return refuse(CodeUnmet, "", "%s is no decision record of this branch", s.Path)
		}
		title, err := required(tx.Workspace, "the decision's title", s.Title)
		if err == nil {
			tx.Record(ledger.Decided{Path: s.Path, Title: title, Index: s.Index})
			result.Message = "Recorded the decision " + s.Path
		}
		return err
	})
}

// selectRequest leaves the base out: what the change is measured from is not a worker's to choose.
func selectRequest(dir string, s *ledger.Selected) SelectRequest {
	req := SelectRequest{Item: dir, Tier: s.Tier, Reason: s.Reason, Skip: map[string]string{}}
	for _, skip := range s.Skips {
		req.Skip[string(skip.Phase)] = skip.Reason
	}
	for _, name := range s.With {
		req.With = append(req.With, string(name))
	}
	return req
}

func verdictOf(report ledger.Report) []byte {
	type finding struct {
		Severity ledger.Severity `json:"severity"`
		Path     string          `json:"path"`
		Line     int             `json:"line"`
		Summary  string          `json:"summary"`
	}
	findings := []finding{}
	for _, f := range report.Findings {
		findings = append(findings, finding{f.Severity, f.Path, f.Line, f.Summary})
	}
	text, _ := json.Marshal(map[string][]finding{"findings": findings}) // text and numbers always encode
	return text
}
