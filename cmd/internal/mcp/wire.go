package mcp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// grace is how long requests may take to finish once the input has ended. After it they are cancelled.
const grace = 5 * time.Second

// wire stands between the client and the SDK, which would end the session at the first line that it
// cannot read, and drop the answers that are due when its input ends.
type wire struct {
	mu  sync.Mutex
	out io.Writer
	// due holds the requests that have no answer yet, and settled is signalled when one gets it.
	due     map[jsonrpc.ID]bool
	settled chan struct{}
}

func newTransport(in io.Reader, out io.Writer) sdk.Transport {
	w := &wire{out: out, due: map[jsonrpc.ID]bool{}, settled: make(chan struct{}, 1)}
	reader, writer := io.Pipe()
	go func() { writer.CloseWithError(w.relay(in, writer)) }()
	return &sdk.IOTransport{Reader: reader, Writer: w}
}

func (w *wire) relay(in io.Reader, server io.Writer) error {
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, sdk.DefaultMaxLineLength)
	for lines.Scan() {
		line := bytes.TrimSpace(lines.Bytes())
		if len(line) == 0 {
			continue
		}
		to, text := server, string(line)
		if refusal := w.admit(line); refusal != "" {
			to, text = w, refusal
		}
		if _, err := io.WriteString(to, text+"\n"); err != nil {
			return err
		}
	}
	w.drain()
	return lines.Err()
}

// admit notes a request as due, or returns the error that answers a line which is no message.
func (w *wire) admit(line []byte) (refusal string) {
	const form = `{"jsonrpc":"2.0","id":null,"error":{"code":%d,"message":%q}}`
	if !json.Valid(line) {
		return fmt.Sprintf(form, jsonrpc.CodeParseError, "this line is not JSON; send one JSON-RPC message on each line")
	}
	if line[0] == '[' {
		return "" // a batch, which the SDK takes or not by the protocol's version
	}
	message, err := jsonrpc.DecodeMessage(line)
	if err != nil {
		return fmt.Sprintf(form, jsonrpc.CodeInvalidRequest, "this line is not a JSON-RPC 2.0 message")
	}
	switch request, ok := message.(*jsonrpc.Request); {
	case !ok, request.Method == "subscriptions/listen": // that lasts as long as the session
	case request.IsCall():
		w.mu.Lock()
		defer w.mu.Unlock()
		w.due[request.ID] = true
	case request.Method == "notifications/cancelled":
		var cancelled sdk.CancelledParams
		_ = json.Unmarshal(request.Params, &cancelled) // an odd one cancels nothing
		if id, err := jsonrpc.MakeID(cancelled.RequestID); err == nil {
			w.settle(id)
		}
	}
	return ""
}

func (w *wire) settle(id jsonrpc.ID) {
	w.mu.Lock()
	defer w.mu.Unlock()
	delete(w.due, id)
	select {
	case w.settled <- struct{}{}:
	default:
	}
}

func (w *wire) drain() {
	late := time.After(grace)
	for w.waiting() {
		select {
		case <-w.settled:
		case <-late:
			return
		}
	}
}

func (w *wire) waiting() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return len(w.due) > 0
}

// Write sends one message to the client.
func (w *wire) Write(line []byte) (int, error) {
	w.mu.Lock()
	n, err := w.out.Write(line)
	w.mu.Unlock()
	message, _ := jsonrpc.DecodeMessage(line) // a batch answers nothing that is due
	if response, ok := message.(*jsonrpc.Response); ok {
		w.settle(response.ID)
	}
	return n, err
}

// Close leaves the output open, since it is the caller's.
func (*wire) Close() error { return nil }
