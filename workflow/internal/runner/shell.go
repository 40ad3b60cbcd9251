package runner

import (
	"errors"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// shellName is the shell's $0, which starts its own error messages.
const shellName = "bash"

// Shell returns the argv that runs command with errexit and pipefail.
func Shell(command string) ([]string, error) {
	bash, err := findBash()
	if err != nil {
		return nil, err
	}
	// -p keeps BASH_ENV and exported functions from redefining what the command calls.
	return []string{bash, "-p", "-e", "-o", "pipefail", "-c", "--", strict(command), shellName}, nil
}

func findBash() (string, error) {
	// The bash on Windows's PATH is often WSL's, which is another machine. Git brings its own.
	if git, err := exec.LookPath("git"); runtime.GOOS == "windows" && err == nil {
		if bash, err := exec.LookPath(filepath.Join(filepath.Dir(git), "..", "bin", "bash.exe")); err == nil {
			return bash, nil
		}
	}
	for _, name := range []string{"bash", "/bin/bash"} {
		if bash, err := exec.LookPath(name); err == nil {
			return bash, nil
		}
	}
	return "", errors.New("bash is not installed, and commands are run with it")
}

// parse returns an empty script along with any error.
func parse(command string) (*syntax.File, error) {
	script, err := syntax.NewParser().Parse(strings.NewReader(unixLines(command)), "")
	if err != nil {
		return &syntax.File{}, err
	}
	return script, nil
}

func unixLines(command string) string { return strings.ReplaceAll(command, "\r\n", "\n") }

// strict closes the two gaps in errexit: it ignores `a && b` when a fails, and `! a` always. Each
// such statement gets `|| (exit $?)`, which fails in a way that errexit does see.
func strict(command string) string {
	script, _ := parse(command) // bash reports bad syntax itself
	var exempt []*syntax.Stmt
	for node := range syntax.Preorder(script) {
		for _, s := range body(node) {
			// The script's last status is its result anyway.
			if escapesErrexit(s) && s != last(script.Stmts) {
				exempt = append(exempt, s)
			}
		}
	}
	if len(exempt) == 0 {
		return unixLines(command)
	}
	rethrow, _ := parse("(exit $?)")
	for _, s := range exempt {
		inner := *s
		*s = syntax.Stmt{Position: s.Position, Cmd: &syntax.BinaryCmd{Op: syntax.OrStmt, X: &inner, Y: rethrow.Stmts[0]}}
	}
	var b strings.Builder
	_ = syntax.NewPrinter().Print(&b, script) // a Builder takes every write
	return b.String()
}

// body returns the statements that node runs one after another, leaving out conditions.
func body(node syntax.Node) []*syntax.Stmt {
	switch n := node.(type) {
	case *syntax.File:
		return n.Stmts
	case *syntax.Block:
		return n.Stmts
	case *syntax.Subshell:
		return n.Stmts
	case *syntax.IfClause:
		return n.Then
	case *syntax.ForClause:
		return n.Do
	case *syntax.WhileClause:
		return n.Do
	case *syntax.CaseItem:
		return n.Stmts
	}
	return nil
}

func escapesErrexit(s *syntax.Stmt) bool {
	list, ok := s.Cmd.(*syntax.BinaryCmd)
	switch {
	case s.Background:
		return false
	case s.Negated:
		return true
	case !ok || isPipe(list):
		return false
	case list.Op == syntax.AndStmt:
		return !jumps(list.Y) // in `grep -q bad f && exit 1`, the left side is a condition
	}
	return list.Y.Negated
}

func jumps(s *syntax.Stmt) bool {
	if block, ok := s.Cmd.(*syntax.Block); ok && len(block.Stmts) > 0 {
		return jumps(last(block.Stmts))
	}
	return slices.Contains([]string{"exit", "return", "break", "continue"}, program(s))
}

func last(list []*syntax.Stmt) *syntax.Stmt { return list[len(list)-1] }

func isPipe(b *syntax.BinaryCmd) bool { return b.Op == syntax.Pipe || b.Op == syntax.PipeAll }

// program names what a simple command runs, without its folder.
func program(s *syntax.Stmt) string {
	if call, ok := s.Cmd.(*syntax.CallExpr); ok && len(call.Args) > 0 {
		return path.Base(literal(call.Args[0]))
	}
	return ""
}

func words(call *syntax.CallExpr) (all []string) {
	for _, word := range call.Args {
		all = append(all, literal(word))
	}
	return all
}

// unknown stands in a word for a part that is only known at run time.
const unknown = "\x00"

// literal returns a word without its quotes.
func literal(word *syntax.Word) string { return unquote(word.Parts) }

func unquote(parts []syntax.WordPart) string {
	var b strings.Builder
	for _, part := range parts {
		switch p := part.(type) {
		case *syntax.Lit:
			b.WriteString(p.Value)
		case *syntax.SglQuoted:
			b.WriteString(p.Value)
		case *syntax.DblQuoted:
			b.WriteString(unquote(p.Parts))
		default:
			b.WriteString(unknown)
		}
	}
	return b.String()
}
