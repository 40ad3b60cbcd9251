package logdoc

import (
	"fmt"
	"slices"
	"strings"

	"github.com/specgate/specgate/workflow/internal/ledger"
	"github.com/specgate/specgate/workflow/internal/md"
)

const (
	beginPrefix   = "<!-- specgate:begin "
	endPrefix     = "<!-- specgate:end"
	endMarker     = "<!-- specgate:end -->"
	byteOrderMark = "\ufeff"
)

// file is an execution log as it is on disk, with LF line endings.
type file struct {
	lines []string
	spans []span
	// front holds the indexes of the engine's lines in the front matter, which ends at frontEnd.
	front    []int
	frontEnd int
	crlf     bool
	bom      bool
}

// span is a region's place, by the indexes of its markers. end is begin when it is never closed.
type span struct {
	name       string
	begin, end int
}

func parse(src []byte) file {
	text, bom := strings.CutPrefix(string(src), byteOrderMark)
	f := file{crlf: strings.Contains(text, "\r\n"), bom: bom}
	f.lines = strings.Split(strings.TrimSuffix(strings.ReplaceAll(text, "\r\n", "\n"), "\n"), "\n")
	if f.lines[0] == "---" {
		f.frontEnd = slices.Index(f.lines[1:], "---") + 1
	}
	for i, line := range f.lines {
		key, _, _ := strings.Cut(line, ":")
		open := len(f.spans) - 1
		switch marker := strings.TrimSpace(line); {
		case i < f.frontEnd && (key == "phase" || key == "status" || key == "riskTier"):
			f.front = append(f.front, i)
		case strings.HasPrefix(marker, beginPrefix):
			name := strings.TrimSpace(strings.TrimSuffix(marker[len(beginPrefix):], "-->"))
			f.spans = append(f.spans, span{name, i, i})
		case strings.HasPrefix(marker, endPrefix) && open >= 0 && f.spans[open].end == f.spans[open].begin:
			f.spans[open].end = i
		}
	}
	return f
}

func (f file) regions(withFront bool) (regions []region) {
	if withFront {
		front := region{name: frontMatter}
		for _, i := range f.front {
			front.body += f.lines[i] + "\n"
		}
		regions = append(regions, front)
	}
	for _, s := range f.spans {
		regions = append(regions, region{name: s.name, body: f.body(s)})
	}
	return regions
}

func (f file) body(s span) string {
	if s.end <= s.begin+1 {
		return ""
	}
	return strings.Join(f.lines[s.begin+1:s.end], "\n") + "\n"
}

// SealOf returns the hash of the regions in a log file.
func SealOf(src []byte, item ledger.Created) string { return seal(parse(src).regions(!item.Adopted)) }

// Difference is a region that is not as it is rendered. Line is 1 for one that is missing.
type Difference struct {
	Region string
	Line   int
}

// Differences compares a log file with the rendering.
func (l Log) Differences(src []byte) []Difference {
	f := parse(src)
	want := map[string]string{}
	for _, r := range l.regions {
		want[r.name] = r.body
	}
	var differences []Difference
	for _, r := range f.regions(!l.item.Adopted) {
		if body, ok := want[r.name]; !ok || body != r.body {
			differences = append(differences, Difference{r.name, f.lineOf(r, body)})
		}
		delete(want, r.name)
	}
	for _, r := range l.regions {
		if _, missing := want[r.name]; missing {
			differences = append(differences, Difference{r.name, 1})
		}
	}
	return differences
}

// lineOf returns the first line at which a region departs from the wanted body.
func (f file) lineOf(r region, want string) int {
	for _, s := range f.spans {
		if s.name == r.name && f.body(s) == r.body {
			same := 0
			for same < min(len(want), len(r.body)) && want[same] == r.body[same] {
				same++
			}
			return s.begin + 2 + strings.Count(r.body[:same], "\n")
		}
	}
	return 1
}

// Into writes the regions into an existing log, or makes a new one, and keeps all other text.
func (l Log) Into(src []byte) []byte {
	if strings.TrimSpace(string(src)) == "" {
		src = []byte(l.blank())
	}
	f := parse(src)
	todo := map[string]string{}
	for _, r := range l.regions {
		todo[r.name] = r.body
	}
	var b strings.Builder
	next := f.writeFront(&b, todo[frontMatter])
	delete(todo, frontMatter)
	for _, s := range f.spans {
		if s.begin < next {
			continue
		}
		writeLines(&b, f.lines[next:s.begin])
		if body, ok := todo[s.name]; ok {
			b.WriteString(beginPrefix + s.name + " -->\n" + body + endMarker + "\n")
			delete(todo, s.name)
		}
		next = s.end + 1
	}
	writeLines(&b, f.lines[next:])
	for _, r := range l.regions {
		if _, missing := todo[r.name]; missing {
			b.WriteString(l.heading(r) + "\n" + beginPrefix + r.name + " -->\n" + r.body + endMarker + "\n")
		}
	}
	text := b.String()
	if f.crlf {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	if f.bom {
		text = byteOrderMark + text
	}
	return []byte(text)
}

// writeFront writes the front matter with the engine's keys, and returns the index of the next line.
func (f file) writeFront(b *strings.Builder, keys string) int {
	switch {
	case keys == "":
		return 0
	case f.frontEnd == 0:
		b.WriteString("---\n" + keys + "---\n\n")
		return 0
	}
	for i, line := range f.lines[:f.frontEnd] {
		if !slices.Contains(f.front, i) {
			b.WriteString(line + "\n")
		}
	}
	b.WriteString(keys)
	return f.frontEnd
}

func writeLines(b *strings.Builder, lines []string) {
	for _, line := range lines {
		b.WriteString(line + "\n")
	}
}

// heading sets the engine's sections apart from those of a log that was kept by hand.
func (l Log) heading(r region) string {
	switch {
	case l.item.Adopted && r.heading == "":
		return "\n## Observed by specgate\n"
	case l.item.Adopted:
		return "\n## " + r.heading + ", as observed\n"
	case r.heading == "":
		return ""
	}
	return "\n## " + r.heading + "\n"
}

func (l Log) blank() string {
	return fmt.Sprintf("---\ntype: execution-log\nworkItem: %s\n---\n\n%s\n",
		md.YAMLString(l.item.ID), strings.TrimSpace(md.Heading(1, "Execution Log: "+md.Text(l.item.Title))))
}
