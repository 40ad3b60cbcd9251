//go:build unix

package adapters_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/specgate/specgate/adapters"
	"github.com/specgate/specgate/adapters/codex"
	"github.com/specgate/specgate/adapters/cursor"
	"github.com/specgate/specgate/adapters/opencode"
)

// damaged returns a sound stream broken in every simple way.
func damaged(events []string) map[string]fake {
	whole := lines(events...)
	last := events[len(events)-1]
	cases := map[string]fake{
		"exit 1 after a success":   {stdout: whole, then: "exit 1"},
		"killed after a success":   {stdout: whole, then: "kill -9 $$"},
		"cut inside the last line": {stdout: whole[:len(whole)-3]},
		"two endings":              {stdout: whole + last + "\n"},
		"blank answer":             {stdout: strings.ReplaceAll(whole, "fine", ` \n`)},
		"on standard error":        {stderr: whole},
	}
	for i := range events {
		cases[fmt.Sprint("only ", i, " lines")] = fake{stdout: lines(events[:i]...)}
		if i > 0 {
			swapped := slices.Clone(events)
			swapped[i-1], swapped[i] = swapped[i], swapped[i-1]
			cases[fmt.Sprint("line ", i, " too late")] = fake{stdout: lines(swapped...)}
		}
	}
	for _, bad := range []string{"Error: boom", "null", "[]", "{}", `{"type":7}`, `{"type":"error","message":"boom"}`} {
		cases[bad+" before the end"] = fake{stdout: lines(slices.Insert(slices.Clone(events), len(events)-1, bad)...)}
		cases[bad+" after the end"] = fake{stdout: whole + bad}
	}
	return cases
}

func TestNoBrokenStreamSucceeds(t *testing.T) {
	for name, events := range sound {
		if _, _, err := (fake{stdout: "\n" + strings.Join(events, "\r\n")}).run(t, name, adapters.Request{}); err != nil {
			t.Errorf("%s, undamaged: %v", name, err)
		}
		for damage, f := range damaged(events) {
			if _, result, err := f.run(t, name, adapters.Request{}); err == nil {
				t.Errorf("%s, %s: succeeded with %q", name, damage, result.Text)
			}
		}
	}
}

func TestAHangingStreamTimesOut(t *testing.T) {
	for name, events := range sound {
		for _, stdout := range []string{events[0][:5], lines(events...)} {
			_, _, err := fake{stdout: stdout, then: "exec sleep 600", timeout: 30 * time.Millisecond}.run(t, name, adapters.Request{})
			wantError(t, err, "timed out after 30ms")
		}
	}
}

func TestAnOversizedStreamIsStopped(t *testing.T) {
	_, result, err := fake{stdout: lines(sound["claude"]...), then: "exec cat /dev/zero"}.run(t, "claude", adapters.Request{})
	wantError(t, err, "a line of the stream is longer than 16 MiB")
	if len(result.Stdout) > 8<<10 {
		t.Errorf("kept %d bytes", len(result.Stdout))
	}
	_, _, err = fake{stdout: strings.Repeat(" ", 4<<20) + "\n", then: "while cat stdout; do :; done"}.run(t, "codex", adapters.Request{})
	wantError(t, err, "the stream is longer than 256 MiB")
}

func TestALongAnswerAndAnUnreadBriefAreFine(t *testing.T) {
	long := strings.Repeat("x", 1<<20)
	f := fake{stdout: strings.Replace(lines(sound["codex"]...), "fine", long, 1), stderr: long}
	if _, result, err := f.run(t, "codex", adapters.Request{Brief: long}); err != nil || result.Text != long {
		t.Errorf("%d bytes, %v", len(result.Text), err)
	}
}

