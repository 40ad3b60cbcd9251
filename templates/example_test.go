package templates_test

import (
	"fmt"
	"strings"

	"github.com/specgate/specgate/templates"
)

func ExampleBuiltin() {
	text, _ := templates.Builtin("design.md")
	for line := range strings.Lines(text) {
		if strings.HasPrefix(line, "#") {
			fmt.Print(line)
		}
	}
	// Output:
	// # Design: {{title}}
	// ## Architecture
	// ## Security design
	// ## Testing strategy
}
