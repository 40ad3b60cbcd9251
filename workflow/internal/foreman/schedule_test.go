package foreman

import (
	"strings"
	"testing"

	"github.com/specgate/specgate/specdocs"
	"github.com/specgate/specgate/workflow/internal/gate"
)

// tasks reads "ID", "ID!" for a sequential task, "ID?" for one that waits, and "ID:FILE".
func tasks(list string) []gate.TaskState {
	var all []gate.TaskState
	for word := range strings.FieldsSeq(list) {
		name, file, hasFile := strings.Cut(word, ":")
		task := gate.TaskState{Task: specdocs.Task{ID: name[:1], Sequential: name[1:] == "!"}, Tests: []gate.Row{{Command: "make"}}}
		if hasFile {
			task.Files = []string{file}
		}
		if name[1:] == "?" {
			task.Waiting = []string{"1"}
		}
		all = append(all, task)
	}
	return all
}

func TestStartable(t *testing.T) {
	for _, c := range []struct {
		name, open, running string
		jobs                int
		want                string
	}{
		{"a whole wave", "1 2 3? 4", "", 4, "124"},
		{"no more than the jobs", "1 2 3", "1", 2, "2"},
		{"a sequential task starts alone", "1! 2", "", 4, "1"},
		{"nothing joins it", "1! 2", "1!", 4, ""},
		{"it waits, and is not overtaken", "1 2! 3", "", 4, "1"},
		{"the same file", "1:a.go 2:./a.go 3:b.go", "", 4, "13"},
		{"a file that a running task has", "1:a.go 2:a.go", "1:a.go", 4, ""},
		{"a folder and a file in it", "1:api/v1/a.go 2:api/ 3:apis/a.go", "", 4, "13"},
		{"a pattern", "1:api/**/*.go 2:api/v1/a.go 3:api/a.md", "", 4, "13"},
		{"a name that is a bad pattern", "1:[id.go 2:[id.go", "", 4, "1"},
	} {
		got := ""
		for _, task := range startable(tasks(c.open), tasks(c.running), c.jobs) {
			got += task.ID
		}
		if got != c.want {
			t.Errorf("%s: started %q, want %q", c.name, got, c.want)
		}
	}
}
