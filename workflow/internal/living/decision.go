package living

import (
	"bytes"
	"fmt"
	"html"
	"io/fs"
	"path"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/util"

	"github.com/specgate/specgate/specdocs"
	"github.com/specgate/specgate/workflow/internal/md"
)

// Decision is a numbered record of a choice. Its fields are Markdown, as the record has them.
type Decision struct {
	Number                    int
	Path                      string
	Title, Status, Date, Item string
	Source                    []byte
}

// DecisionPath is where the record with this number goes.
func DecisionPath(dir string, number int) string {
	return path.Join(dir, fmt.Sprintf("decision-%03d.md", number))
}

// DecisionNumber reads the number from a name such as decision-053.md or decision-053-routing.md.
func DecisionNumber(name string) (int, bool) {
	rest, named := strings.CutPrefix(path.Base(name), "decision-")
	number, err := strconv.ParseUint(leadingDigits(rest), 10, 24)
	return int(number), named && err == nil && path.Ext(rest) == ".md"
}

// Renumbered returns a record's path with another number.
func Renumbered(name string, number int) string {
	rest := strings.TrimPrefix(path.Base(name), "decision-")
	old := leadingDigits(rest)
	return path.Join(path.Dir(name), fmt.Sprintf("decision-%0*d%s", len(old), number, rest[len(old):]))
}

func leadingDigits(s string) string { return s[:len(s)-len(strings.TrimLeft(s, "0123456789"))] }

// ParseDecision reads the record at name.
func ParseDecision(name string, src []byte) Decision {
	doc := specdocs.Parse(name, src)
	d := Decision{Path: name, Title: doc.Title, Status: doc.Status, Source: src}
	d.Number, _ = DecisionNumber(name)
	for line := range strings.Lines(string(src)) {
		if strings.HasPrefix(line, "## ") {
			break
		}
		label, value, _ := strings.Cut(line, ":")
		value = strings.TrimSpace(strings.TrimPrefix(value, "**"))
		switch label = strings.ToLower(strings.Trim(label, "-*+ ")); {
		case strings.HasPrefix(label, "# decision"):
			d.Title = value
		case label == "status":
			d.Status = value
		case label == "date":
			d.Date = value
		case label == "work item" || label == "workitem":
			first, _, _ := strings.Cut(value, " ")
			first, _, _ = strings.Cut(first, "](")
			d.Item = strings.ReplaceAll(strings.Trim(first, "[`*,"), `\`, "")
		}
	}
	return d
}

// PlainTitle is the title without its Markdown escapes.
func (d Decision) PlainTitle() string {
	return html.UnescapeString(string(util.UnescapePunctuations([]byte(d.Title))))
}

// DecisionFiles lists the records in dir without reading them.
func DecisionFiles(fsys fs.FS, dir string) ([]string, error) {
	names, err := files(fsys, dir)
	var records []string
	for _, name := range names {
		if _, ok := DecisionNumber(name); ok {
			records = append(records, name)
		}
	}
	return records, err
}

// NextNumber returns the number after the highest that any of the trees uses, in a record or in its
// index. Gaps are not filled, because old references may still point into them.
func NextNumber(dir string, trees ...fs.FS) (int, error) {
	highest := 0
	for _, fsys := range trees {
		names, err := DecisionFiles(fsys, dir)
		if err != nil {
			return 0, err
		}
		for _, name := range names {
			number, _ := DecisionNumber(name)
			highest = max(highest, number)
		}
		index, _ := fs.ReadFile(fsys, path.Join(dir, DecisionIndex)) // there may be none
		decisionIndex().rows(specdocs.Parse("", index), func(key string) bool {
			highest = max(highest, keyNumber(key))
			return false
		})
	}
	return highest + 1, nil
}

func keyNumber(cell string) int {
	number, _ := strconv.ParseUint(leadingDigits(strings.TrimPrefix(strings.TrimLeft(cell, "[*"), "decision-")), 10, 24)
	return int(number)
}

func numbered(number int) func(string) bool {
	return func(key string) bool { return keyNumber(key) == number }
}

// IndexDecision returns the index, which may not exist yet, with the record's row.
func IndexDecision(index []byte, d Decision) []byte {
	cell := func(markdown string) string { return strings.NewReplacer(`\|`, `\|`, "|", `\|`).Replace(markdown) }
	link := md.Link(fmt.Sprintf("%03d", d.Number), md.Path(path.Base(d.Path)))
	return decisionIndex().put(index, numbered(d.Number), []string{link, cell(d.Title), cell(d.Status), cell(d.Date)})
}

// RestoreRow gives a number back to the base: its rows in index become those of the base's index.
func RestoreRow(index, base []byte, number int) []byte {
	var theirs strings.Builder
	for _, r := range decisionIndex().rows(specdocs.Parse("", base), numbered(number)) {
		theirs.Write(bytes.TrimRight(base[r.Start:r.End], "\r\n"))
		theirs.WriteByte('\n')
	}
	doc := specdocs.Parse("", index)
	rows := decisionIndex().rows(doc, numbered(number))
	if found := decisionIndex().find(doc); found != nil && len(rows) == 0 && theirs.Len() > 0 {
		return replace(index, found.BodyStart, found.BodyStart, theirs.String())
	}
	for i := len(rows) - 1; i > 0; i-- {
		index = replace(index, rows[i].Start, rows[i].End, "")
	}
	if len(rows) > 0 {
		index = replace(index, rows[0].Start, rows[0].End, theirs.String())
	}
	return index
}
