package gate_test

import (
	gt "github.com/specgate/specgate/workflow/internal/gate/gatetest"
	"github.com/specgate/specgate/workflow/internal/ledger"
	"github.com/specgate/specgate/workflow/internal/phase"
)

const (
	criterion    = "WHEN the list is empty THEN `Mean` SHALL return an error."
	architecture = "One guard in `Mean`."
)

func scaffolded(name, line string) gt.Edit {
	return gt.With(ledger.Scaffolded{Document: name, Placeholder: []string{line}})
}

var documentCases = cases{
	"document-missing": {
		when("no design", remove("design.md")).finds(
			"design design.md:1", "author", "design.md does not exist",
			"write it; `specgate advance` scaffolds it from the template", "specgate advance"),
		when("a repository's own phase", gt.Policy("phases: [{name: threats}]")).finds(
			"threats threats.md:1", "author", "threats.md does not exist",
			"write it; `specgate advance` scaffolds it from the template", "specgate advance"),
		when("its phase is skipped", remove("design.md"), skipping(phase.Design)),
		when("its phase was not opted into", gt.Policy("phases: [{name: threats, optIn: true}]")),
	},
	"document-empty": {
		when("only a heading and a comment", optingIn(phase.Brainstorming),
			write("brainstorm.md", "# Ideas\n\n<!-- list -->\n")).asks(
			"brainstorming brainstorm.md:1", "the document is not filled in", "write it; its comments say what belongs there"),
		when("an own phase with no sections", gt.Policy("phases: [{name: threats}]"), write("threats.md", "TBD\n")).asks(
			"threats threats.md:1", "the document is not filled in", "write it; its comments say what belongs there"),
		when("one sentence", optingIn(phase.Brainstorming), write("brainstorm.md", "# Ideas\n\nReturn NaN.\n")),
		when("sections are required instead", gt.Policy("phases: [{name: threats, sections: [Assets]}]"),
			write("threats.md", "TBD\n")),
	},
	"section-missing": {
		when("another heading", gt.Replace("design.md", "## Architecture", "## Overview")).asks(
			"design design.md:1", `there is no "Architecture" section`,
			"add the heading `## Architecture`, and write the section"),
		when("a bug fix with no cause", bugfix, gt.Replace("requirements.md", "## Root cause", "## Notes")).asks(
			"requirements-definition requirements.md:1", `there is no "Root cause" section`,
			"add the heading `## Root cause`, and write the section"),
		when("a feature with no cause", gt.Replace("requirements.md", "## Root cause", "## Notes")),
		when("its other name", gt.Replace("design.md", "## Testing strategy", "## Test strategy")),
	},
	"section-empty": {
		when("a comment", gt.Replace("design.md", architecture, "<!-- what changes -->")).asks(
			"design design.md:3", `"Architecture" is not filled in`, "write it under this heading, outside the comment"),
		when("TODO", gt.Replace("design.md", "Unit tests.", "TODO")).asks(
			"design design.md:11", `"Testing strategy" is not filled in`, "write it under this heading, outside the comment"),
		when("the template's words", scaffolded("design.md", "Unit tests.")).asks(
			"design design.md:11", `"Testing strategy" is not filled in`, "write it under this heading, outside the comment"),
		when("a line beside the template's", scaffolded("design.md", "Unit tests."),
			gt.Replace("design.md", "Unit tests.", "Unit tests.\n\nAnd a fuzzer.")),
		when("another document's template", scaffolded("tasks.md", "Unit tests.")),
	},
	"structure": {
		when("a question", gt.Replace("design.md", architecture, "A guard. [NEEDS CLARIFICATION: how long?]")).finds(
			"design design.md:5", "answer", "a clarification is still open: how long?",
			"write the answer in place of the marker", ""),
		when("an unknown reference", gt.Replace("tasks.md", "_Requirements:_ A1", "_Requirements:_ A1, R9.9")).asks(
			"tasks-breakdown tasks.md:6", `task 2 names "R9.9", which is not a requirement or a criterion`,
			"correct the id, or add what it names"),
		when("a criterion with no task falls to the tasks",
			gt.Replace("tasks.md", "_Requirements:_ R1.1", "_Requirements:_ A1")).asks(
			"tasks-breakdown requirements.md:7", "no task covers criterion R1.1",
			"add R1.1 to a task's _Requirements:_, or add a task for it"),
		when("before the tasks are due", gt.Replace("tasks.md", "_Requirements:_ R1.1", "_Requirements:_ A1"),
			gt.At(phase.Design)),
		when("a question in a skipped phase", gt.Replace("design.md", architecture, "[NEEDS CLARIFICATION]"),
			skipping(phase.Design)),
	},
	"abuse-case-unanswered": {
		when("another id", gt.Replace("design.md", "A1:", "A10:")).asks(
			"design design.md:7", "the security design does not answer A1", "add a line `A1: <what stops it>` to this section"),
		when("within a range", gt.Replace("design.md", "A1:", "A1–A3:")),
		when("the section is missing", gt.Replace("design.md", "## Security design\n\nA1:", "")),
	},
}

