package repo

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/specgate/specgate/workflow/internal/refusal"
)

// Operation names what git is in the middle of: "merge", "rebase", "cherry-pick", "revert" or "am";
// "conflict" when only the index tells, as after `git stash pop`; otherwise "".
func (r *Repo) Operation() string {
	if command := r.Interrupted(); command != "" {
		return command
	}
	// An index that cannot be read is reported by Scan and by Commit.
	index, _ := r.readIndex()
	if slices.ContainsFunc(index.files, func(f file) bool { return f.unmerged }) {
		return "conflict"
	}
	return ""
}

// Interrupted is Operation without the bare conflict, which takes a read of the whole index.
func (r *Repo) Interrupted() string {
	has := func(name string) bool { return exists(filepath.Join(r.gitDir, name)) }
	hasRef := func(name string) bool {
		id, _ := r.ref(name)
		return id != ""
	}
	nextStep := readLine(filepath.Join(r.gitDir, "sequencer", "todo"))
	switch {
	case has("rebase-apply/applying"):
		return "am"
	case has("rebase-merge") || has("rebase-apply"):
		return "rebase"
	case has("MERGE_HEAD"):
		return "merge"
	case hasRef("CHERRY_PICK_HEAD") || strings.HasPrefix(nextStep, "pick"):
		return "cherry-pick"
	case hasRef("REVERT_HEAD") || strings.HasPrefix(nextStep, "revert"):
		return "revert"
	}
	return ""
}

func (r *Repo) rebasedBranch() string {
	for _, state := range []string{"rebase-merge", "rebase-apply"} {
		if branch, ok := strings.CutPrefix(readLine(filepath.Join(r.gitDir, state, "head-name")), headsPrefix); ok {
			return branch
		}
	}
	return ""
}

// requireIdle refuses to move HEAD under an operation that expects to find it where it was.
func (r *Repo) requireIdle() error {
	switch operation := r.Operation(); operation {
	case "":
		return nil
	case "conflict":
		return refusal.New(refusal.Usage, "resolve them and `git add` them", "some files have unresolved conflicts")
	default:
		return refusal.New(refusal.Usage, "finish it with `git "+operation+" --continue`, or give it up with `git "+operation+" --abort`",
			"a git %s is in progress", operation)
	}
}
