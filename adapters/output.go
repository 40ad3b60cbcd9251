package adapters

import (
	"bytes"
	"fmt"
	"strings"
)

const (
	maxLine   = 16 << 20
	maxStream = 256 << 20
	tailSize  = 8 << 10
)

// lineWriter hands a stream to a Reader line by line. The first error stands, and stops the process.
type lineWriter struct {
	reader   Reader
	progress func(string)
	stop     func()

	pending []byte
	total   int
	tail    tail
	err     error
}

func (w *lineWriter) Write(p []byte) (int, error) {
	if w.err != nil {
		return len(p), nil
	}
	w.tail.add(p)
	if w.total += len(p); w.total > maxStream {
		w.fail(fmt.Errorf("the stream is longer than %d MiB", maxStream>>20))
	}
	for piece := range bytes.Lines(p) {
		w.pending = append(w.pending, piece...)
		if len(w.pending) > maxLine {
			w.fail(fmt.Errorf("a line of the stream is longer than %d MiB", maxLine>>20))
		}
		if piece[len(piece)-1] == '\n' {
			w.flush()
		}
	}
	return len(p), nil
}

func (w *lineWriter) flush() {
	line := bytes.TrimSpace(w.pending)
	w.pending = nil
	if len(line) == 0 || w.err != nil {
		return
	}
	activity, err := w.reader.Line(line)
	if err != nil {
		w.fail(err)
	} else if activity != "" && w.progress != nil {
		w.progress(activity)
	}
}

func (w *lineWriter) fail(err error) {
	if w.err == nil {
		w.err = err
		w.stop()
	}
}

// tail keeps the end of what is written to it.
type tail struct {
	kept []byte
	cut  bool
}

func (t *tail) Write(p []byte) (int, error) {
	t.add(p)
	return len(p), nil
}

func (t *tail) add(p []byte) {
	t.kept = append(t.kept, p...)
	if extra := len(t.kept) - tailSize; extra > 0 {
		t.kept, t.cut = t.kept[:copy(t.kept, t.kept[extra:])], true
	}
}

// String drops a line that lost its start: half of a secret would no longer be recognised as one.
func (t *tail) String() string {
	text := string(t.kept)
	if t.cut {
		_, text, _ = strings.Cut(text, "\n")
	}
	return strings.ToValidUTF8(text, "\uFFFD")
}
