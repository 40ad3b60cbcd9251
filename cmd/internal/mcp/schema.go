package mcp

import (
	"reflect"

	"github.com/google/jsonschema-go/jsonschema"
)

// The arguments that take one of a few words.
type (
	itemKind         string
	taskLayout       string
	taskAction       string
	reviewKind       string
	severity         string
	resolution       string
	capabilityAction string
)

func choices() map[reflect.Type]*jsonschema.Schema {
	oneOf := func(words ...any) *jsonschema.Schema { return &jsonschema.Schema{Type: "string", Enum: words} }
	return map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[itemKind]():         oneOf("feature", "bugfix", "chore"),
		reflect.TypeFor[taskLayout]():       oneOf("list", "files"),
		reflect.TypeFor[taskAction]():       oneOf("red", "done", "drop"),
		reflect.TypeFor[reviewKind]():       oneOf("self", "critic", "security", "design"),
		reflect.TypeFor[severity]():         oneOf("blocker", "major", "minor", "nit"),
		reflect.TypeFor[resolution]():       oneOf("fix", "wontfix", "clarify"),
		reflect.TypeFor[capabilityAction](): oneOf("new", "update", "none"),
	}
}

// inputSchema describes a tool's arguments.
func inputSchema[In any]() *jsonschema.Schema {
	schema, err := jsonschema.For[In](&jsonschema.ForOptions{TypeSchemas: choices()})
	if err != nil {
		panic(err) // the type is a constant of this package
	}
	// A slice comes out as null or an array, and some model APIs take only one type.
	for _, property := range schema.Properties {
		if len(property.Types) > 0 {
			property.Type, property.Types = property.Types[len(property.Types)-1], nil
		}
	}
	return schema
}
