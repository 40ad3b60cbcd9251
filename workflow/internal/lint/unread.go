package lint

import (
	"slices"

	"github.com/specgate/specgate/specdocs"
)

// Unread returns the findings that mean that requirements or tasks may be missing from the spec.
func Unread(s *specdocs.Spec) []specdocs.Finding {
	aside := map[string]bool{}
	for _, d := range s.Documents {
		aside[d.Path] = !slices.Contains([]specdocs.Role{specdocs.RoleRequirements, specdocs.RoleTestingPlan, specdocs.RoleTasks, specdocs.RoleTask}, d.Role)
	}
	hiding := []string{"unreadable", "encoding", "too-large", "unclosed-fence", "unclosed-comment", "unread-task"}
	return slices.DeleteFunc(slices.Clone(s.Findings), func(f specdocs.Finding) bool { return aside[f.Path] || !slices.Contains(hiding, f.Rule) })
}
