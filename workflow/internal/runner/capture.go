package runner

import (
	"fmt"
	"strings"

	"github.com/specgate/specgate/workflow/internal/redact"
)

const (
	// keptHead and keptTail bound the stored text. The end gets more, since failures are summed up there.
	keptHead, keptTail = 23 << 10, 40 << 10
	// window is how much raw output is held at each end, with room for what redaction takes away.
	window = 64 << 10
)

// capture holds the start and the end of an output of any size.
type capture struct {
	head, tail []byte
	total      int64
}

func (c *capture) add(p []byte) {
	c.total += int64(len(p))
	n := min(len(p), window-len(c.head))
	c.head = append(c.head, p[:n]...)
	c.tail = append(c.tail, p[n:]...)
	if len(c.tail) > 8*window {
		c.tail = c.tail[:copy(c.tail, c.tail[len(c.tail)-window:])]
	}
}

// text redacts first and cuts afterwards, so that a cut never makes a secret unrecognisable.
func (c *capture) text(r *redact.Redactor, notes []string) string {
	var s string
	if len(c.tail) > window || c.total > int64(len(c.head)+len(c.tail)) {
		s = c.join(r.Head(string(c.head)), r.Tail(string(c.tail[len(c.tail)-window:])))
	} else if s = r.String(string(c.head) + string(c.tail)); len(s) > keptHead+keptTail {
		s = c.join(s, s)
	}
	for _, text := range notes {
		s = endLine(s) + note(r.String(text))
	}
	return s
}

// join cuts both parts to size, at the end of a line if one is near.
func (c *capture) join(head, tail string) string {
	const near = 1 << 10
	head, tail = head[:min(len(head), keptHead)], tail[max(len(tail)-keptTail, 0):]
	if i := strings.LastIndexByte(head, '\n'); i >= 0 && len(head)-i < near {
		head = head[:i+1]
	}
	if i := strings.IndexByte(tail, '\n'); i >= 0 && i < near {
		tail = tail[i+1:]
	}
	gap := note(fmt.Sprintf("the middle of %d bytes of output is left out", c.total))
	return strings.ToValidUTF8(endLine(head)+gap+tail, "")
}

func note(text string) string { return "[specgate: " + text + "]\n" }

func endLine(s string) string {
	if s == "" || strings.HasSuffix(s, "\n") {
		return s
	}
	return s + "\n"
}
