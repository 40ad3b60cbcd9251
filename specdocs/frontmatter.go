package specdocs

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"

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

var (
	keyLine = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^["']?([\pL\d_][\pL\d_ .-]{0,63}?)["']?[ \t]*:`)
	})
	yamlErrorLine = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^yaml: (?:line (\d+): )?`) })
)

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
			return line == "---" || keyLine().MatchString(line)
		}
	}
	return false
}

func frontKey(key string) string { return strings.ReplaceAll(strings.ToLower(key), "-", "_") }

func (d *Document) splitEntries() {
	f, at, indent := d.front, d.front.start, -1
	seen := map[string]bool{}
	for line := range strings.Lines(d.text[f.start:f.end]) {
		content := strings.TrimLeft(line, " \t")
		depth := len(line) - len(content)
		var m []string
		if indent < 0 || depth <= indent {
			m = keyLine().FindStringSubmatch(content)
		}
		switch {
		case m != nil:
			key := frontKey(m[1])
			if indent = depth; seen[key] {
				d.report(ruleFrontMatter, at, fmt.Sprintf("the front matter gives %q twice", m[1]), "keep one of them")
			}
			seen[key] = true
			f.entries = append(f.entries, frontEntry{key, at, at + depth + len(m[0]), at + len(line)})
		case len(f.entries) > 0 && strings.TrimSpace(content) != "" && content[0] != '#':
			f.entries[len(f.entries)-1].end = at + len(line)
		}
		at += len(line)
	}
}

// decode reads nodes and follows an alias by one step, so an alias bomb never expands.
func (f *frontMatter) decode(text string) error {
	var root yaml.Node
	if err := yaml.Unmarshal(untab(text), &root); err != nil || len(root.Content) == 0 {
		return err
	}
	mapping := root.Content[0]
	if mapping.Kind != yaml.MappingNode {
		return fmt.Errorf("it is not a list of keys and values")
	}
	decoded := map[*yaml.Node][]string{}
	for i := 0; i+1 < len(mapping.Content); i += 2 {
		key, value := frontKey(mapping.Content[i].Value), followAlias(mapping.Content[i+1])
		if _, ok := decoded[value]; !ok {
			decoded[value] = scalars(value)
		}
		if _, ok := f.values[key]; !ok {
			f.values[key] = decoded[value]
		}
	}
	return nil
}

// untab accepts lines that an editor indented with tabs, which YAML forbids but which mean one thing.
func untab(text string) []byte {
	out := make([]byte, 0, len(text))
	for line := range strings.Lines(text) {
		content := strings.TrimLeft(line, "\t")
		out = append(append(out, strings.Repeat("  ", len(line)-len(content))...), content...)
	}
	return out
}

func followAlias(n *yaml.Node) *yaml.Node {
	if n.Alias != nil {
		return n.Alias
	}
	return n
}

func scalars(n *yaml.Node) []string {
	nodes := []*yaml.Node{n}
	if n.Kind == yaml.SequenceNode {
		nodes = n.Content
	}
	var values []string
	for _, n := range nodes {
		if n.Alias != nil && len(n.Alias.Value) <= maxReferenceBytes {
			n = n.Alias
		}
		if n.Kind == yaml.ScalarNode && n.Tag != "!!null" {
			values = append(values, strings.TrimSpace(n.Value))
		}
	}
	return values
}

// salvage reports invalid YAML, and then reads each key on its own so that one fault loses nothing else.
func (d *Document) salvage(err error) {
	f, at := d.front, -1
	for _, e := range f.entries {
		if f.decode(d.text[e.start:e.end]) == nil {
			continue
		}
		if at < 0 {
			at = e.start
		}
		value, _, _ := strings.Cut(d.text[e.value:e.end], "\n")
		f.values[e.key] = []string{strings.Trim(value, " \t\"'[]")}
	}
	message := err.Error()
	m := yamlErrorLine().FindStringSubmatch(message)
	if m == nil {
		m = []string{"", ""}
	}
	if at < 0 {
		line, _ := strconv.Atoi(m[1])
		at = d.lines[min(d.line(f.start)+max(line-1, 0), len(d.lines)-1)]
	}
	d.report(ruleFrontMatter, at, "the front matter is not valid YAML: "+message[len(m[0]):],
		"put quotes around a value that holds a colon or starts with a symbol")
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
