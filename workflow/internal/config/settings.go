package config

import (
	"reflect"

	"go.yaml.in/yaml/v3"
)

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
