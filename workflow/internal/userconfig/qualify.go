package userconfig

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"go.yaml.in/yaml/v3"

	"github.com/specgate/specgate/workflow/internal/atomicfile"
)

// Qualify records a qualification in the user's configuration, keeping its other keys and comments.
func Qualify(harness string, q Qualification) error {
	path, err := Path()
	if err != nil {
		return err
	}
	src, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if _, err := parse(path, src); err != nil {
		return err
	}
	edited, err := withQualification(src, harness, q)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if c, err := parse(path, edited); err != nil || c.Harnesses[harness].Qualified != q {
		return fmt.Errorf("%s cannot be edited safely: add harnesses.%s.qualified by hand", path, harness)
	}
	return atomicfile.Write(path, edited, 0o600)
}

func withQualification(src []byte, harness string, q Qualification) ([]byte, error) {
	var doc yaml.Node
	if err := yaml.Unmarshal(src, &doc); err != nil {
		return nil, err
	}
	var out bytes.Buffer
	if len(doc.Content) == 0 {
		// The parser drops comments that belong to no value.
		if comments := bytes.TrimSpace(src); len(comments) > 0 {
			fmt.Fprintf(&out, "%s\n", comments)
		}
		doc = yaml.Node{Kind: yaml.DocumentNode, Content: []*yaml.Node{{}}}
	}
	node := doc.Content[0]
	for _, key := range []string{"harnesses", harness, "qualified"} {
		if node.Kind == yaml.AliasNode || node.Anchor != "" {
			return nil, errors.New("the harness's settings are shared through an anchor: write them out first")
		}
		node = child(node, key)
	}
	if err := node.Encode(q); err != nil {
		return nil, err
	}
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(&doc), encoder.Close())
	return out.Bytes(), err
}

// child returns the value of a key, and adds the key if it is absent. An empty parent becomes a mapping.
func child(parent *yaml.Node, key string) *yaml.Node {
	parent.Kind, parent.Tag, parent.Value = yaml.MappingNode, "", ""
	for i := 0; i < len(parent.Content); i += 2 {
		if parent.Content[i].Value == key {
			return parent.Content[i+1]
		}
	}
	value := &yaml.Node{}
	parent.Content = append(parent.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: key}, value)
	return value
}
