package logdoc

import (
	"slices"

	"github.com/specgate/specgate/workflow/internal/gate"
	"github.com/specgate/specgate/workflow/internal/ledger"
	"github.com/specgate/specgate/workflow/internal/md"
)

// mutation returns the faults that were planted in the current code, or nil.
func mutation(s *ledger.State) *ledger.Mutation {
	if s.Verification == nil || !s.Assessment.Verified {
		return nil
	}
	return s.Verification.Data.Mutation
}

func faultsSentence(s *ledger.State) string {
	if m := mutation(s); m != nil {
		return gate.Catches(m)
	}
	if v := s.Verification; s.Assessment.Verified && v != nil && v.Data.Mutable && s.Item.Kind.Specified() &&
		!slices.ContainsFunc(v.Data.Rows, func(r ledger.RowRun) bool { return r.Faults > 0 }) {
		return "The tests were not tried on planted faults."
	}
	return ""
}

func missedFaults(s *ledger.State) (points []string) {
	for _, m := range mutation(s).With(ledger.Missed) {
		point := "No test failed when, at " + md.Code(m.Place()) + ", " + md.Code(m.Before) + " became " + md.Code(m.After)
		points = append(points, md.Join(" ", point, md.Text(m.Aside())))
	}
	if m := mutation(s); m != nil && len(m.Unsteady) > 0 {
		points = append(points, "Left out of the count of faults, for giving two results on the same code: "+md.Text(gate.List(m.Unsteady)))
	}
	return points
}
