package hook

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// shellWrites lists the files that a command plainly writes or removes. It catches a shortcut and not
// a disguise: a path that is worked out at run time, or a script of another language, is not followed.
func shellWrites(command, dir string) []string {
	file, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil {
		return nil
	}
	s := &shell{dir: dir}
	syntax.Walk(file, s.visit)
	return s.written
}

type shell struct {
	// dir is the working folder, or empty once it is not known.
	dir     string
	written []string
}

func (s *shell) visit(node syntax.Node) bool {
	switch n := node.(type) {
	case *syntax.Subshell:
		return s.apart(n.Stmts)
	case *syntax.CmdSubst:
		return s.apart(n.Stmts)
	case *syntax.Stmt:
		if call, ok := n.Cmd.(*syntax.CallExpr); ok && len(call.Args) > 0 && call.Args[0].Lit() == "apply_patch" {
			s.patch(n.Redirs)
		}
	case *syntax.Redirect:
		if slices.Contains([]string{">", ">>", ">|", "&>", "&>>"}, n.Op.String()) {
			s.write(literal(n.Word))
		}
	case *syntax.CallExpr:
		if len(n.Args) > 0 {
			s.call(path.Base(literal(n.Args[0])), n.Args[1:])
		}
	}
	return true
}

// apart walks statements whose cd does not outlast them.
func (s *shell) apart(statements []*syntax.Stmt) bool {
	dir := s.dir
	for _, statement := range statements {
		syntax.Walk(statement, s.visit)
	}
	s.dir = dir
	return false
}

func (s *shell) patch(redirects []*syntax.Redirect) {
	for _, r := range redirects {
		if r.Hdoc != nil {
			s.write(patched(r.Hdoc.Lit())...)
		}
	}
}

func (s *shell) call(program string, args []*syntax.Word) {
	var flags, operands []string
	for _, arg := range args {
		if word := literal(arg); strings.HasPrefix(word, "-") {
			flags = append(flags, word)
		} else {
			operands = append(operands, word)
		}
	}
	hasFlag := func(prefixes ...string) bool {
		return slices.ContainsFunc(flags, func(flag string) bool {
			return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(flag, prefix) })
		})
	}
	switch program {
	case "cd", "pushd", "popd":
		s.dir = s.resolve(append(operands, "")[0])
	case "tee", "rm", "mv", "touch", "truncate":
		s.write(operands...)
	case "cp":
		if len(operands) > 1 && !hasFlag("-t", "--target-directory") {
			s.write(operands[len(operands)-1])
		}
	case "sed", "perl":
		if !hasFlag("-i", "-pi", "-Ei", "--in-place") {
			return
		}
		// The first operand is the script, which may well name a file.
		s.write(operands[min(1, len(operands)):]...)
	}
}

func (s *shell) write(names ...string) {
	for _, name := range names {
		if name = s.resolve(name); name != "" {
			s.written = append(s.written, name)
		}
	}
}

// resolve returns "" for a path that is not known.
func (s *shell) resolve(name string) string {
	switch {
	case filepath.IsAbs(name):
		return name
	case name == "" || s.dir == "" || name[0] == '~':
		return ""
	}
	return filepath.Join(s.dir, name)
}

// literal returns a word without its quotes, or "" if any of it is worked out at run time.
func literal(word *syntax.Word) string {
	var text strings.Builder
	known := true
	syntax.Walk(word, func(node syntax.Node) bool {
		switch n := node.(type) {
		case nil, *syntax.Word, *syntax.DblQuoted:
		case *syntax.Lit:
			text.WriteString(n.Value)
		case *syntax.SglQuoted:
			text.WriteString(n.Value)
		default:
			known = false
		}
		return known
	})
	if !known {
		return ""
	}
	return text.String()
}
