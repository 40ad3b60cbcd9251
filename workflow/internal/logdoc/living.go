package logdoc

import (
	"github.com/specgate/specgate/workflow/internal/ledger"
	"github.com/specgate/specgate/workflow/internal/md"
	"github.com/specgate/specgate/workflow/internal/phase"
)

func capabilities(s *ledger.State) string {
	if len(s.Capabilities) == 0 {
		return unaccounted(s)
	}
	return "No capability changed (reported): " + md.Text(s.Capabilities[0].Text) + "\n"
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
