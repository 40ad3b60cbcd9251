package gate

import (
	"strings"

	"github.com/specgate/specgate/specdocs"
	"github.com/specgate/specgate/workflow/internal/phase"
)

func commitRules() []Rule {
	return []Rule{{
		Name:   "uncommitted",
		Doc:    "All of the change is committed.",
		Phases: []phase.Name{phase.Review},
		Check: func(p *Pass) {
			if len(p.Uncommitted) == 0 {
				return
			}
			files := "-A"
			if len(p.Uncommitted) <= 8 {
				files = "--"
				for _, file := range p.Uncommitted {
					files += " " + Quote(file)
				}
			}
			remedy := OpCommit.Of("", files, `&& git commit -m "<what changed>"`)
			if strings.ContainsAny(files, "*?[\n") {
				remedy = Edit("commit it")
			}
			remedy.After = "; move away, or ignore, what is no part of the change"
			at := specdocs.Position{Path: p.Uncommitted[0]}
			p.Report(Finding{Position: at, Message: "not committed: " + List(p.Uncommitted), Remedy: remedy, Pending: true})
		},
	}}
}