var criteriaCases = cases{
	"no-criteria": {
		when("no requirement", write("requirements.md", "# Mean\n")).asks(
			"requirements-definition requirements.md:1", "there is no requirement",
			"add `### Requirement 1 — <title>`, with a numbered list of criteria under it"),
		when("a requirement in prose", gt.Replace("requirements.md", "1. "+criterion, "Be careful.")).asks(
			"requirements-definition requirements.md:5", "R1 has no criteria",
			"add a numbered list under it: `1. WHEN <event> THEN <what must happen>`"),
		when("the document is missing", remove("requirements.md")),
	},
	"criterion-empty": {
		when("a comment", gt.Replace("requirements.md", criterion, "<!-- WHEN this THEN that -->")).asks(
			"requirements-definition requirements.md:7", "R1.1 is not filled in",
			"say what must happen and when, outside the comment"),
		when("an abuse case", gt.Replace("requirements.md", "WHEN the list is huge THEN `Mean` SHALL refuse it.",
			"TBD")).asks(
			"requirements-definition requirements.md:15", "A1 is not filled in",
			"say what must happen and when, outside the comment"),
		when("words after a TODO", gt.Replace("requirements.md", criterion, "TODO: it fails")),
	},
	"no-test-rows": {
		when("only the heading", write("testing-plan.md", "# Plan\n\n## Test matrix\n")).asks(
			"test-planning testing-plan.md:3", "the test matrix has no rows",
			"under `## Test matrix`, add rows to the table `| # | Type | Applies? | Proves | Command |`"),
		when("one row", gt.Replace("testing-plan.md", "| T2 | Unit | yes | A1 | `make huge` |\n", "")),
	},
	"criterion-uncovered": {
		when("each gets the next number", gt.Replace("testing-plan.md", "R1.1", ""),
			gt.Replace("testing-plan.md", "A1", "")).asks(
			"test-planning testing-plan.md:3", "no row proves R1.1",
			"add a row such as ``| T3 | Unit | yes | R1.1 | `<command>` |``, or name it in a row's Proves cell").asks(
			"test-planning testing-plan.md:3", "no row proves A1",
			"add a row such as ``| T4 | Unit | yes | A1 | `<command>` |``, or name it in a row's Proves cell"),
		when("its row does not apply", gt.Replace("testing-plan.md", "yes | A1", "n/a — later | A1")).asks(
			"test-planning testing-plan.md:3", "no row proves A1",
			"add a row such as ``| T3 | Unit | yes | A1 | `<command>` |``, or name it in a row's Proves cell"),
		when("a row names its requirement", gt.Replace("testing-plan.md", "R1.1", "R1")),
		when("it names a row", gt.Replace("testing-plan.md", "R1.1", ""),
			gt.Replace("requirements.md", criterion, criterion+"\n   - _Test:_ T1")),
		when("it has its own test", gt.Replace("testing-plan.md", "R1.1", ""),
			gt.Replace("requirements.md", criterion, criterion+"\n   - _Test:_ `make own`")),
	},
	"row-without-reason": {
		when("a bare n/a", gt.Replace("testing-plan.md", "yes | A1", "n/a | A1")).asks(
			"test-planning testing-plan.md:8", "T2 does not apply, and does not say why",
			"write `yes` or `n/a — <reason>` in its Applies? cell"),
		when("a reason", gt.Replace("testing-plan.md", "yes | A1", "n/a — a pure function | A1")),
	},
	"row-without-command": {
		when("an empty cell", gt.Replace("testing-plan.md", "`make huge`", "")).asks(
			"test-planning testing-plan.md:8", "T2 has no command",
			"put a command in backticks in its Command cell, or `manual — <how>`"),
		when("manual", manualT2),
		when("it does not apply", gt.Replace("testing-plan.md", "yes | A1 | `make huge`", "n/a — later | A1 | ")),
	},
}
