package runner

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/syntax"
)

func lookup(pairs []string, name string) string {
	for _, pair := range slices.Backward(pairs) {
		if value, ok := strings.CutPrefix(pair, name+"="); ok {
			return value
		}
	}
	return ""
}

// goPlan is what a command's text says about the go test runs in it.
type goPlan struct {
	// direct means that go test is called by name and nothing filters its output.
	direct bool
	// verbose means that the command itself asks for each test to be named.
	verbose bool
	// wanted are the names that -run asks for, each perhaps with ^ and $.
	wanted []string
}

func planGo(script *syntax.File) goPlan {
	var plan goPlan
	filtered := false
	for node := range syntax.Preorder(script) {
		switch n := node.(type) {
		case *syntax.BinaryCmd:
			filtered = filtered || isPipe(n) && program(n.Y) != "tee" || n.Op == syntax.OrStmt
		case *syntax.CmdSubst, *syntax.IfClause, *syntax.CaseClause:
			filtered = true
		case *syntax.Redirect:
			filtered = filtered || n.Op != syntax.DplOut
		case *syntax.Assign:
			filtered = filtered || n.Name != nil && (n.Name.Value == "GOFLAGS" || n.Name.Value == "GOENV")
		case *syntax.CallExpr:
			if args := words(n); len(args) > 1 && path.Base(args[0]) == "go" && args[1] == "test" {
				plan.call(args[2:])
			}
		}
	}
	if filtered {
		return goPlan{verbose: plan.verbose}
	}
	return plan
}

func (p *goPlan) call(args []string) {
	if slices.Contains(args, "-c") {
		return
	}
	p.direct = true
	p.verbose = p.verbose || slices.Contains(args, "-v")
	for i, arg := range args {
		flag, value, joined := strings.Cut(arg, "=")
		if !joined && i+1 < len(args) {
			value = args[i+1]
		}
		if flag == "-run" || flag == "--run" {
			p.wanted = append(p.wanted, alternatives(value)...)
		}
	}
}

// alternatives splits A|B or ^(A|B)$ into its names. It returns nothing for a cleverer pattern.
func alternatives(pattern string) []string {
	before, after := "", ""
	if open, shut := strings.Index(pattern, "("), strings.LastIndex(pattern, ")"); open >= 0 && shut > open {
		before, pattern, after = pattern[:open], pattern[open+1:shut], pattern[shut+1:]
	}
	var names []string
	for part := range strings.SplitSeq(pattern, "|") {
		name := before + part + after
		bare := strings.TrimSuffix(strings.TrimPrefix(name, "^"), "$")
		if bare == "" || strings.ContainsFunc(bare, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
			return nil
		}
		names = append(names, name)
	}
	return names
}
