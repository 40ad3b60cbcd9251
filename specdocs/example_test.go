package specdocs_test

import (
	"fmt"
	"log"
	"testing/fstest"

	"github.com/specgate/specgate/specdocs"
)

const exampleTasks = `# Tasks

- [x] 1. Read the file
- [ ] 2. Report bad rows
  - _Depends on:_ 1
`

func ExampleRead() {
	// os.DirFS gives a folder on disk.
	folder := fstest.MapFS{"specs/import/tasks.md": {Data: []byte(exampleTasks)}}
	spec, err := specdocs.Read(folder, "specs/import")
	if err != nil {
		log.Fatal(err)
	}
	for _, task := range spec.Tasks {
		fmt.Printf("%s:%d: task %s is %s, after %v\n", task.Path, task.Line, task.ID, task.Status, task.DependsOn)
	}
	// Output:
	// specs/import/tasks.md:3: task 1 is done, after []
	// specs/import/tasks.md:4: task 2 is pending, after [1]
}

func ExampleSpec_SetTaskStatus() {
	spec, err := specdocs.Read(fstest.MapFS{"tasks.md": {Data: []byte(exampleTasks)}}, ".")
	if err != nil {
		log.Fatal(err)
	}
	edits := spec.SetTaskStatus("2", specdocs.Done, "")
	fmt.Printf("%s", specdocs.Apply(spec.Document(specdocs.RoleTasks).Source, edits...))
	// Output:
	// # Tasks
	//
	// - [x] 1. Read the file
	// - [x] 2. Report bad rows
	//   - _Depends on:_ 1
}
