package runner

import (
	"cmp"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// goFlags make go test name each test, and run it afresh. It is -test.v and not -v, which go build and
// go vet would take as well.
const goFlags = "-count=1 -test.v=true"

func goProbe(s *scene) (func() tally, error) {
	// GODEBUG is part of the key of every cached result, which helps where a makefile sets its own GOFLAGS.
	s.setenv("GODEBUG", strings.TrimPrefix(s.getenv("GODEBUG")+",specgate="+filepath.Base(s.scratch), ","))
	s.keep("GOFLAGS", shellWord(goFlags+" "))
	saved := savedGoEnv(s.getenv("GOENV"))
	flags := strings.TrimSpace(goFlags + " " + cmp.Or(s.getenv("GOFLAGS"), lookup(strings.Split(saved, "\n"), "GOFLAGS")))
	if s.getenv("GOFLAGS") != "" || savesGoEnv(s.script) {
		s.setenv("GOFLAGS", flags)
		return nil, nil
	}
	// A file is better than the variable, which many makefiles hand to go build or replace.
	file, err := s.write("go.env", []byte(saved+"\nGOFLAGS="+flags+"\n"))
	s.setenv("GOENV", file)
	return nil, err
}

// savedGoEnv returns what `go env -w` has saved.
func savedGoEnv(file string) string {
	if dir, err := os.UserConfigDir(); file == "" && err == nil {
		file = filepath.Join(dir, "go", "env")
	}
	saved, _ := os.ReadFile(file) // most people have none
	return string(saved)
}

// savesGoEnv finds `go env -w`, which has to write to the user's own file.
func savesGoEnv(script *syntax.File) bool {
	for node := range syntax.Preorder(script) {
		if call, ok := node.(*syntax.CallExpr); ok {
			if args := words(call); len(args) > 2 && args[1] == "env" && slices.Contains([]string{"-w", "-u"}, args[2]) {
				return true
			}
		}
	}
	return false
}

// gotestsumProbe asks for the events behind gotestsum's summary, unless the user has a place for them.
func gotestsumProbe(s *scene) (func() tally, error) {
	files := []string{s.getenv("GOTESTSUM_JSONFILE")}
	if files[0] == "" {
		files[0] = filepath.Join(s.scratch, "gotestsum.json")
		s.setenv("GOTESTSUM_JSONFILE", files[0])
	}
	files = append(files, optionValues(s.script, "--jsonfile")...)
	before := make([]os.FileInfo, len(files))
	for i, file := range files {
		if !filepath.IsAbs(file) {
			files[i] = filepath.Join(s.root, file)
		}
		before[i], _ = os.Stat(files[i])
	}
	return func() (all tally) {
		for i, file := range files {
			now, err := os.Stat(file)
			if err == nil && now.Mode().IsRegular() && (before[i] == nil || !now.ModTime().Equal(before[i].ModTime())) {
				all.add(readGoEvents(file, s.root))
			}
		}
		return all
	}, nil
}

func optionValues(script *syntax.File, option string) (values []string) {
	for node := range syntax.Preorder(script) {
		call, ok := node.(*syntax.CallExpr)
		if !ok {
			continue
		}
		args := words(call)
		for i, arg := range args {
			if value, joined := strings.CutPrefix(arg, option+"="); joined {
				values = append(values, value)
			} else if arg == option && i+1 < len(args) {
				values = append(values, args[i+1])
			}
		}
	}
	return values
}

// readGoEvents reads the file of one gotestsum run. A test that is there twice was rerun, and the last try counts.
func readGoEvents(file, root string) tally {
	f, err := os.Open(file)
	if err != nil {
		return tally{}
	}
	defer f.Close()
	out := newOutput(nil, goPlan{verbose: true})
	out.absence.root = root
	_, _ = io.Copy(out, f) // after a short read, the exit code still tells of a failure
	all := out.finish()
	tests := lastOfEach(all.tests)
	all.tests, all.groups = nil, lastOfEach(all.groups)
	all.passed, all.failed, all.skipped, all.unable, all.notes = 0, 0, 0, 0, nil
	for _, test := range tests {
		all.record(test.Name, test.Verdict)
	}
	return all
}

func lastOfEach(tests []Test) (last []Test) {
	seen := map[string]bool{}
	for _, test := range slices.Backward(tests) {
		if !seen[test.Name] {
			seen[test.Name], last = true, append(last, test)
		}
	}
	return last
}
