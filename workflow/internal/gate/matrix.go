package gate

import (
	"fmt"

	"github.com/specgate/specgate/specdocs"
	"github.com/specgate/specgate/workflow/internal/phase"
)

func matrixRules() []Rule {
	gate := []phase.Name{phase.TestPlanning}
	return []Rule{
		{Name: "no-test-rows", Doc: "The testing plan has a test matrix with at least one row.", Phases: gate, Check: checkRowsExist},
		{Name: "criterion-uncovered", Doc: "Each criterion and abuse case is covered by a row that applies.", Phases: gate, Check: checkCoverage},
		{Name: "row-without-reason", Doc: "A row that does not apply says why.", Phases: gate, Check: checkRowReasons},
		{Name: "row-without-command", Doc: "A row that applies has a command, or is marked manual.", Phases: gate, Check: checkRowCommands},
	}
}

func checkRowsExist(p *Pass) {
	if doc := p.Document(p.Phase); doc != nil && len(p.Spec.Matrix) == 0 {
		p.Report(Finding{
			Position: matrixPosition(doc),
			Message:  "the test matrix has no rows",
			Hint:     "under `## Test matrix`, add rows to the table `| # | Type | Applies? | Proves | Command |`",
		})
	}
}

func matrixPosition(doc *specdocs.Document) specdocs.Position {
	if section := doc.Section("Test matrix"); section != nil {
		return section.Position
	}
	return specdocs.Position{Path: doc.Path}
}

func checkCoverage(p *Pass) {
	doc := p.Document(p.Phase)
	if doc == nil {
		return
	}
	covered := map[string]bool{}
	for _, row := range p.statedRows() {
		for _, id := range row.Covers {
			covered[id] = true
		}
	}
	number := len(p.Spec.Matrix)
	for _, c := range p.Spec.Criteria() {
		if !covered[c.ID] {
			number++
			p.Report(Finding{
				Position: matrixPosition(doc),
				Message:  "no row proves " + c.ID,
				Hint:     fmt.Sprintf("add a row such as ``| T%d | Unit | yes | %s | `<command>` |``, or name it in a row's Proves cell", number, c.ID),
			})
		}
	}
}

func checkRowReasons(p *Pass) {
	for _, row := range p.Spec.Matrix {
		if !row.Applies && !p.filled(row.Path, row.Reason) {
			p.Report(Finding{Position: row.Position, Message: row.ID + " does not apply, and does not say why", Hint: "write `yes` or `n/a — <reason>` in its Applies? cell"})
		}
	}
}

func checkRowCommands(p *Pass) {
	for _, row := range p.Spec.Matrix {
		if row.Applies && !row.Manual && !p.filled(row.Path, row.Command) {
			p.Report(Finding{Position: row.Position, Message: row.ID + " has no command", Hint: "put a command in backticks in its Command cell, or `manual — <how>`"})
		}
	}
}
