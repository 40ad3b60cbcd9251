// Package templates holds the documents that specgate scaffolds and the prompts that it gives to
// agents. A repository overrides any of them with a file of the same name under Dir.
package templates

import (
	"embed"
	"io/fs"
	"slices"
)

// Dir is where a repository keeps its own versions, from its root.
const Dir = ".specgate/templates"

//go:embed files
var files embed.FS

// Names lists the built-in templates, such as "design.md" and "prompts/critic.md", documents first.
func Names() []string {
	documents, _ := fs.Glob(files, "files/*.md") // the patterns are constant and valid
	prompts, _ := fs.Glob(files, "files/prompts/*.md")
	names := slices.Concat(documents, prompts)
	for i, name := range names {
		names[i] = name[len("files/"):]
	}
	return names
}

// Builtin returns a built-in template. In a document, {{id}} and {{title}} stand for the item's.
func Builtin(name string) (text string, ok bool) {
	data, err := files.ReadFile("files/" + name)
	return string(data), err == nil
}
