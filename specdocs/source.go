package specdocs

import (
	"bytes"
	"sort"
	"strings"
	"unicode/utf8"
)

const byteOrderMark = "\xef\xbb\xbf"

// source is a document's text with LF endings and no byte-order mark, so that every reader sees
// one form. It maps offsets in that text back to the bytes on disk, which is where edits go.
type source struct {
	text     string
	lines    []int // where each line starts in text
	rawLines []int // where each line starts on disk
	newline  string
}

func newSource(raw []byte) source {
	body := string(bytes.TrimPrefix(raw, []byte(byteOrderMark)))
	s := source{text: body, newline: "\n"}
	if i := strings.IndexByte(body, '\r'); i >= 0 {
		s.text = unixNewlines(body)
		if !strings.Contains(body[:i], "\n") {
			s.newline = body[i : i+newlineWidth(body[i:])]
		}
	}
	s.lines = make([]int, 1, strings.Count(s.text, "\n")+1)
	for at := 0; ; {
		n := strings.IndexByte(s.text[at:], '\n')
		if n < 0 {
			break
		}
		at += n + 1
		s.lines = append(s.lines, at)
	}
	s.rawLines = s.lines
	if len(s.text) != len(raw) {
		s.rawLines = make([]int, len(s.lines))
		at := 0
		for i, start := range s.lines {
			if i > 0 {
				at += start - s.lines[i-1] - 1
				at += newlineWidth(body[at:])
			}
			s.rawLines[i] = at + len(raw) - len(body)
		}
	}
	return s
}

func unixNewlines(s string) string {
	return strings.ReplaceAll(strings.ReplaceAll(s, "\r\n", "\n"), "\r", "\n")
}

func newlineWidth(s string) int {
	if strings.HasPrefix(s, "\r\n") {
		return 2
	}
	return 1
}

// line returns the index of the line that holds offset.
func (s *source) line(offset int) int {
	return max(sort.SearchInts(s.lines, offset+1)-1, 0)
}

func (s *source) lineStart(offset int) int { return s.lines[s.line(offset)] }

// nextLine returns where the line after the one that holds offset starts, or the end of the text.
func (s *source) nextLine(offset int) int {
	if i := s.line(offset) + 1; i < len(s.lines) {
		return s.lines[i]
	}
	return len(s.text)
}

// rawOffset translates an offset in text to one in the bytes on disk.
func (s *source) rawOffset(offset int) int {
	i := s.line(offset)
	return s.rawLines[i] + offset - s.lines[i]
}

// maxColumn keeps the cost of a position constant on a line of any length.
const maxColumn = 4096

func (d *Document) position(offset int) Position {
	if len(d.lines) == 0 {
		return Position{d.Path, 1, 1}
	}
	i := d.line(offset)
	before := d.text[d.lines[i]:min(offset, len(d.text), d.lines[i]+maxColumn)]
	return Position{d.Path, i + 1, utf8.RuneCountInString(before) + 1}
}

// checkEncoding reports bytes that are not UTF-8 text, and says whether reading can go on.
func (d *Document) checkEncoding() bool {
	src := d.Source
	nul := bytes.IndexByte(src, 0)
	marked := bytes.HasPrefix(src, []byte{0xff, 0xfe}) || bytes.HasPrefix(src, []byte{0xfe, 0xff})
	switch {
	case marked, nul >= 0 && nul < 2 && len(src) > nul+2 && src[nul+2] == 0 && src[1-nul] != 0:
		d.report(ruleEncoding, 0, "the file is UTF-16, so it was not read", "save it as UTF-8")
	case nul >= 0:
		d.report(ruleEncoding, 0, "the file is binary (it holds a NUL byte), so it was not read",
			"save it as UTF-8 text, or give it a name that does not end in .md")
	default:
		return true
	}
	return false
}

func (d *Document) checkUTF8() {
	if utf8.ValidString(d.text) {
		return
	}
	for i, r := range d.text {
		if r == utf8.RuneError && !strings.HasPrefix(d.text[i:], string(utf8.RuneError)) {
			d.report(ruleEncoding, i, "the text is not UTF-8, so some of its characters were misread", "save the file as UTF-8")
			return
		}
	}
}
