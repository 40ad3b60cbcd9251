package specdocs

import (
	"bytes"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// watchedFence notes which fences end at a closing line.
type watchedFence struct{ parser.BlockParser }

func (w watchedFence) Continue(node ast.Node, r text.Reader, pc parser.Context) parser.State {
	next := w.BlockParser.Continue(node, r, pc)
	if next&parser.Continue == 0 {
		pc.Get(stateKey).(*parseState).closedFences[node] = true
	}
	return next
}

func (w watchedFence) Open(parent ast.Node, r text.Reader, pc parser.Context) (ast.Node, parser.State) {
	_, at := r.Position()
	node, next := w.BlockParser.Open(parent, r, pc)
	if node != nil && parent.Kind() == ast.KindListItem {
		src := r.Source()
		pc.Get(stateKey).(*parseState).fenceEnd = intendedEnd(src, bytes.LastIndexByte(src[:at.Start], '\n')+1)
	}
	return node, next
}

// intendedEnd finds the closing line of the fence whose line starts at start: the next line with
// such marks, if it is bare, is indented alike and has no box before it. Otherwise it returns 0.
func intendedEnd(src []byte, start int) int {
	var opener, marks []byte
	at := start
	for line := range bytes.Lines(src[start:]) {
		content := bytes.TrimLeft(line, " \t")
		switch {
		case at == start && !bytes.HasPrefix(content, []byte("```")) && !bytes.HasPrefix(content, []byte("~~~")):
			return 0
		case at == start:
			opener, marks = line[:len(line)-len(bytes.TrimLeft(content, string(content[:1])))], content[:3]
		case bytes.Equal(bytes.TrimRight(line, " \t\n"), opener):
			return at
		case bytes.HasPrefix(content, marks), boxedLine(string(line)) > 0:
			return 0
		}
		at += len(line)
	}
	return 0
}

func (s *parseState) inFence(r text.Reader) bool {
	_, at := r.Position()
	return at.Start < s.fenceEnd
}

// fenceHolder keeps a list item open over code that was pasted into its fence without indentation.
// Strict Markdown ends the item there, and takes the closing line for a fence that hides the rest.
type fenceHolder struct{ parser.BlockParser }

func (f fenceHolder) Continue(node ast.Node, r text.Reader, pc parser.Context) parser.State {
	if pc.Get(stateKey).(*parseState).inFence(r) {
		line, _ := r.PeekLine()
		if indent, _ := util.IndentWidth(line, r.LineOffset()); !util.IsBlank(line) && indent < node.(*ast.ListItem).Offset {
			return parser.Continue | parser.HasChildren
		}
	}
	return f.BlockParser.Continue(node, r, pc)
}
