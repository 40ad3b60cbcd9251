package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/specgate/specgate/workflow/internal/refusal"
)

const maxSize = 1 << 20

// Parse reads a config file and fills in the defaults. path is only used in errors, which are *refusal.Error.
func Parse(path string, src []byte) (*Config, error) {
	c, fault := parse(src)
	if fault != nil {
		fault.Path = path
		return nil, fault
	}
	return c, nil
}

func parse(src []byte) (*Config, *refusal.Error) {
	root, fault := document(src)
	if fault != nil {
		return nil, fault
	}
	c := Default()
	if root == nil {
		return c, nil
	}
	if fault := newerVersion(root); fault != nil {
		return nil, fault
	}
	d := decoder{nodes: map[string]*yaml.Node{"": root}}
	if fault := d.decode(root, reflect.ValueOf(c).Elem(), ""); fault != nil {
		return nil, fault
	}
	if fault := d.droppedBang(src); fault != nil {
		return nil, fault
	}
	c.fill()
	v := validator{nodes: d.nodes}
	v.config(c)
	return c, v.fault
}

// document returns the file's only YAML document, or nil when it has none.
func document(src []byte) (*yaml.Node, *refusal.Error) {
	if len(src) > maxSize {
		return nil, &refusal.Error{Code: refusal.Usage, Line: 1, Column: 1, Message: "the file is larger than 1 MB", Hint: "move long commands into scripts"}
	}
	stream := yaml.NewDecoder(bytes.NewReader(src))
	var root *yaml.Node
	for {
		var doc yaml.Node
		if err := stream.Decode(&doc); errors.Is(err, io.EOF) {
			return root, nil
		} else if err != nil {
			return nil, syntaxError(err, src)
		}
		if len(doc.Content) == 0 || isNull(doc.Content[0]) {
			continue
		}
		if root != nil {
			return nil, errorAt(doc.Content[0], "a second YAML document", "remove the --- line above it")
		}
		root = doc.Content[0]
	}
}

func syntaxError(err error, src []byte) *refusal.Error {
	fault := &refusal.Error{Code: refusal.Usage, Line: 1, Column: 1, Hint: "check the indentation, and quote a value that starts with * or contains a colon and a space"}
	message := strings.TrimPrefix(err.Error(), "yaml: ")
	if rest, ok := strings.CutPrefix(message, "line "); ok {
		number, text, _ := strings.Cut(rest, ": ")
		if line, err := strconv.Atoi(number); err == nil {
			fault.Line, message = line, text
		}
	}
	fault.Message = "not valid YAML: " + message
	if before, _, found := bytes.Cut(append([]byte("\n"), src...), []byte("\n<<<<<<< ")); found {
		fault.Line = bytes.Count(before, []byte("\n")) + 1
		fault.Message, fault.Hint = "the file has merge conflict markers", "resolve the conflict"
	}
	return fault
}

// newerVersion is checked first, because a newer file's keys would otherwise be reported as typos.
func newerVersion(root *yaml.Node) *refusal.Error {
	for i := 0; root.Kind == yaml.MappingNode && i < len(root.Content); i += 2 {
		value := root.Content[i+1]
		if n, _ := strconv.Atoi(value.Value); root.Content[i].Value == "version" && n > Version {
			return errorAt(value, fmt.Sprintf("version %d is newer than this specgate, which reads version %d", n, Version), "upgrade specgate")
		}
	}
	return nil
}

func errorAt(n *yaml.Node, message, hint string) *refusal.Error {
	return &refusal.Error{Code: refusal.Usage, Line: n.Line, Column: n.Column, Message: message, Hint: hint}
}

func isNull(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.ShortTag() == "!!null" }

// droppedBang refuses `run: ! grep x`. YAML reads the ! as a tag, which would invert the command unseen.
func (d *decoder) droppedBang(src []byte) *refusal.Error {
	lines := strings.Split(strings.TrimPrefix(string(src), "\ufeff"), "\n")
	for _, key := range slices.Sorted(maps.Keys(d.nodes)) {
		n := d.nodes[key]
		if n.Kind != yaml.ScalarNode || n.Line > len(lines) {
			continue
		}
		if line := []rune(lines[n.Line-1]); n.Column < len(line) && string(line[n.Column-1:n.Column+1]) == "! " {
			return errorAt(n, key+" starts with !, which YAML would drop", "put the value in quotes")
		}
	}
	return nil
}

// Decode reads another settings file into the struct that into points at, as strictly as Parse reads
// the policy. Absent keys keep their values. path is only used in errors, which are *refusal.Error.
func Decode(path string, src []byte, into any) error {
	root, fault := document(src)
	if fault == nil && root != nil {
		d := decoder{nodes: map[string]*yaml.Node{}}
		fault = d.decode(root, reflect.ValueOf(into).Elem(), "")
	}
	if fault != nil {
		fault.Path = path
		return fault
	}
	return nil
}
