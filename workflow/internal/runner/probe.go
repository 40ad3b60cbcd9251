package runner

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// A probe switches on a runner's structured output from outside, so that it works behind make and npm
// too. It returns what reads that output after the run, or nil if its plug-in writes to the journal.
type probe func(*scene) (read func() tally, err error)

// journalVariable names, for a plug-in, the folder in which each process may write one *.jsonl file.
const journalVariable = "SPECGATE_JOURNAL"

// scene is a run that is about to start.
type scene struct {
	// root is where the command runs, and scratch a folder that lasts as long as the run.
	root, scratch string
	script        *syntax.File
	// env is what the command gets beyond this process's environment.
	env []string
	// preamble is shell text to run ahead of the command, and readers are those that need to know the scene.
	preamble string
	readers  []reader
}

func (s *scene) getenv(name string) string { return lookup(append(os.Environ(), s.env...), name) }

func (s *scene) setenv(name, value string) { s.env = append(s.env, name+"="+value) }

// write puts a file in the scratch folder, and returns its path.
func (s *scene) write(name string, content []byte) (string, error) {
	file := filepath.Join(s.scratch, name)
	return file, cmp.Or(os.MkdirAll(filepath.Dir(file), 0o777), os.WriteFile(file, content, 0o777))
}

// prepare lets each probe at the scene. read gives what they have learned once the command has ended.
func (s *scene) prepare() (read func() []tally, err error) {
	journal := filepath.Join(s.scratch, "journal")
	s.setenv(journalVariable, journal)
	err = os.Mkdir(journal, 0o777)
	var readers []func() tally
	for _, p := range slices.Concat(nativeProbes, scriptProbes, otherProbes) {
		read, failed := p(s)
		if err = cmp.Or(err, failed); read != nil {
			readers = append(readers, read)
		}
	}
	return func() []tally {
		all := readJournal(journal)
		for _, read := range readers {
			all = append(all, read())
		}
		return all
	}, err
}

// journalLine is one test's verdict. With no name, it only says that the runner has started.
type journalLine struct {
	Runner, Name string
	Verdict      Verdict
}

func readJournal(dir string) (all []tally) {
	files, _ := os.ReadDir(dir) // a test may have cleared the temporary folder, and the output then decides
	for _, file := range files {
		f, err := os.Open(filepath.Join(dir, file.Name()))
		if err != nil {
			continue
		}
		var t tally
		for lines, line := json.NewDecoder(f), (journalLine{}); lines.Decode(&line) == nil; line = (journalLine{}) {
			if t.recognise(line.Runner); line.Name != "" && slices.Contains(gravity, line.Verdict) {
				t.record(line.Name, line.Verdict)
			}
		}
		_ = f.Close()
		all = append(all, t)
	}
	return all
}
