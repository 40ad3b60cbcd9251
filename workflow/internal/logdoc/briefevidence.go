package logdoc

import (
	"fmt"
	"strings"

	"github.com/specgate/specgate/workflow/internal/gate"
	"github.com/specgate/specgate/workflow/internal/ledger"
	"github.com/specgate/specgate/workflow/internal/md"
)

func (b Briefing) evidence() []string {
	var points []string
	for _, field := range [][2]string{
		{"Tests", b.tests()},
		{"Proved, by failing without the change", b.standing(ledger.Proved)},
		{"Only seen to pass", b.standing(ledger.Passes)},
		{"Reviews", b.rounds()},
		{"Capability docs", b.capabilities()},
	} {
		if field[1] != "" {
			points = append(points, "**"+field[0]+":** "+field[1])
		}
	}
	return append(points, "All of it is in "+b.own("the execution log", gate.LogName))
}

func (b Briefing) tests() string {
	if b.State.Verification == nil {
		return "not run yet"
	}
	v := b.State.Verification.Data
	passed := 0
	for _, run := range v.Runs() {
		if run.OK() {
			passed++
		}
	}
	text := b.own(fmt.Sprintf("%d of %s passed", passed, md.Count(len(v.Runs()), "command", "commands")), v.Evidence.Path)
	if !b.State.Assessment.Verified {
		return text + ", **on other code**"
	}
	return text + " on code " + md.Code(ledger.Short(v.Code))
}

func (b Briefing) standing(standing ledger.Standing) string {
	var ids []string
	for _, proof := range b.State.Assessment.Criteria {
		if proof.Standing == standing {
			ids = append(ids, md.Text(proof.ID))
		}
	}
	return strings.Join(capped(ids, mostPoints), ", ")
}

func (b Briefing) rounds() string {
	var parts []string
	for _, kind := range []ledger.ReviewKind{ledger.DesignReview, ledger.SelfReview, ledger.CriticReview, ledger.SecurityReview} {
		round := lastRound(b.State, kind)
		if round == nil {
			continue
		}
		var names []string
		for _, report := range round.Reports {
			if report.Unavailable == "" {
				names = append(names, reviewer(report))
			}
		}
		part := b.own(string(kind), round.Evidence.Path) + " by " + series(names)
		if kind != ledger.DesignReview && b.Change != "" && round.Digests.Change != b.Change {
			part += ", **of an earlier change**"
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, "; ")
}

func (b Briefing) capabilities() string {
	var parts []string
	for _, c := range b.State.Capabilities {
		parts = append(parts, b.link(md.Text(c.Name), c.Path)+": "+quote(c.Text))
	}
	if none := b.State.NoCapability; none != nil && len(parts) == 0 {
		return "none changed (reported): " + quote(none.Text)
	}
	return strings.Join(capped(parts, mostInAList), "; ")
}
