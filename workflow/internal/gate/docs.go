package gate

import "github.com/specgate/specgate/workflow/internal/phase"

func docsRules() []Rule {
	gate := []phase.Name{phase.Review}
	return []Rule{
		{Name: "capability-unaccounted", Doc: "The item names the capability docs that it changed, or says why there are none.", Phases: gate, Check: checkCapabilities},
		{Name: "docs-unaccounted", Doc: "The item says what user-facing documentation changed, or why none did.", Phases: gate, Check: checkDocs},
	}
}

func checkCapabilities(p *Pass) {
	if !p.Light() && len(p.State.Capabilities) == 0 {
		p.Report(Finding{Message: "the capability docs are not accounted for", Command: `specgate capability none --reason "<why no capability changed>"`, Pending: true})
	}
}

func checkDocs(p *Pass) {
	if !p.Light() && p.State.Docs == "" {
		const command = `specgate docs --changed "<what changed, or why nothing had to>"`
		p.Report(Finding{Message: "the documentation is not accounted for", Hint: "update the pages that users read, then run `" + command + "`", Command: command, Pending: true})
	}
}
