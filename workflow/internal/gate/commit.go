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
			command := "git add " + files + ` && git commit -m "<what changed>"`
			hint := "run `" + command + "`; move away, or ignore, what is no part of the change"
			if strings.ContainsAny(files, "*?[\n") {
				command, hint = "", "commit it; move away, or ignore, what is no part of the change"
			}
			p.Report(Finding{Position: specdocs.Position{Path: p.Uncommitted[0]}, Message: "not committed: " + List(p.Uncommitted), Hint: hint, Command: command, Pending: true})
		},
	}}
}
