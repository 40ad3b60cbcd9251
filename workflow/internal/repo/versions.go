package repo

import (
	"io/fs"
	"iter"
	"strings"
)

// Versions yields what a file held after each of its last 100 changes on this branch, newest first. It ends
// where the file was absent, or the history cannot be read.
func (r *Repo) Versions(path string) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		commits, _ := r.git("rev-list", "--first-parent", "--max-count=100", "HEAD", "--", literal([]string{path})[0])
		for commit := range strings.FieldsSeq(commits) {
			content, err := fs.ReadFile(r.FS(commit), path)
			if err != nil || !yield(append([]byte{}, content...)) {
				return
			}
		}
	}
}
