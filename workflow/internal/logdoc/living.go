package logdoc

import (
	"github.com/specgate/specgate/workflow/internal/gate"
	"github.com/specgate/specgate/workflow/internal/ledger"
	"github.com/specgate/specgate/workflow/internal/md"
	"github.com/specgate/specgate/workflow/internal/phase"
)

func capabilities(s *ledger.State) string {
	var rows [][]string
	for _, c := range s.Capabilities {
		doc := md.Link(md.Text(c.Name), c.Link)
		rows = append(rows, []string{doc, md.Text(c.Text), md.Text(s.Item.ID)})
	}
	table := md.Table([]string{"Capability doc", "What changed", "History row"}, rows)
	switch none := s.NoCapability; {
	case none == nil && len(rows) == 0:
		return unaccounted(s)
	case none == nil:
		return table
	case len(rows) == 0:
		return "No capability changed (reported): " + md.Text(none.Text) + "\n"
	default:
		return table + "\nNo other capability changed (reported): " + md.Text(none.Text) + "\n"
	}
}

// excused tells of the capability docs that the change asked for and that stay as they are.
func excused(s *ledger.State) []string {
	if s.NoCapability == nil || len(s.NoCapability.Excused) == 0 {
		return nil
	}
	return []string{"Touched, and said not to change in behaviour: " + md.Text(gate.List(s.NoCapability.Excused)) + " (" + md.Text(s.NoCapability.Text) + ")"}
}

func documentation(s *ledger.State) string {
	if s.Docs == "" {
		return unaccounted(s)
	}
	return "Reported: " + md.Text(s.Docs) + "\n"
}

func unaccounted(s *ledger.State) string {
	if s.Item.Kind == phase.Chore && s.Assessment.Tier == 1 {
		return "Not required of a chore at tier 1.\n"
	}
	return "Not accounted for yet.\n"
}
