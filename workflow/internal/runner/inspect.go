package runner

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Inspect says why command is no test, without running it: it does not parse, or it cannot fail.
func Inspect(command string) error {
	script, err := parse(command)
	switch {
	case err != nil:
		return fmt.Errorf("the command is not valid shell: %w", err)
	case len(script.Stmts) == 0:
		return errors.New("the command is empty")
	case !canFail(script.Stmts):
		return errors.New("the command cannot fail, so it tests nothing")
	}
	for node := range syntax.Preorder(script) {
		if s, ok := node.(*syntax.Stmt); ok && !s.Negated && isTestRunner(s) && slices.ContainsFunc(s.Redirs, discardsStdout) {
			return errors.New("the command throws away the output that shows which tests ran")
		}
	}
	return nil
}

// canFail reports whether the state of the code could make the statements end with a non-zero status.
func canFail(list []*syntax.Stmt) bool {
	errexit := true
	for i, s := range list {
		var args []string
		if call, ok := s.Cmd.(*syntax.CallExpr); ok {
			args = words(call)
		}
		switch line := strings.Join(args, " "); {
		case line == "set +e" || line == "set +o errexit":
			errexit = false
		case strings.HasPrefix(line, "set -e"):
			errexit = true
		case line == "exit 0", line == "trap exit 0 EXIT", line == "trap exit 0 ERR":
			return false
		case stmtCanFail(s) && (errexit || i == len(list)-1 || program(s) == "exit" || exits(s)):
			return true
		}
	}
	return false
}

func stmtCanFail(s *syntax.Stmt) bool {
	if s.Background {
		return false
	}
	if s.Negated {
		return program(s) != "false"
	}
	switch c := s.Cmd.(type) {
	case nil, *syntax.FuncDecl, *syntax.DeclClause:
		return false
	case *syntax.CallExpr:
		return callCanFail(c)
	case *syntax.BinaryCmd:
		if c.Op == syntax.OrStmt {
			return stmtCanFail(c.X) && stmtCanFail(c.Y) || exits(c.X)
		}
		return stmtCanFail(c.X) || stmtCanFail(c.Y)
	case *syntax.IfClause:
		for ; c != nil; c = c.Else {
			if canFail(c.Then) {
				return true
			}
		}
		return false
	case *syntax.Block, *syntax.Subshell, *syntax.ForClause, *syntax.WhileClause:
		return canFail(body(c))
	case *syntax.TimeClause:
		return c.Stmt != nil && stmtCanFail(c.Stmt)
	}
	return true
}

// exits reports whether s holds an exit that may be non-zero, which no `|| true` can catch.
func exits(s *syntax.Stmt) bool {
	for node := range syntax.Preorder(s) {
		if call, ok := node.(*syntax.CallExpr); ok {
			if args := words(call); len(args) > 0 && args[0] == "exit" && !slices.Equal(args[1:], []string{"0"}) {
				return true
			}
		}
	}
	return false
}

func callCanFail(call *syntax.CallExpr) bool {
	if len(call.Args) == 0 { // x=$(command) has the command's status
		return slices.ContainsFunc(call.Assigns, func(a *syntax.Assign) bool {
			return a.Value != nil && strings.Contains(literal(a.Value), unknown)
		})
	}
	return argsCanFail(words(call))
}

func argsCanFail(args []string) bool {
	if len(args) == 0 {
		return false
	}
	name, rest := path.Base(args[0]), args[1:]
	if len(rest) == 1 && slices.Contains([]string{"--version", "version", "--help"}, rest[0]) && !strings.Contains(args[0], "/") {
		return false
	}
	switch name {
	case "true", ":", "echo", "printf", "pwd", "date", "sleep", "set", "cd", "tee", "whoami", "hostname", "uname":
		return false
	case "ls", "cat":
		return slices.ContainsFunc(rest, func(arg string) bool { return arg != "." && arg != "/dev/null" && !strings.HasPrefix(arg, "-") })
	case "exit":
		return !slices.Equal(rest, []string{"0"})
	case "env", "command", "exec", "builtin":
		first := slices.IndexFunc(rest, func(arg string) bool { return !strings.Contains(arg, "=") })
		return first >= 0 && argsCanFail(rest[first:])
	case "test", "[":
		return !alwaysTrue(slices.DeleteFunc(rest, func(arg string) bool { return arg == "]" }))
	}
	return len(rest) != 2 || rest[0] != "-c" && rest[0] != "-e" || inlineCanFail(name, rest[1])
}

// inlineCanFail judges a program that is given to its interpreter as an argument.
func inlineCanFail(interpreter, code string) bool {
	switch interpreter {
	case "sh", "bash":
		script, err := parse(code)
		return err != nil || strings.Contains(code, unknown) || canFail(script.Stmts)
	case "python", "python3", "node":
		return !slices.Contains([]string{"", "0", "pass", "assert True", "exit(0)", "process.exit(0)"}, code)
	}
	return true
}

func alwaysTrue(test []string) bool {
	if len(test) == 0 || strings.Contains(strings.Join(test, ""), unknown) {
		return false
	}
	return len(test) == 1 && test[0] != "" || len(test) == 3 && test[0] == test[2] && slices.Contains([]string{"=", "==", "-eq"}, test[1])
}

func isTestRunner(s *syntax.Stmt) bool {
	call, ok := s.Cmd.(*syntax.CallExpr)
	return ok && hasPrefix(strings.Join(words(call), " ")+" ", "go test ", "cargo test ", "node --test ", "pytest ", "python -m pytest ", "python3 -m pytest ")
}

func discardsStdout(r *syntax.Redirect) bool {
	return (r.N == nil || r.N.Value == "1") && r.Op != syntax.RdrIn && r.Word != nil && literal(r.Word) == "/dev/null"
}
