package logdoc

import (
	"strings"
)

// Disguise finds the author's text that would hide a region when the log is rendered, or pass for
// one. It returns its line and what it does, or 0.
func Disguise(src []byte) (line int, what string) {
	f := parse(src)
	var open opener
	next := 0
	for i := f.frontEnd; i < len(f.lines); i++ {
		if next < len(f.spans) && i >= f.spans[next].begin {
			if line, what := open.first(); line > 0 {
				return line, "leaves " + what + " open over the " + f.spans[next].name + " region"
			}
			i, next = f.spans[next].end, next+1
			continue
		}
		text := strings.TrimSpace(f.lines[i])
		if open.fence == "" && (strings.Contains(text, "**Complete.**") || strings.Contains(text, "| **proved** ")) {
			return i + 1, "imitates a verdict of the engine's"
		}
		open.read(text, i+1)
	}
	return 0, ""
}

// opener tracks the code fence and the HTML elements that are open.
type opener struct {
	fence     string
	fenceLine int
	tags      []openTag
}

type openTag struct {
	name string
	line int
}

func (o *opener) read(text string, line int) {
	switch {
	case o.fence != "":
		if strings.HasPrefix(text, o.fence) && strings.Trim(text, o.fence[:1]) == "" {
			o.fence = ""
		}
	case strings.HasPrefix(text, "~~~"), strings.HasPrefix(text, "```") && !strings.Contains(strings.TrimLeft(text, "`"), "`"):
		o.fence, o.fenceLine = text[:len(text)-len(strings.TrimLeft(text, text[:1]))], line
	default:
		for i, part := range strings.Split(strings.ToLower(text), "`") {
			if i%2 == 0 { // the others are code spans
				o.readTags(part, line)
			}
		}
	}
}

func (o *opener) readTags(text string, line int) {
	for _, tag := range strings.Split(text, "<")[1:] {
		tag, closing := strings.CutPrefix(tag, "/")
		name := tag[:strings.IndexAny(tag+" ", " \t/>")]
		switch name {
		case "details", "del", "s", "strike", "sub", "sup", "pre", "script", "style", "textarea", "template", "noscript", "svg":
			if last := len(o.tags) - 1; !closing {
				o.tags = append(o.tags, openTag{name, line})
			} else if last >= 0 && o.tags[last].name == name {
				o.tags = o.tags[:last]
			}
		}
	}
}

func (o *opener) first() (line int, what string) {
	if o.fence != "" {
		return o.fenceLine, "a code fence"
	}
	if len(o.tags) > 0 {
		return o.tags[0].line, "<" + o.tags[0].name + ">"
	}
	return 0, ""
}
