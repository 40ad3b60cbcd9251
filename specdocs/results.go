package specdocs

import (
	"slices"
	"strings"
)

const (
	resultsBegin = "<!-- specgate:begin results -->\n"
	resultsEnd   = "<!-- specgate:end -->\n"
)

// setResults writes the engine's region of a task file's Results section. An empty text removes it.
func (d *Document) setResults(text string) []Edit {
	if d.reported(ruleUnclosedFence, ruleUnclosedComment) {
		return nil
	}
	region := ""
	if text = strings.TrimSpace(unixNewlines(text)); text != "" {
		region = resultsBegin + contained(text) + "\n" + resultsEnd
	}
	section := d.results()
	if section != nil {
		if start, end, found := d.replaceable(section, region != ""); found {
			return d.replace(start, end, region)
		}
	}
	if region == "" {
		return nil
	}
	at := len(d.text)
	if section == nil {
		region = "## Results\n\n" + region
	} else if at = section.end; at < len(d.text) {
		region += "\n"
	}
	for i := 0; i < 2 && at > 0 && !strings.HasSuffix(d.text[:at], "\n\n"[i:]); i++ {
		region = "\n" + region
	}
	return d.replace(at, at, region)
}

// replaceable finds the lines of earlier results, or else those of a placeholder.
func (d *Document) replaceable(section *Section, orPlaceholder bool) (start, end int, found bool) {
	start = -1
	for _, b := range section.blocks {
		if begins, ends := d.regionMarker(b); begins {
			start = d.lineStart(b.start)
		} else if ends && start >= 0 {
			return start, d.nextLine(b.end - 1), true
		}
	}
	if orPlaceholder && isPlaceholder(section.Text) {
		for _, b := range section.blocks {
			if b.kind == kindParagraph && b.text == section.Text && b.text == strings.TrimSpace(d.text[b.start:b.end]) {
				return d.lineStart(b.start), d.nextLine(b.end - 1), true
			}
		}
	}
	return 0, 0, false
}

func isPlaceholder(text string) bool {
	return slices.Contains([]string{"pending", "tbd", "todo", "none yet", "not started", "not run", "not yet run", "not run yet",
		"pending implementation"}, lower(strings.Trim(text, "_*.() ")))
}

// contained fences any text that could end the section or the region, or hide what follows it.
func contained(text string) string {
	text = strings.ToValidUTF8(strings.ReplaceAll(text, hidden, ""), "\uFFFD")
	alone := Parse("", []byte(resultsBegin+text+"\n"))
	if len(alone.Sections) == 0 && len(alone.Findings) == 0 && !strings.Contains(lower(text), "specgate:") {
		return text
	}
	longest := 2
	for i := 0; i < len(text); i++ {
		if text[i] == '`' {
			n := runLength(text, i)
			longest, i = max(longest, n), i+n-1
		}
	}
	fence := strings.Repeat("`", longest+1)
	return fence + "text\n" + text + "\n" + fence
}
