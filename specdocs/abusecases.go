package specdocs

import "strings"

// abuseCases reads the list under an "Abuse cases" heading or label, and the items labelled A1, A2
// and so on in a section about security.
func (d *Document) abuseCases() []entry {
	var found []entry
	var scan func(blocks []*block, inside bool)
	scan = func(blocks []*block, inside bool) {
		for i := range blocks {
			introduced := i > 0 && blocks[i-1].kind == kindParagraph && namesAbuseCases(blocks[i-1].text)
			if b := blocks[i]; b.kind == kindTable && (inside || introduced || b.table.column("abuse case") >= 0) {
				found = append(found, abuseRows(b.table)...)
				continue
			}
			for _, e := range d.entries(blocks[i : i+1]) {
				switch prefix, _ := splitID(idKey(e.ID)); {
				case e.item != nil && e.ID == "" && namesAbuseCases(e.item.lead()) && len(e.item.children) > 1:
					scan(e.item.children, false)
				case prefix == "a", (inside || introduced) && !(e.ID == "" && startsWith(e.Text, "none", "n/a")):
					found = append(found, e)
				}
			}
		}
	}
	end := 0
	for _, s := range d.Sections {
		title := titleKey(s.Title)
		if s.heading.start < end || s.Level == 1 || s.isRequirement() || !namesAbuseCases(title) && !startsWith(title, "security", "threat") {
			continue
		}
		end = s.end
		inside, from := namesAbuseCases(title), 0
		for i, b := range s.blocks {
			if b.kind == kindHeading {
				scan(s.blocks[from:i], inside)
				inside, from = namesAbuseCases(title) || namesAbuseCases(b.text), i
			}
		}
		scan(s.blocks[from:], inside)
	}
	return found
}

func abuseRows(t *Table) []entry {
	var entries []entry
	for _, row := range t.Rows {
		if row.empty() {
			continue
		}
		e, cells := entry{Criterion: Criterion{Position: row.Position}}, row.Cells
		if label := plain(cells[0]); looksLikeID(label) {
			e.ID, cells = label, cells[1:]
		}
		e.Text = plain(strings.Join(cells, " — "))
		entries = append(entries, e)
	}
	return entries
}

func namesAbuseCases(text string) bool {
	return startsWith(strings.TrimLeft(text, "*_ ."+digits), "abuse cases", "abuse case", "abuse-cases", "misuse cases")
}
