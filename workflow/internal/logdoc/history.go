package logdoc

import (
	"strings"

	"github.com/specgate/specgate/workflow/internal/ledger"
	"github.com/specgate/specgate/workflow/internal/md"
)

func transitions(s *ledger.State) string {
	var rows [][]string
	for _, stay := range s.Stays {
		var notes []string
		if stay.Reopened != "" {
			notes = append(notes, "Reopened: "+md.Text(stay.Reopened))
		}
		if note := passageNote(stay); note != "" {
			notes = append(notes, note)
		}
		entered, by := Clock(stay.Entered), "—"
		if stay.Skipped {
			entered = "skipped"
		}
		if stay.By != "" {
			by = md.Text(stay.By)
		}
		rows = append(rows, []string{md.Text(string(stay.Phase)), entered, by, strings.Join(notes, ". ")})
	}
	return md.Table([]string{"Phase", "Entered", "Reviewed/approved by", "Notes"}, rows) + "\nTimes are UTC.\n"
}

func passageNote(stay ledger.Stay) string {
	if stay.Document == "" {
		return md.Text(stay.Note)
	}
	document := md.Link(md.Text(stay.Document), md.Path(stay.Document))
	if stay.Note == "" {
		return document
	}
	return document + ": " + md.Text(stay.Note)
}

func progress(s *ledger.State) string {
	if len(s.Notes) == 0 {
		return "No entry.\n"
	}
	var entries []string
	for _, n := range s.Notes {
		fields := []string{"**Phase:** " + md.Text(string(n.Phase))}
		for _, field := range [][2]string{
			{"Did (reported)", n.Did}, {"Checkpoint/tests", strings.Join(n.Checkpoints, "; ")}, {"Next", n.Next}, {"Blockers", n.Blockers},
		} {
			if field[1] != "" {
				fields = append(fields, "**"+field[0]+":** "+md.Text(field[1]))
			}
		}
		entries = append(entries, strings.TrimSpace(md.Heading(3, Clock(n.At)+" — "+md.Text(n.Title)))+"\n\n"+bullets(fields))
	}
	return strings.Join(entries, "\n")
}
