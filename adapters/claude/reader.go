package claude

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/specgate/specgate/adapters"
	"github.com/specgate/specgate/adapters/internal/stream"
)

type reader struct {
	worker         bool
	started, ended bool
	// unsafeCalls maps the id of a call outside the read set to its tool, until it is seen to fail.
	unsafeCalls map[string]string
	answer      adapters.Answer
}

type systemEvent struct {
	Subtype string `json:"subtype"`
	Model   string `json:"model"`
}

type messageEvent struct {
	Parent  string `json:"parent_tool_use_id"`
	Message struct {
		Model   string          `json:"model"`
		Content json.RawMessage `json:"content"`
	} `json:"message"`
}

type block struct {
	Type    string `json:"type"`
	ID      string `json:"id"`
	Name    string `json:"name"`
	CallID  string `json:"tool_use_id"`
	IsError bool   `json:"is_error"`
}

type resultEvent struct {
	Subtype string  `json:"subtype"`
	IsError *bool   `json:"is_error"`
	Result  string  `json:"result"`
	Status  int     `json:"api_error_status"`
	Cost    float64 `json:"total_cost_usd"`
	Usage   struct {
		Input      int `json:"input_tokens"`
		CacheWrite int `json:"cache_creation_input_tokens"`
		CacheRead  int `json:"cache_read_input_tokens"`
		Output     int `json:"output_tokens"`
	} `json:"usage"`
}

func (r *reader) Line(line []byte) (string, error) {
	kind, err := stream.Type(line)
	if err != nil {
		return "", err
	}
	switch kind {
	case "system":
		return r.system(line)
	case "error":
		return "", stream.Failure(0, string(line))
	case "assistant", "user", "result":
		if !r.started || r.ended {
			return "", stream.OutOfOrder(kind)
		}
		if kind == "result" {
			return "", r.result(line)
		}
		return r.message(line)
	}
	return "", nil
}

func (r *reader) system(line []byte) (string, error) {
	var e systemEvent
	if err := stream.Decode(line, &e); err != nil {
		return "", err
	}
	switch {
	case e.Subtype == "init" && r.ended:
		return "", stream.OutOfOrder("init")
	case e.Subtype == "init":
		r.started, r.answer.Model = true, e.Model
		return "thinking", nil
	case e.Subtype == "api_retry":
		return "retrying", nil
	}
	return "", nil
}

func (r *reader) message(line []byte) (string, error) {
	var e messageEvent
	if err := stream.Decode(line, &e); err != nil {
		return "", err
	}
	// The model that answers can differ from the one in init. Subagents and error notices do not count.
	if model := e.Message.Model; model != "" && model != "<synthetic>" && e.Parent == "" {
		r.answer.Model = model
	}
	var blocks []block
	if content := e.Message.Content; len(content) > 0 && content[0] == '[' {
		if err := stream.Decode(content, &blocks); err != nil {
			return "", err
		}
	}
	activity := ""
	for _, b := range blocks {
		if b.Type == "tool_use" {
			activity = "using " + b.Name
			if !r.worker && !slices.Contains(readTools, b.Name) {
				r.unsafeCalls[b.ID] = b.Name
			}
		}
		if tool, ok := r.unsafeCalls[b.CallID]; ok && b.Type == "tool_result" {
			if !b.IsError {
				return "", stream.Wrote(tool)
			}
			delete(r.unsafeCalls, b.CallID)
			r.answer.Warnings = append(r.answer.Warnings, stream.Denied(tool))
		}
	}
	return activity, nil
}

func (r *reader) result(line []byte) error {
	var e resultEvent
	if err := stream.Decode(line, &e); err != nil {
		return err
	}
	r.ended = true
	r.answer.InputTokens = e.Usage.Input + e.Usage.CacheWrite + e.Usage.CacheRead
	r.answer.OutputTokens, r.answer.CostUSD = e.Usage.Output, e.Cost
	// A failed run still has the subtype "success", so both fields must agree.
	if e.IsError == nil || *e.IsError || e.Subtype != "success" {
		return stream.Failure(e.Status, cmp.Or(e.Result, fmt.Sprintf("a result of subtype %q", e.Subtype)))
	}
	r.answer.Text = e.Result
	return nil
}

func (r *reader) End(stderr string) (adapters.Answer, error) {
	if !r.ended {
		return r.answer, stream.Unfinished(stderr)
	}
	for _, tool := range r.unsafeCalls {
		return r.answer, stream.Wrote(tool)
	}
	return r.answer, nil
}
