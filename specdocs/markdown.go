package specdocs

import (
	"bytes"
	"slices"
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// blockParser is goldmark with GFM tables and none of its inline parsers. That pass is quadratic on
// some paragraphs and misreads boxes, and the little that a spec needs of it is in inline.go.
var blockParser = sync.OnceValue(func() parser.Parser {
	return parser.NewParser(
		parser.WithBlockParsers(
			util.Prioritized(parser.NewSetextHeadingParser(), 100),
			util.Prioritized(parser.NewThematicBreakParser(), 200),
			util.Prioritized(boundedContainer{parser.NewListParser()}, 300),
			util.Prioritized(fenceHolder{parser.NewListItemParser()}, 400),
			util.Prioritized(parser.NewCodeBlockParser(), 500),
			util.Prioritized(parser.NewATXHeadingParser(), 600),
			util.Prioritized(watchedFence{parser.NewFencedCodeBlockParser()}, 700),
			util.Prioritized(boundedContainer{parser.NewBlockquoteParser()}, 800),
			util.Prioritized(commentsOnly{parser.NewHTMLBlockParser()}, 900),
			util.Prioritized(parser.NewParagraphParser(), 1000),
		),
		parser.WithInlineParsers(util.Prioritized(skipInline{}, 100)),
		parser.WithParagraphTransformers(util.Prioritized(extension.NewTableParagraphTransformer(), 200)),
	)
})

// parseState is what the wrapped parsers learn that goldmark's tree does not keep.
type parseState struct {
	closedFences map[ast.Node]bool
	// fenceEnd is where the open fence is plainly meant to end, or 0.
	fenceEnd    int
	containers  int
	nestedLines int
	// exceeded names the limit that was passed, at offset.
	exceeded      string
	limit, offset int
}

var stateKey = parser.NewContextKey()

func parseMarkdown(src []byte) (ast.Node, *parseState) {
	state := &parseState{closedFences: map[ast.Node]bool{}}
	pc := parser.NewContext()
	pc.Set(stateKey, state)
	return blockParser().Parse(text.NewReader(src), parser.WithContext(pc)), state
}

const noBreakSpace = "\u00a0"

// withBreakingSpaces makes a heading or an item of a line whose marker is followed by a no-break
// space, as pasted text often has. Its two bytes become a space and a filler, so offsets stay.
func withBreakingSpaces(src []byte) []byte {
	if !bytes.Contains(src, []byte(noBreakSpace)) {
		return src
	}
	src = bytes.Clone(src)
	for line := range bytes.Lines(src) {
		before, _, found := bytes.Cut(line, []byte(noBreakSpace))
		marker := string(bytes.TrimLeft(before, " \t"))
		if found && marker != "" && slices.Contains([]string{"", "-", "*", "+", ".", ")"}, strings.TrimLeft(marker, "#"+digits)) {
			copy(line[len(before):], " x")
		}
	}
	return src
}

// boundedContainer stops opening lists and quotes once a limit is passed.
type boundedContainer struct{ parser.BlockParser }

func (b boundedContainer) Open(parent ast.Node, r text.Reader, pc parser.Context) (ast.Node, parser.State) {
	state := pc.Get(stateKey).(*parseState)
	if state.exceeded != "" {
		return nil, parser.NoChildren
	}
	_, at := r.Position()
	node, next := b.BlockParser.Open(parent, r, pc)
	if node == nil {
		return nil, next
	}
	depth := 1
	for n := parent; n.Parent() != nil; n = n.Parent() {
		if n.Kind() != ast.KindList {
			depth++
		}
	}
	if state.containers++; state.containers > maxContainers {
		state.exceeded, state.limit, state.offset = "lists and quotes", maxContainers, at.Start
	} else if depth > maxNesting {
		state.exceeded, state.limit, state.offset = "levels of nesting", maxNesting, at.Start
	}
	return node, next
}

func (b boundedContainer) Continue(node ast.Node, r text.Reader, pc parser.Context) parser.State {
	state := pc.Get(stateKey).(*parseState)
	if state.nestedLines++; state.nestedLines > maxNestedLines && state.exceeded == "" {
		_, at := r.Position()
		state.exceeded, state.limit, state.offset = "nested lines (counted once for each level)", maxNestedLines, at.Start
	}
	if state.exceeded != "" {
		return parser.Close
	}
	if node.Kind() == ast.KindList && state.inFence(r) {
		return parser.Continue | parser.HasChildren
	}
	return b.BlockParser.Continue(node, r, pc)
}

// commentsOnly keeps a tag such as <details> from swallowing the list that follows it.
type commentsOnly struct{ parser.BlockParser }

func (c commentsOnly) Open(parent ast.Node, r text.Reader, pc parser.Context) (ast.Node, parser.State) {
	if line, _ := r.PeekLine(); !bytes.HasPrefix(bytes.TrimLeft(line, " \t"), []byte("<!--")) {
		return nil, parser.NoChildren
	}
	return c.BlockParser.Open(parent, r, pc)
}

// skipInline passes over a block's text in one step, where goldmark would look at every byte.
type skipInline struct{}

// Trigger lists the space, which stands for the start of a line, and all punctuation.
func (skipInline) Trigger() []byte { return []byte(" !\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~") }

func (skipInline) Parse(_ ast.Node, r text.Reader, _ parser.Context) ast.Node {
	for line, _ := r.PeekLine(); line != nil; line, _ = r.PeekLine() {
		r.AdvanceLine()
	}
	return ast.NewText()
}
