package logdoc

import (
	"cmp"
	"path"
	"strconv"
	"strings"

	"github.com/specgate/specgate/workflow/internal/ledger"
	"github.com/specgate/specgate/workflow/internal/md"
)

func pullRequests(s *ledger.State) string {
	if len(s.PullRequests) == 0 {
		return "No pull request is linked.\n"
	}
	var rows [][]string
	for _, p := range s.PullRequests {
		rows = append(rows, []string{md.Link(pullLabel(p), p.URL), md.Text(cmp.Or(p.Scope, "the whole item")), pullState(s, p)})
	}
	return md.Table([]string{"PR", "Scope / tasks", "Status"}, rows)
}

func pullLabel(p ledger.PullRequest) string {
	if p.Number > 0 {
		return "#" + strconv.Itoa(p.Number)
	}
	if number, err := strconv.ParseUint(path.Base(p.URL), 10, 32); err == nil {
		return "#" + strconv.FormatUint(number, 10)
	}
	return md.Text(p.URL)
}

func pullState(s *ledger.State, p ledger.PullRequest) string {
	parts := []string{md.Text(cmp.Or(p.State, "linked (reported)"))}
	for _, id := range p.Reviews {
		for _, c := range s.Consents {
			if c.Data.Review != id {
				continue
			}
			verb := "approved"
			if c.Data.Act == ledger.Reject {
				verb = "changes requested"
			}
			if change := c.Data.Digests.Change; change != "" {
				verb += " on change " + md.CellCode(ledger.Short(change))
			}
			parts = append(parts, verb+" by "+md.Text(c.Data.By))
			break
		}
	}
	return strings.Join(parts, "; ")
}
