package specdocs

import (
	"fmt"
	"strings"

	"github.com/adrg/frontmatter"
	"go.yaml.in/yaml/v3"
)

// frontMatter is the YAML block at the top of a document.
type frontMatter struct {
	start, end int // of the YAML, without its delimiter lines
	entries    []frontEntry
	// values holds each key's scalar, or the scalars of its list. Keys are in lower case with underscores.
	values map[string][]string
}

// frontEntry is a top-level key with all the lines of its value.
type frontEntry struct {
	key               string
	start, value, end int // value is just after the colon
}

// readFrontMatter returns where the Markdown starts.
func (d *Document) readFrontMatter() int {
	open := len(d.text) - len(strings.TrimLeft(d.text, " \t\n"))
	start := d.nextLine(open)
	if strings.TrimSpace(d.text[open:start]) != "---" || !startsLikeYAML(d.text[start:]) {
		return 0
	}
	// The library would end the block at an indented "---" inside a string, so it is shown a copy
	// without any, and the YAML is then taken from the real text.
	head := d.text[start:min(len(d.text), start+maxFrontMatterBytes)]
	if n := strings.Index(head, "\n---\n"); n >= 0 {
		head = head[:n+len("\n---\n")] // or it would copy the whole document
	}
	head = strings.ReplaceAll(strings.ReplaceAll(head, " ---", " ___"), "\t---", "\t___")
	end := -1
	measure := func(data []byte, _ any) error { end = start + len(data); return nil }
	if _, err := frontmatter.MustParse(strings.NewReader("---\n"+head), nil, frontmatter.NewFormat("---", "---", measure)); err != nil {
		d.report(ruleFrontMatter, open, fmt.Sprintf("the front matter is not closed within %d KB, so it was read as text", maxFrontMatterBytes>>10),
			"end it with a line of ---")
		return 0
	}
	d.front = &frontMatter{start: start, end: end, values: map[string][]string{}}
	d.splitEntries()
	if err := d.front.decode(d.text[start:end]); err != nil {
		d.salvage(err)
	}
	return d.nextLine(end)
}

// startsLikeYAML tells front matter from a document that opens with a horizontal rule.
func startsLikeYAML(s string) bool {
	for line := range strings.Lines(s) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			_, width := cutKey(line)
			return line == "---" || width > 0
		}
	}
	return false
}

// cutKey returns the key that a line starts with, and its width up to and with the colon.
func cutKey(line string) (key string, width int) {
	key, _, found := strings.Cut(line, ":")
	width, key = len(key)+1, strings.Trim(strings.TrimRight(key, " \t"), `"'`)
	odd := func(r rune) bool { return !isWordRune(r) && !strings.ContainsRune("_ .-", r) }
	if !found || key == "" || len(key) > maxReferenceBytes || key[0] == '-' || strings.ContainsFunc(key, odd) {
		return "", 0
	}
	return key, width
}

func frontKey(key string) string { return strings.ReplaceAll(strings.ToLower(key), "-", "_") }

func (d *Document) splitEntries() {
	f, at, indent := d.front, d.front.start, -1
	seen := map[string]bool{}
	for line := range strings.Lines(d.text[f.start:f.end]) {
		content := strings.TrimLeft(line, " \t")
		depth := len(line) - len(content)
		switch name, width := cutKey(content); {
		case width > 0 && (indent < 0 || depth <= indent):
			key := frontKey(name)
			if indent = depth; seen[key] {
				d.report(ruleFrontMatter, at, fmt.Sprintf("the front matter gives %q twice", name), "keep one of them")
			}
			seen[key] = true
			f.entries = append(f.entries, frontEntry{key, at, at + depth + width, at + len(line)})
		case len(f.entries) > 0 && strings.TrimSpace(content) != "" && content[0] != '#':
			f.entries[len(f.entries)-1].end = at + len(line)
		}
		at += len(line)
	}
}

// frontList returns the values of the first of the keys that is present.
func (d *Document) frontList(keys ...string) (values []string, present bool) {
	if d.front != nil {
		for _, key := range keys {
			if values, ok := d.front.values[key]; ok {
				return values, true
			}
		}
	}
	return nil, false
}

func (d *Document) frontValue(keys ...string) string {
	values, _ := d.frontList(keys...)
	return strings.Join(values, ", ")
}

// DecodeFrontMatter decodes the YAML front matter into v, and leaves v alone if there is none.
func (d *Document) DecodeFrontMatter(v any) error {
	if d == nil || d.front == nil {
		return nil
	}
	// Leading newlines make the decoder's line numbers those of the file.
	text := strings.Repeat("\n", d.line(d.front.start)) + d.text[d.front.start:d.front.end]
	if err := yaml.Unmarshal(untab(text), v); err != nil {
		return fmt.Errorf("%s: front matter: %w", d.Path, err)
	}
	return nil
}
