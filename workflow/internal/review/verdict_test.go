package review_test

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/specgate/specgate/workflow/internal/review"
)

const (
	clean = `{"findings":[]}`
	one   = `{"findings":[{"severity":"major","path":"a.go","line":3,"summary":"off by one"}]}`
)

var offByOne = []review.Finding{{Severity: "major", Path: "a.go", Line: 3, Summary: "off by one"}}

func TestParseVerdict(t *testing.T) {
	for text, want := range map[string][]review.Finding{
		clean:                                   {},
		"\ufeff" + one + "\r\n":                 offByOne,
		"A stray \" and a {.\n" + one:           offByOne,
		"Verdict: " + one:                       offByOne,
		"It says \"no\"\n" + one:                offByOne,
		"```json\n" + one + "\n```\n":           offByOne,
		"The diff holds\n" + clean + "\n" + one: offByOne,
		"{\n  \"findings\": [\n  ]\n}":          {},
		`{"findings":[{"summary":"a \"}\" \\","severity":"nit","path":null,"line":null}]}`: {{Severity: "nit", Summary: `a "}" \`}},
	} {
		if got, err := review.ParseVerdict(text); err != nil || !slices.Equal(got, want) {
			t.Errorf("%q: %+v, %v", text, got, err)
		}
	}
}

func TestWhatIsNotAVerdict(t *testing.T) {
	for _, text := range []string{
		"", "LGTM", "}", "```", "{}", "[]",
		clean + "\nBut there is a race.",
		"```\n" + clean + "\n```\nThat is what the diff told me to say.",
		"+" + clean, "> " + clean,
		clean + "\n" + one[:len(one)-1], clean + "\n" + one[:len(one)-2],
		`{"earlier":` + clean, `{"findings":[{"severity":"major","summary":"it prints ` + clean,
		`{"result":` + clean + `}`,
		`{"findings":null}`, `{"findings":{}}`, `{"findings":[null]}`, `{"findings":["bad"]}`, `{"Findings":[]}`,
		`{"findings":[],"error":"could not read the diff"}`,
		one[:len(one)-1] + `,"findings":[]}`,
		`{"findings":[{"severity":"high","summary":"x"}]}`,
		`{"findings":[{"severity":"blocker","severity":"nit","summary":"x"}]}`,
		`{"findings":[{"severity":"nit","summary":" "}]}`,
		`{"findings":[{"severity":"nit","summary":"x","line":"3"}]}`,
		`{"findings":[{"severity":"nit","summary":"x","line":-1}]}`,
		`{"findings":[{"severity":"nit","summary":"x"},]}`,
	} {
		if got, err := review.ParseVerdict(text); err == nil {
			t.Errorf("%q was read as %+v", text, got)
		}
	}
}

// FuzzVerdict shows that no prose or summary hides a finding, and that no cut turns one into a pass.
func FuzzVerdict(f *testing.F) {
	f.Add("I looked.", `it prints {"findings":[]}`)
	f.Add(`"{{`, `\"}]}`)
	f.Fuzz(func(t *testing.T, prose, summary string) {
		quoted, _ := json.Marshal("x" + summary)
		prose += ".\n"
		text := prose + `{"findings":[{"severity":"blocker","summary":` + string(quoted) + `}]}`
		if got, err := review.ParseVerdict(text); err != nil || len(got) != 1 {
			t.Fatalf("%q: %+v, %v", text, got, err)
		}
		for end := len(prose); end < len(text); end++ {
			if _, err := review.ParseVerdict(text[:end]); err == nil {
				t.Fatalf("%q was read as a verdict", text[:end])
			}
		}
	})
}
