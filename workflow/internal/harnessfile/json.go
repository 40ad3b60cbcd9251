package harnessfile

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"
)

// Syntax is the JSON that a harness reads.
type Syntax int

const (
	// Strict is standard JSON.
	Strict Syntax = iota
	// Commented allows comments and trailing commas.
	Commented
)

const byteOrderMark = "\uFEFF"

// Document is a JSON object that is edited by byte range. A path is a list of keys from its top, with
// an index in digits for the item of an array.
type Document struct {
	text []byte
	root hujson.Value
}

// JSON makes an Edit of changes to a Document. A missing or blank file reads as {}, and a file
// from which the changes remove everything is deleted. After an error nothing is written.
func JSON(syntax Syntax, edit func(*Document) error) Edit {
	return func(old []byte) ([]byte, error) {
		text, marked := bytes.CutPrefix(old, []byte(byteOrderMark))
		if len(bytes.TrimSpace(text)) == 0 {
			text = []byte("{}\n")
		}
		d, err := parse(text, syntax)
		if err != nil {
			return nil, err
		}
		switch err := edit(d); {
		case err != nil:
			return nil, err
		case bytes.Equal(d.text, text):
			return old, nil
		case string(bytes.TrimSpace(d.text)) == "{}":
			return nil, nil
		case marked:
			return append([]byte(byteOrderMark), d.text...), nil
		}
		return d.text, nil
	}
}

func parse(text []byte, syntax Syntax) (*Document, error) {
	d := &Document{}
	if err := d.load(text); err != nil {
		return nil, err
	}
	if syntax == Strict && !d.root.IsStandard() {
		return nil, Unfit(0, "not valid JSON: this file may not have comments or trailing commas")
	}
	if _, ok := d.root.Value.(*hujson.Object); !ok {
		return nil, d.odd(&d.root, nil, "is not an object")
	}
	return d, nil
}

func (d *Document) load(text []byte) error {
	root, err := hujson.Parse(text)
	if err != nil {
		line := 0
		_, _ = fmt.Sscanf(err.Error(), "hujson: line %d,", &line) // without a line it is still an error
		_, why, _ := strings.Cut(strings.TrimPrefix(err.Error(), "hujson: "), ": ")
		return Unfit(line, "not valid JSON: "+why)
	}
	d.text, d.root = text, root
	return nil
}

func (d *Document) odd(v *hujson.Value, path []string, fault string) error {
	name := "the top level"
	if len(path) > 0 {
		name = fmt.Sprintf("%q", strings.Join(path, "."))
	}
	return Unfit(1+bytes.Count(d.text[:v.StartOffset], []byte("\n")), name+" "+fault)
}

// find follows path as far as it exists, and returns the last value and the keys that are missing.
func (d *Document) find(path []string) (v *hujson.Value, missing []string, err error) {
	v = &d.root
	for depth, key := range path {
		if array, ok := v.Value.(*hujson.Array); ok {
			if i, err := strconv.Atoi(key); err == nil && i >= 0 && i < len(array.Elements) {
				v = &array.Elements[i]
				continue
			}
		}
		object, ok := v.Value.(*hujson.Object)
		if !ok {
			return nil, nil, d.odd(v, path[:depth], "is not an object")
		}
		i := slices.IndexFunc(object.Members, named(key))
		if i < 0 {
			return v, path[depth:], nil
		}
		v = &object.Members[i].Value
		if slices.ContainsFunc(object.Members[i+1:], named(key)) {
			return nil, nil, d.odd(v, path[:depth+1], "is given twice")
		}
	}
	return v, nil, nil
}

func named(key string) func(hujson.ObjectMember) bool {
	return func(m hujson.ObjectMember) bool { return m.Name.Value.(hujson.Literal).String() == key }
}

func compact(v *hujson.Value) json.RawMessage {
	c := v.Clone()
	c.Minimize()
	return c.Pack()
}

// Add puts value at path, with the objects that lead to it, unless the key is there already.
func (d *Document) Add(value any, path ...string) (added bool, err error) {
	parent, missing, err := d.find(path)
	if err != nil || len(missing) == 0 {
		return false, err
	}
	raw, err := encode(value)
	if err != nil {
		return false, err
	}
	for _, key := range slices.Backward(missing[1:]) {
		raw = slices.Concat([]byte("{"), quote(key), []byte(":"), raw, []byte("}"))
	}
	return true, d.load(d.inserted(parent, append(quote(missing[0]), ": "...), raw))
}

// Append adds value to the end of the array at path, making the array if need be.
func (d *Document) Append(value any, path ...string) error {
	if _, err := d.Add([]struct{}{}, path...); err != nil {
		return err
	}
	v, _, err := d.array(path)
	if err != nil {
		return err
	}
	raw, err := encode(value)
	if err != nil {
		return err
	}
	return d.load(d.inserted(v, nil, raw))
}

// Elements returns the items of the array at path as Get would, or none if there is no such key.
func (d *Document) Elements(path ...string) ([]json.RawMessage, error) {
	_, elements, err := d.array(path)
	raw := make([]json.RawMessage, len(elements))
	for i := range elements {
		raw[i] = compact(&elements[i])
	}
	return raw, err
}

func (d *Document) array(path []string) (*hujson.Value, []hujson.Value, error) {
	v, missing, err := d.find(path)
	if err != nil || len(missing) > 0 {
		return nil, nil, err
	}
	array, ok := v.Value.(*hujson.Array)
	if !ok {
		return nil, nil, d.odd(v, path, "is not an array")
	}
	return v, array.Elements, nil
}

// Remove deletes the value at path, and then each object or array that this leaves empty.
func (d *Document) Remove(path ...string) error {
	if _, missing, err := d.find(path); err != nil || len(missing) > 0 || len(path) == 0 {
		return err
	}
	above, key := path[:len(path)-1], path[len(path)-1]
	parent, _, _ := d.find(above)
	i, _ := strconv.Atoi(key) // find has checked it, if parent is an array
	if object, ok := parent.Value.(*hujson.Object); ok {
		i = slices.IndexFunc(object.Members, named(key))
	}
	if err := d.load(d.removed(parent, i)); err != nil {
		return err
	}
	if parent, _, _ = d.find(above); parent.EndOffset-parent.StartOffset == len("{}") {
		return d.Remove(above...)
	}
	return nil
}

// Keys lists the keys of the object at path, or none if there is no such object.
func (d *Document) Keys(path ...string) (keys []string) {
	v, missing, err := d.find(path)
	if err != nil || len(missing) > 0 {
		return nil
	}
	if object, ok := v.Value.(*hujson.Object); ok {
		for _, m := range object.Members {
			keys = append(keys, m.Name.Value.(hujson.Literal).String())
		}
	}
	return keys
}

// Len is the number of keys at the top.
func (d *Document) Len() int { return len(d.children(&d.root)) }

func encode(value any) ([]byte, error) {
	var b bytes.Buffer
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSpace(b.Bytes()), err
}

func quote(key string) []byte {
	quoted, _ := encode(key) // a string always encodes
	return quoted
}
