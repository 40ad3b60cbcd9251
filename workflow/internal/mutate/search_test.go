package mutate

import (
	"fmt"
	"strings"
	"testing"

	"github.com/specgate/specgate/workflow/internal/ledger"
)

func TestASearchGoesByWhatWasMissed(t *testing.T) {
	const guarded = "def f(a):\n  g(a)\n  if a.odd:\n    h(a)\n    i(a)\n"
	const refusing = "def f(a):\n  g(a)\n  if a.odd or a.late:\n    raise E\n"
	for name, c := range map[string]struct {
		src    string
		most   int
		caught string // the tests catch a fault whose line is in this list
		want   string
	}{
		"a block that no test needs is one gap":      {guarded, 20, "2", "2 statement dropped, 3 condition never true"},
		"with nothing caught, three are tried":       {guarded, 20, "", "2 statement dropped, 3 condition never true, 4 statement dropped"},
		"even in one line":                           {"def f(a):\n  return a + b > c\n", 20, "", "2 opposite used, 2 result changed, 2 boundary moved"},
		"a block that is needed is looked into":      {guarded, 20, "2 3 4", "2 statement dropped, 3 condition never true, 4 statement dropped, 5 statement dropped, 3 condition negated"},
		"the same line twice is one gap":             {"def f():\n  g()\n  h()\ndef i():\n  h()\n", 20, "2", "2 statement dropped, 5 statement dropped"},
		"two of many alike are enough":               {"def f():\n  g()\n  h('a')\n  h('b')\n  h('c')\n  i('d')\n", 20, "2", "2 statement dropped, 3 statement dropped, 4 statement dropped, 6 statement dropped"},
		"or three, with nothing caught":              {"def f():\n  h(1)\n  h(2)\n  h(MOST)\n  h(4)\n", 20, "", "2 statement dropped, 3 statement dropped, 4 statement dropped"},
		"a shortcut that is taken is left on":        {"def f(a):\n  if not a:\n    return b\n", 20, "2 3", "2 condition negated, 3 result changed"},
		"a shortcut that is not taken is one gap":    {"def f(a):\n  if not a:\n    return b\n", 20, "2", "2 condition negated, 3 result changed"},
		"any early return may be a shortcut":         {"def f(a):\n  if g(a):\n    return b\n", 20, "2 3", "2 condition negated, 3 result changed"},
		"a refusal that no test asks for is one gap": {refusing, 20, "2 3", "2 statement dropped, 3 condition negated, 4 error swallowed"},
		"one that a test asks for needs each reason": {refusing, 20, "2 3 4", "2 statement dropped, 3 condition negated, 4 error swallowed, 3 opposite used, 3 condition never true, 3 condition never true"},
		"indirect ones make up three verdicts":       {"a = 2\nb = 2\nc = 2\ng()\n", 20, "1 2 4", "4 statement dropped, 1 value changed, 2 value changed"},
		"and one for a function that has none":       {"f()\ng()\nh()\ndef i():\n  a = 2\n  b = 2\n", 20, "1 2 3 5", "1 statement dropped, 2 statement dropped, 3 statement dropped, 5 value changed"},
		"a thorough search takes them all":           {"a = 2\nb = 2\nc = 2\ng()\n", ledger.Thorough, "1 2 4", "4 statement dropped, 1 value changed, 2 value changed, 3 value changed"},
		"a thorough search takes every line":         {guarded, ledger.Thorough, "2", "2 statement dropped, 3 condition never true, 4 statement dropped, 5 statement dropped"},
		"a thorough search takes the arid ones last": {"timeout = 3\ntries = 3\n", ledger.Thorough, "", "2 value changed, 1 value changed"},
		"any other leaves them out":                  {"timeout = 3\ntries = 3\n", ledger.Thorough - 1, "", "2 value changed"},
	} {
		var tried []string
		search := NewSearch(Spread(ofNewFile("a.py", c.src)), c.most)
		for m := range search.All() {
			if tried = append(tried, fmt.Sprint(m.Line, " ", m.Kind)); among(fmt.Sprint(m.Line), c.caught) {
				search.Caught(m)
			} else {
				search.Missed(m)
			}
		}
		if got := strings.Join(tried, ", "); got != c.want {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestAFileThatNoTestRunsWaitsForTheOthers(t *testing.T) {
	mutants := append(ofNewFile("a.py", "a()\nb()\nc()\nd()\n"), ofNewFile("b.py", "e()\nf()\ng()\nh()\ni()\n")...)
	for _, c := range []struct {
		most         int
		caught, want string
	}{{20, "e f g h i", "aebfcghi, 1 left"}, {20, "", "aebfcgdhi, 0 left"}, {20, "d", "aebfcgd, 2 left"}, {ledger.Thorough, "e f g h i", "aebfcghid, 0 left"}} {
		got, search := "", NewSearch(Spread(mutants), c.most)
		for m := range search.All() {
			if got += m.Before[:1]; among(m.Before[:1], c.caught) {
				search.Caught(m)
			} else {
				search.Missed(m)
			}
		}
		if got = fmt.Sprintf("%s, %d left", got, search.Finer()); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestASearchCountsWhatItLeavesToAThoroughOne(t *testing.T) {
	for most, want := range map[int]int{20: 2, ledger.Thorough: 0} {
		search := NewSearch(Spread(ofNewFile("a.py", "f()\ng()\nh()\ntries = 2\ntimeout = 3\n")), most)
		for m := range search.All() {
			search.Caught(m)
		}
		if got := search.Finer(); got != want {
			t.Errorf("with at most %d, got %d", most, got)
		}
	}
}
