package runner

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Calls is what a command's text shows of what it runs.
type Calls struct {
	// Programs are the names that it calls, without their folders.
	Programs []string
	// Scripts are the files that it runs, by path or through an interpreter, as far as they are known.
	Scripts []string
}

// CallsOf reads command without running it.
func CallsOf(command string) Calls {
	var s Calls
	script, _ := parse(command) // what does not parse runs nothing
	dir := "."
	for node := range syntax.Preorder(script) {
		call, ok := node.(*syntax.CallExpr)
		if !ok || len(call.Args) == 0 {
			continue
		}
		args := words(call)
		s.Programs = append(s.Programs, path.Base(args[0]))
		if args[0] == "cd" && len(args) > 1 {
			dir = within(dir, args[1])
		}
		if file := scriptOf(args); file != "" && !strings.Contains(dir+file, unknown) {
			s.Scripts = append(s.Scripts, within(dir, file))
		}
	}
	return s
}

func within(dir, file string) string {
	if path.IsAbs(file) {
		return file
	}
	return path.Join(dir, file)
}

func scriptOf(args []string) string {
	if !slices.Contains([]string{"sh", "bash", "zsh", "source", ".", "python", "python3", "node", "ruby", "perl", "php", "bats"}, path.Base(args[0])) {
		if strings.Contains(args[0], "/") {
			return args[0]
		}
		return ""
	}
	for _, arg := range args[1:] {
		if !strings.HasPrefix(arg, "-") {
			return arg
		}
		if !slices.Contains([]string{"-u", "-x", "-B", "--test"}, arg) && (arg != "-e" || !strings.HasSuffix(args[0], "sh")) {
			break // the next word may be code, a module or an option's value
		}
	}
	return ""
}

// OnlyReads reports whether the command looks at files and runs none of the repository's code.
func (s Calls) OnlyReads() bool {
	lookers := strings.Fields("grep egrep rg test [ ls cat head tail wc diff cmp stat find git echo printf true false cd exit sort")
	return len(s.Programs) > 0 && len(s.Scripts) == 0 && !slices.ContainsFunc(s.Programs, func(p string) bool { return !slices.Contains(lookers, p) })
}
