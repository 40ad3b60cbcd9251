package ledger

import (
	"bytes"
	"encoding/json"
	"reflect"
	"strings"
	"testing"
	"time"
)

func TestTheShortCutReadsLinesAsJSONDoes(t *testing.T) {
	seal := strings.Repeat("a", 64)
	for _, tc := range []struct {
		actor, data, log string
		short            bool
	}{
		{"author@example.com", `{"title":"x"}`, "", true},
		{"claude", `{"title":"\"}"}`, seal, true},
		{"claude", `{"title":"x","log":"` + seal + `"}`, "", true},
		{`a "quoted" name`, `{"title":"x"}`, seal, false},
		{"zoë@example.com", `{"title":"x"}`, "", false},
		{"claude", `{"title":"` + seal + seal + `"}`, "short", false},
	} {
		text, _, err := body{Prev: seal, At: time.Unix(1e9, 0).UTC(), Type: "noted", Actor: tc.actor, Data: []byte(tc.data), Log: tc.log}.encode()
		var want line
		if err != nil || json.Unmarshal(text, &want) != nil {
			t.Fatalf("cannot encode %+v: %v", tc, err)
		}
		e := entry{text: bytes.TrimSpace(text)}
		if short := e.split(); short != tc.short {
			t.Errorf("%s: the short cut is taken: %v", text, short)
		}
		if e.decode(); e.fault != nil || e.unreadable != nil || !reflect.DeepEqual(e.line, want) {
			t.Errorf("%s: got %+v", text, e)
		}
	}
}