func TestEachHarnessesOwnFailures(t *testing.T) {
	ok := func(name string, i int) string { return sound[name][i] }
	tests := []struct{ harness, stdout, want string }{
		{"cursor", lines(`{"type":"interaction_query"}`), "asked for an approval"},
		{"cursor", lines(ok("cursor", 1), `{"type":"interaction_query"}`), "asked for an approval"},
		{"cursor", lines(`{"type":"assistant","error":""}`, ok("cursor", 1)), "reported an error"},
		{"cursor", lines(`{"type":"result","subtype":"success","is_error":false,"result":"x","error":false}`), "reported an error"},
		{"cursor", lines(`{"type":"result","subtype":"interrupted","is_error":false,"result":"x"}`), "not an explicit success"},
		{"cursor", lines(`{"type":"result","is_error":false,"result":"x"}`), "not an explicit success"},
		{"cursor", lines(`{"type":"result","subtype":"success","result":"x"}`), "not an explicit success"},
		{"cursor", lines(`{"type":"result","subtype":"success","is_error":null,"result":"x"}`), "not an explicit success"},
		{"cursor", lines(`{"type":"result","subtype":"success","is_error":"false","result":"x"}`), "malformed line"},
		{"claude", lines(ok("claude", 0), `{"type":"result","subtype":"success","result":"x"}`), "reported an error"},
		{"claude", lines(ok("claude", 0), `{"type":"result","subtype":"error_max_turns","is_error":false}`), "error_max_turns"},
		{"claude", lines(ok("claude", 0),
			`{"type":"assistant","message":{"content":[{"type":"tool_use","id":"1","name":"Write"}]}}`,
			`{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"1"}]}}`), `used the tool "Write"`},
		{"codex", lines(ok("codex", 0), `{"type":"item.completed","item":{"type":"file_change","status":"completed"}}`), `used the tool "file_change"`},
		{"gemini", lines(ok("gemini", 0), `{"type":"tool_use","tool_name":"replace"}`), `used the tool "replace"`},
		{"opencode", lines(ok("opencode", 0), `{"type":"tool_use","part":{"tool":"bash","state":{"status":"completed"}}}`), `used the tool "bash"`},
	}
	for _, tt := range tests {
		// The process would never end by itself: the failure has to stop it.
		_, _, err := fake{stdout: tt.stdout, then: "exec sleep 600"}.run(t, tt.harness, adapters.Request{})
		wantError(t, err, tt.want)
	}
}

func TestOnlyTheVendorsNoToAModelIsARefusal(t *testing.T) {
	failed := func(message string) fake {
		return fake{stdout: lines(fmt.Sprintf(`{"type":"turn.failed","error":{"message":%q}}`, message))}
	}
	const cannot = "Cannot use this model: m. Available models: a, b\n"
	tests := []struct {
		harness, effort string
		fake            fake
		refused         bool
	}{
		{"codex", "", failed("The model `m` does not exist"), true},
		{"codex", "", failed("The 'm' model is not supported when using Codex with a ChatGPT account."), true},
		{"codex", "", failed("Unsupported value: model m, 'max' is not supported"), false},
		{"codex", "", failed("Model provider `corp` not found"), false},
		{"codex", "", failed("Missing environment variable: `OPENAI_API_KEY`."), false},
		{"codex", "", failed("unexpected status 404 Not Found: url: /v1/models/responses"), false},
		{"cursor", "", fake{stderr: cannot, then: "exit 1"}, true},
		{"cursor", "", fake{stdout: cannot, then: "exit 1"}, true},
		{"cursor", "high", fake{stderr: cannot, then: "exit 1"}, false},
		{"cursor", "", fake{stderr: "error: unknown option '--model' is not supported\n", then: "exit 1"}, false},
	}
	for _, tt := range tests {
		_, _, err := tt.fake.run(t, tt.harness, adapters.Request{Model: "m", Effort: tt.effort})
		if err == nil || errors.Is(err, adapters.ErrModelRefused) != tt.refused {
			t.Errorf("%s %+v: %v; want refused = %v", tt.harness, tt.fake, err, tt.refused)
		}
	}
}

func TestTheModelInEffectIsTheOneThatAnswered(t *testing.T) {
	for name, stdout := range map[string]string{
		"claude": lines(sound["claude"][0],
			`{"type":"assistant","message":{"model":"other"}}`,
			`{"type":"assistant","parent_tool_use_id":"1","message":{"model":"subagent"}}`, sound["claude"][1]),
		"gemini": lines(sound["gemini"][0], sound["gemini"][1],
			`{"type":"result","status":"success","stats":{"models":{"m":{"output_tokens":0},"other":{"output_tokens":9}}}}`),
	} {
		if _, result, err := (fake{stdout: stdout}).run(t, name, adapters.Request{}); err != nil || result.Model != "other" {
			t.Errorf("%s: %q, %v", name, result.Model, err)
		}
	}
}

func TestCursorLetsACleanEventFollowItsResult(t *testing.T) {
	for event, fine := range map[string]bool{
		`{"type":"system","subtype":"shutdown","error":null}`: true,
		`{"type":"system","subtype":"shutdown","error":"x"}`:  false,
		`{"type":"tool_call"}`:                                false,
	} {
		_, _, err := fake{stdout: lines(sound["cursor"]...) + event}.run(t, "cursor", adapters.Request{})
		if (err == nil) != fine {
			t.Errorf("after %s: %v", event, err)
		}
	}
}

// A list that was wrongly read would leave the requested model out, and so change it.
func TestAnEventStreamIsNoListOfModels(t *testing.T) {
	output := lines(`{"type":"text","part":{"text":"src/a.go"}}`, "https://example.com/login")
	for _, h := range []adapters.Harness{codex.New(), cursor.New(), opencode.New()} {
		if ids, err := h.(adapters.Catalog).ParseModels([]byte(output)); err == nil {
			t.Errorf("%s lists %q", h.Profile().Name, ids)
		}
	}
}
