package specdocs

import (
	"path"
	"slices"
	"strings"
)

// convention is all that sets one layout apart: where its files are, and how its ids look.
type convention struct {
	layout Layout
	// plan is the role of plan.md.
	plan Role
	// requirementPrefix goes before the number of "Requirement 1".
	requirementPrefix string
	// namedRequirements are in specs/<capability>/spec.md, and have titles and scenarios in place of numbers.
	namedRequirements bool
	// listedRequirements are items labelled FR-001, under whatever heading.
	listedRequirements bool
}

func conventionOf(layout Layout) convention {
	switch layout {
	case TaskFiles:
		return convention{layout: layout, plan: RoleTasks, requirementPrefix: "R"}
	case SpecKit:
		return convention{layout: layout, plan: RoleDesign, requirementPrefix: "R", listedRequirements: true}
	case OpenSpec:
		return convention{layout: layout, plan: RoleOther, requirementPrefix: "R", namedRequirements: true}
	case Kiro:
		return convention{layout: layout, plan: RoleOther}
	}
	return convention{layout: Checklist, plan: RoleOther, requirementPrefix: "R"}
}

// role takes a path relative to the item's folder.
func (c convention) role(name string) Role {
	switch name = lower(name); name {
	case "brainstorm.md":
		return RoleBrainstorm
	case "requirements.md", "bugfix.md", "spec.md":
		return RoleRequirements
	case "design.md":
		return RoleDesign
	case "testing-plan.md":
		return RoleTestingPlan
	case "tasks.md":
		return RoleTasks
	case "plan.md":
		return c.plan
	case logName:
		return RoleLog
	}
	switch {
	case isTaskFile(name) && !strings.Contains(name, "/"):
		return RoleTask
	case c.namedRequirements && strings.HasPrefix(name, "specs/") && path.Base(name) == "spec.md":
		return RoleRequirements
	}
	return RoleOther
}

func isMarkdown(name string) bool { return strings.EqualFold(path.Ext(name), ".md") }

// LayoutOf says which layout a folder follows, given its path and the names of its entries. ok is
// false if nothing there marks it as a work item; Read takes such a folder as a Checklist.
func LayoutOf(dir string, names []string) (layout Layout, ok bool) {
	has := func(wanted ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return slices.Contains(wanted, lower(name)) })
	}
	within := func(parents string) bool { return strings.Contains("/"+lower(dir), parents) }
	required := has("requirements.md", "bugfix.md")
	switch {
	case slices.ContainsFunc(names, isTaskFile):
		return TaskFiles, true
	case (within("/.kiro/specs/") || has("spec.json", ".config.kiro")) && (required || has("design.md", "tasks.md")):
		return Kiro, true
	case !required && has("proposal.md", ".openspec.yaml") && (within("/changes/") || has("specs", "tasks.md")),
		!required && within("/openspec/changes/") && has("tasks.md", "specs", "design.md"):
		return OpenSpec, true
	case !required && has("spec.md") && (has("plan.md", "tasks.md") || isDigit(path.Base(dir)[0])):
		return SpecKit, true
	case has("plan.md") && !has("tasks.md"):
		return TaskFiles, required || within("/plans/") || has(ledgerName)
	}
	return Checklist, required || has("tasks.md", logName, ledgerName)
}
