package specdocs

import (
	"io/fs"
	"slices"
	"strings"
)

// ReadLog returns the hand-kept part of the item's execution log, or nil if there is none. Read
// leaves Log nil beside a ledger, where the log is mostly the engine's and can be large.
func (s *Spec) ReadLog(fsys fs.FS) *Log {
	if s.Log != nil || s.engineLog == "" {
		return s.Log
	}
	log := s.readLog(readDocument(fsys, s.engineLog))
	if len(log.Transitions)+len(log.PullRequests)+len(log.Entries)+len(log.Reviews)+len(log.Evidence) == 0 {
		return nil
	}
	// The engine keeps the front matter too.
	log.Phase, log.Status = "", ""
	return log
}

// regionMarker reads "<!-- specgate:begin NAME -->" and "<!-- specgate:end -->".
func (d *Document) regionMarker(b *block) (begins, ends bool) {
	if b.kind != kindComment {
		return false, false
	}
	text := strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(d.text[b.start:b.end]), "<!--"))
	return startsWith(text, "specgate:begin"), startsWith(text, "specgate:end")
}

func (s *Spec) readLog(d *Document) *Log {
	l := d.readLog()
	for _, plan := range s.documents(RoleTestingPlan) {
		for _, b := range plan.under("verification results") {
			l.Evidence = append(l.Evidence, plan.evidence(b)...)
		}
	}
	targets := s.targets()
	rows := resolver{indexRows(s.Matrix), targets.budget}
	for i, e := range l.Evidence {
		if first, _ := cutToken(e.Text); isRowID(first) {
			cell, _, _ := strings.Cut(e.Text, " | ")
			l.Evidence[i].Mentions = rows.existing(rows.list(cell))
		}
		l.Evidence[i].Mentions = append(l.Evidence[i].Mentions, targets.mentions(e.Text)...)
	}
	return l
}

func (d *Document) readLog() *Log {
	status, _ := d.statusEntry()
	l := &Log{d.frontValue("phase"), d.Status, []LogTransition{}, []LogPullRequest{}, []LogEntry{}, []LogReview{}, []LogEvidence{}, d.position(status.start)}
	inRegion := false
	blocks := slices.DeleteFunc(slices.Clone(d.blocks), func(b *block) bool {
		begins, ends := d.regionMarker(b)
		inRegion = begins || inRegion && !ends
		return inRegion
	})
	title := ""
	for i, b := range blocks {
		switch {
		case b.kind == kindHeading && b.level <= 2:
			title = titleKey(plain(b.text))
		case b.kind == kindHeading && b.level == 3 && (startsWith(title, "progress") || startsWithDate(b.text)):
			l.Entries = append(l.Entries, d.logEntry(b, blocks[i+1:]))
		case startsWith(title, "final validation", "verification results", "evidence"):
			l.Evidence = append(l.Evidence, d.evidence(b)...)
		case b.kind == kindTable:
			l.readTable(title, b.table)
		}
	}
	return l
}

func startsWithDate(s string) bool {
	return len(s) >= len("2006-01-02") && s[4] == '-' && s[7] == '-' && strings.Trim(s[:10], digits+"-") == ""
}

func (d *Document) logEntry(heading *block, rest []*block) LogEntry {
	if end := slices.IndexFunc(rest, func(b *block) bool { return b.kind == kindHeading && b.level <= heading.level }); end >= 0 {
		rest = rest[:end]
	}
	e := LogEntry{Title: plain(heading.text), Text: proseOf(rest), Position: d.position(heading.start)}
	if startsWithDate(e.Title) {
		title := strings.TrimLeft(e.Title, digits+"-:TZ")
		if clock := strings.TrimLeft(title, " "+digits+":"); strings.Count(title[:len(title)-len(clock)], ":") > 0 {
			title = clock
		}
		e.Date, e.Title = strings.TrimRight(e.Title[:len(e.Title)-len(title)], " :"), afterSeparator(title)
	}
	return e
}

func (d *Document) evidence(b *block) []LogEvidence {
	var found []LogEvidence
	add := func(text string, at Position) {
		if text != "" {
			found = append(found, LogEvidence{Text: text, Position: at})
		}
	}
	switch b.kind {
	case kindTable:
		for _, row := range b.table.Rows {
			if !row.empty() {
				add(plain(strings.Join(row.Cells, " | ")), row.Position)
			}
		}
	case kindList:
		for _, item := range b.children {
			add(plain(proseOf(item.children)), d.position(item.start))
		}
	case kindParagraph:
		add(plain(b.text), d.position(b.start))
	case kindFence:
		add(strings.TrimSpace(b.text), d.position(b.start))
	}
	return found
}

func (l *Log) readTable(title string, t *Table) {
	columns := map[string]int{}
	for _, row := range t.Rows {
		cell := func(names ...string) string {
			if _, ok := columns[names[0]]; !ok {
				columns[names[0]] = t.column(names...)
			}
			if text := plain(row.cell(columns[names[0]])); hasWords(text) {
				return text
			}
			return ""
		}
		switch {
		case row.empty():
		case startsWith(title, "phase transitions", "transitions") && cell("phase") != "":
			l.Transitions = append(l.Transitions, LogTransition{cell("phase"), cell("entered", "date", "when"), cell("reviewed", "approved", "by"), cell("notes"), row.Position})
		case startsWith(title, "pull requests", "pull request") && cell("pr", "pull request", "#") != "":
			l.PullRequests = append(l.PullRequests, LogPullRequest{cell("pr", "pull request", "#"), cell("scope", "tasks", "loop state"), cell("status", "state"), row.Position})
		case startsWith(title, "review", "reviews", "design critic review"):
			l.Reviews = append(l.Reviews, LogReview{cell("cycle", "round", "#"), cell("type", "kind"), cell("reviewer", "critic"), cell("outcome", "findings", "result"), row.Position})
		}
	}
}
