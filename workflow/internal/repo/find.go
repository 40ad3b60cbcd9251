package repo

import (
	"slices"
	"strings"
)

// Find returns the sorted paths of the tracked or unignored files that have a name, which holds no
// wildcard.
func (r *Repo) Find(name string) ([]string, error) {
	out, err := r.git("ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", ":(glob)**/"+name)
	paths := strings.FieldsFunc(out, func(r rune) bool { return r == 0 })
	slices.Sort(paths)
	return slices.Compact(paths), err
}
