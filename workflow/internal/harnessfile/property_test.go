package harnessfile

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/tailscale/hujson"
	"pgregory.net/rapid"
)

// oddlySpaced makes an object with the keys k0, k1, …, and space or a comment wherever one may go.
func oddlySpaced(t *rapid.T) string {
	gap := func() string {
		return rapid.SampledFrom([]string{"", " ", "\n", "\r\n\t", " // note\n", "/* note, } */"}).Draw(t, "gap")
	}
	var members []string
	for i := range rapid.IntRange(0, 3).Draw(t, "keys") {
		members = append(members, fmt.Sprintf(`%s"k%d"%s:%s%d%s`, gap(), i, gap(), " ", i, gap()))
	}
	if len(members) == 0 || rapid.Bool().Draw(t, "trailing comma") {
		members = append(members, gap())
	}
	return `{"top": {` + strings.Join(members, ",") + `}, "last": 0}`
}

func TestAnEditKeepsEveryOtherKeyAndComment(t *testing.T) {
	keysOf := func(text []byte) map[string]json.RawMessage {
		var document struct{ Top map[string]json.RawMessage }
		standard, err := hujson.Standardize([]byte(string(text)))
		if err != nil || json.Unmarshal(standard, &document) != nil {
			t.Fatalf("%q: %v", text, err)
		}
		return document.Top
	}
	for seed := range 1000 {
		text := rapid.Custom(oddlySpaced).Example(seed)
		before := keysOf([]byte(text))
		added, err := add("top", "new")([]byte(text))
		if err != nil || len(keysOf(added)) != len(before)+1 || strings.Count(string(added), "note") != strings.Count(text, "note") {
			t.Fatalf("%q became %q, %v", text, added, err)
		}
		if back, err := remove("top", "new")(added); err != nil || len(keysOf(back)) != len(before) || strings.Count(string(back), "note") != strings.Count(text, "note") {
			t.Fatalf("%q came back as %q, %v", text, back, err)
		}
		for key := range before {
			if got, err := remove("top", key)(added); err != nil || len(keysOf(got)) != len(before) || keysOf(got)[key] != nil {
				t.Fatalf("%q without %s is %q, %v", added, key, got, err)
			}
		}
	}
}
