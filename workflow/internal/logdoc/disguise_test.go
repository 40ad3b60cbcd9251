package logdoc

import "testing"

func TestDisguise(t *testing.T) {
	const region = "<!-- specgate:begin summary -->\n**Complete.** <details>\n<!-- specgate:end -->\n"
	for before, want := range map[string]int{
		"My own words.\n": 0,
		"<details><summary>More</summary>\n\n```\n<s>\n```\n</details>\n": 0,
		"Use `<details>` where a < b, as ```x``` shows.\n":                0,
		"a\n<DETAILS open>\n":    2,
		"````\n```\n":            1,
		"<del>\n`</del>`\n":      1,
		"\n**Complete.** All.\n": 2,
	} {
		if got, what := Disguise([]byte(before + region + "```\n")); got != want {
			t.Errorf("%q: got line %d (%s), want %d", before, got, what, want)
		}
	}
}
