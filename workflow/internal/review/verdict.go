// Package review asks critics for their findings, and believes only a well-formed verdict from a clean run.
package review

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Finding is one thing that a reviewer wants changed. Path and Line may be empty.
type Finding struct {
	Severity string
	Path     string
	Line     int
	Summary  string
}

var severities = []string{"blocker", "major", "minor", "nit"}

var errNoVerdict = errors.New(`the text does not end with a verdict: {"findings":[…]}`)

// ParseVerdict reads the verdict that ends a text. A closing fence may follow it. One that stands
// earlier may be a quotation of the brief or the diff, and never counts.
func ParseVerdict(text string) ([]Finding, error) {
	text = strings.TrimSpace(text)
	if strings.HasSuffix(text, "```") || strings.HasSuffix(text, "~~~") {
		text = strings.TrimSpace(strings.TrimRight(text, text[len(text)-1:]))
	}
	start := lastObject(text)
	if start < 0 || quoted(text[:start]) {
		return nil, errNoVerdict
	}
	var entries []json.RawMessage
	if err := decodeObject([]byte(text[start:]), field{"findings", "a list", &entries}); err != nil {
		return nil, fmt.Errorf("malformed verdict: %w", err)
	}
	if entries == nil {
		return nil, errors.New(`malformed verdict: "findings" must be a list`)
	}
	findings := make([]Finding, len(entries))
	for i, entry := range entries {
		if err := findings[i].decode(entry); err != nil {
			return nil, fmt.Errorf("malformed verdict: finding %d: %w", i+1, err)
		}
	}
	return findings, nil
}

func (f *Finding) decode(entry []byte) error {
	err := decodeObject(entry,
		field{"severity", "text", &f.Severity}, field{"path", "text", &f.Path},
		field{"line", "a whole number", &f.Line}, field{"summary", "text", &f.Summary})
	f.Summary = strings.TrimSpace(f.Summary)
	switch {
	case err != nil:
		return err
	case !slices.Contains(severities, f.Severity):
		return fmt.Errorf("the severity %.40q is not one of %s", f.Severity, strings.Join(severities, ", "))
	case f.Summary == "":
		return errors.New("it has no summary")
	case f.Line < 0:
		return errors.New("its line is negative")
	}
	return nil
}

// lastObject returns where the braces that end the text open, or -1. Reading backwards is one pass, and
// is not misled by whatever prose comes before.
func lastObject(text string) int {
	if !strings.HasSuffix(text, "}") {
		return -1
	}
	depth, inString := 0, false
	for i := len(text) - 1; i >= 0; i-- {
		switch c := text[i]; {
		case c == '"':
			if backslashes := i - len(strings.TrimRight(text[:i], `\`)); backslashes%2 == 0 {
				inString = !inString
			}
		case inString:
		case c == '}':
			depth++
		case c == '{':
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return -1
}

// quoted reports whether what follows before is in a diff line, a block quote, or some larger JSON
// value that was cut short.
func quoted(before string) bool {
	line := strings.TrimSpace(before[strings.LastIndexByte(before, '\n')+1:])
	if strings.IndexAny(line, "+->") == 0 || strings.ContainsAny(line, `"{`) {
		return true
	}
	before = strings.TrimSpace(before)
	return slices.ContainsFunc([]string{`":`, "[", "},"}, func(end string) bool { return strings.HasSuffix(before, end) })
}

type field struct {
	key, want string
	into      any
}

// decodeObject is stricter than json.Unmarshal, which ignores case and lets a repeated key hide the first.
func decodeObject(object []byte, fields ...field) error {
	if !json.Valid(object) {
		return errors.New("it is not valid JSON")
	}
	decoder := json.NewDecoder(bytes.NewReader(object))
	if open, _ := decoder.Token(); open != json.Delim('{') {
		return errors.New("it is not an object")
	}
	for decoder.More() {
		key, _ := decoder.Token() // the JSON is known to be valid
		i := slices.IndexFunc(fields, func(f field) bool { return f.key == key })
		if i < 0 {
			return fmt.Errorf("the key %.40q is unknown or repeated", key)
		}
		if decoder.Decode(fields[i].into) != nil {
			return fmt.Errorf("%q must be %s", key, fields[i].want)
		}
		fields = slices.Delete(fields, i, i+1)
	}
	return nil
}
