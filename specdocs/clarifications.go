package specdocs

import (
	"slices"
	"strings"
)

const clarificationMarker = "needs clarification"

// clarifications finds the open markers outside code and comments.
func (d *Document) clarifications() []Clarification {
	if !strings.Contains(d.text, "LARIFICATION") && !strings.Contains(d.text, "larification") {
		return nil
	}
	var found []Clarification
	var ticked *block
	for b := range walk(d.specified(d.blocks)) {
		switch {
		case len(found) >= maxClarifications:
			return found
		case b.kind == kindItem && b.box != nil && b.box.status == Done:
			ticked = b.children[0]
		case b == ticked:
			// In whatever language, a ticked line with a bare marker says that none is left.
			found = append(found, slices.DeleteFunc(d.markersIn(b.start, b.end), func(c Clarification) bool { return c.Question == "" })...)
		case b.kind == kindParagraph, b.kind == kindHeading:
			found = append(found, d.markersIn(b.start, b.end)...)
		case b.kind == kindTable:
			for _, row := range b.table.Rows {
				found = append(found, d.markersIn(row.offset, d.nextLine(row.offset))...)
			}
		}
	}
	return found
}

const (
	maxQuestionBytes = 500
	// maxClarifications is how many of a document's markers are listed before the first are answered.
	maxClarifications = 1000
)

func (d *Document) markersIn(start, end int) []Clarification {
	text := d.text[start:end]
	masked := lower(mask(text))
	var found []Clarification
	struck := false
	for at := 0; ; {
		n := strings.Index(masked[at:], clarificationMarker)
		if n < 0 || len(found) == maxClarifications {
			return found
		}
		struck = struck != (strings.Count(masked[at:at+n], "~~")%2 == 1)
		open, shouted := at+n, strings.HasPrefix(text[at+n:], strings.ToUpper(clarificationMarker))
		at = open + len(clarificationMarker)
		before, after := strings.TrimRight(masked[:open], "* "), masked[at:min(len(masked), at+maxQuestionBytes)]
		closer := "\n"
		if strings.HasSuffix(before, "[") {
			open, closer = len(before)-1, "]"
		} else if !shouted || !strings.HasSuffix(before, ":") {
			// Without brackets it is a marker only as the value of a field, as in Spec Kit's plans.
			continue
		}
		inside, rest, _ := strings.Cut(after, closer)
		question := afterSeparator(plain(strings.TrimLeft(text[at:at+len(inside)], "*")))
		if !struck && !talksOfMarkers(question, before, rest) {
			found = append(found, Clarification{question, d.position(start + open)})
		}
	}
}

// talksOfMarkers is true of "No [NEEDS CLARIFICATION] markers remain", and of the instructions that
// Spec Kit's templates leave behind.
func talksOfMarkers(question, before, after string) bool {
	if question != "" {
		return !hasWords(question) || strings.EqualFold(question, "specific question") ||
			startsWith(question, "resolved", "answered", "markers", "items resolved")
	}
	before = strings.TrimRight(before, `[*" `)
	lastWord := before[strings.LastIndexAny(before, " \n")+1:]
	return startsWith(strings.TrimLeft(after, `*" `), "marker", "markers", "items", "tags", "remain", "remains") ||
		startsWith(lastWord, "no", "all", "any", "with", "as", "zero")
}
