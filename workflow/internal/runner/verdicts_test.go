package runner

import (
	"maps"
	"slices"
	"strings"
)

// verdicts sums a result up as "fail named: a=passed b=failed".
func verdicts(r Result) string {
	text := string(r.Outcome)
	if r.Named {
		text += " named"
	}
	text += ":"
	for _, name := range slices.Sorted(maps.Keys(r.Tests)) {
		text += " " + name + "=" + string(r.Tests[name])
	}
	return strings.TrimSuffix(text, ":")
}
