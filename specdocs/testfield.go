package specdocs

import (
	"slices"
	"strings"
)

// test joins the _Test:_ fields. Rows are read once the matrix is known.
func (l labelled) test() Test {
	var t Test
	for _, f := range l.fields {
		if f.name != fieldTest {
			continue
		}
		t.read(f.value)
		if f.block != nil {
			t.readFence(f.block)
		}
	}
	return t
}

// read takes in a value such as "T1, T2", "`go test ./...`" or "none — only prose changes".
func (t *Test) read(value string) {
	if reason, none := cutNoTest(plain(value)); none {
		t.None, t.Reason = len(t.Commands)+len(t.Rows) == 0, reason
		return
	}
	if before, _, _ := strings.Cut(mask(value), hidden); hasWords(before) {
		t.Rows = append(t.Rows, before)
	}
	for _, code := range commandSpans(value) {
		// the-loop names the rows inside the span: `T1, T8 — pytest -k settled`.
		rows, command, dashed := strings.Cut(code, " — ")
		if first, _ := cutToken(rows); (first == rows || dashed) && isRowID(first) {
			t.Rows = append(t.Rows, rows)
			code = command
		}
		t.addCommand(code)
	}
}

func isRowID(s string) bool {
	return looksLikeID(s) && familyOf(s) == "t"
}

// cutNoTest reads "none — reason" and "manual: how".
func cutNoTest(s string) (reason string, found bool) {
	rest, found := cutWord(s, "none", "n/a", "manually", "manual")
	if !found || startsWith(rest, " of") {
		return "", false
	}
	return reasonIn(rest), true
}

func reasonIn(rest string) string {
	reason := afterSeparator(rest)
	if strings.HasPrefix(reason, "(") && strings.IndexByte(reason, ')') == len(reason)-1 {
		reason = reason[1 : len(reason)-1]
	}
	if !hasWords(reason) {
		return ""
	}
	return reason
}

// readFence takes a fenced block as a script, unless its language says that it is output or data.
func (t *Test) readFence(b *block) {
	if b.kind != kindFence || slices.Contains([]string{"output", "log", "json", "yaml", "diff", "mermaid", "gherkin", "markdown"}, b.language) {
		return
	}
	script := b.text
	if strings.HasPrefix(script, "$ ") {
		script = promptedLines(script)
	}
	t.addCommand(strings.TrimSpace(script))
}

// promptedLines keeps the commands of a terminal transcript.
func promptedLines(transcript string) string {
	var script strings.Builder
	continued := false
	for line := range strings.Lines(transcript) {
		if command, prompted := strings.CutPrefix(line, "$ "); prompted || continued {
			script.WriteString(command)
			continued = strings.HasSuffix(line, "\\\n")
		}
	}
	return script.String()
}

func (t *Test) addCommand(script string) {
	if isScript(script) {
		t.Commands = append(t.Commands, script)
		t.None, t.Reason = false, ""
	}
}

// isScript is false of text that has only comments, which would pass without testing anything.
func isScript(script string) bool {
	for line := range strings.Lines(uncomment(script)) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			return true
		}
	}
	return false
}

// resolveRows replaces the text that read put aside with the rows that it names.
func (t *Test) resolveRows(rows resolver) {
	var ids []string
	for _, written := range t.Rows {
		for _, id := range rows.list(written) {
			if isRowID(id) || !isDigit(id[0]) && len(rows.ids) > 0 && familyOf(id) == familyOf(rows.ids[0]) || rows.find(id) != missing {
				ids = append(ids, id)
			}
		}
	}
	if t.Rows = unique(ids); len(ids) > 0 {
		t.None, t.Reason = false, ""
	}
}

// commandSpans is codeSpans less the names in a remark on an earlier span, as in "`make test`
// (`api_test.go`)" and "`make test` from `backend`".
func commandSpans(s string) []string {
	var spans []string
	at, depth := 0, 0
	for l := range literals(s) {
		between := s[at:l.start]
		at, depth = l.end, max(depth+strings.Count(between, "(")-strings.Count(between, ")"), 0)
		code := codeSpans(s[l.start:l.end])
		if len(code) == 0 {
			continue
		}
		joined, _ := cutWord(strings.TrimLeft(between, separators), "and then", "and", "then", "plus")
		if len(spans) == 0 || depth == 0 && (!hasWords(joined) || strings.Contains(code[0], " ")) {
			spans = append(spans, code[0])
		}
	}
	return spans
}
