package specdocs

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"
)

var yamlErrorLine = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^yaml: (?:line (\d+): )?`) })

// decode reads nodes and follows an alias by one step, so an alias bomb never expands.
func (f *frontMatter) decode(text string) error {
	var root yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(untab(text)))
	if err := decoder.Decode(&root); errors.Is(err, io.EOF) {
		return nil
	} else if err != nil {
		return err
	}
	// The decoder stops without a word at a line that is indented less than the first.
	if err := decoder.Decode(&yaml.Node{}); !errors.Is(err, io.EOF) {
		return cmp.Or(err, errors.New("it has more than one document"))
	}
	mapping := root.Content[0]
	if mapping.Kind != yaml.MappingNode {
		return errors.New("it is not a list of keys and values")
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
