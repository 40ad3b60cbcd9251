package runner

import (
	"strings"
	"testing"
)

func TestOnlyTheLogsOfPassingGoTestsAreDropped(t *testing.T) {
	const printed = `=== RUN   TestA
=== RUN   TestA/good
=== PAUSE TestA/good
=== RUN   TestA/bad
    a_test.go:9: got 1
        want 2
=== CONT  TestA/good
    a_test.go:5: noise
        --- FAIL: TestQuoted (0.00s)
        
printed directly
--- FAIL: TestA (0.00s)
    --- PASS: TestA/good (0.00s)
    --- FAIL: TestA/bad (0.00s)
=== RUN   TestSkip
    a_test.go:20: no database
--- SKIP: TestSkip (0.00s)
=== RUN   TestCutShort
    a_test.go:30: last words
`
	const want = `printed directly
--- FAIL: TestA (0.00s)
    --- PASS: TestA/good (0.00s)
    a_test.go:9: got 1
        want 2
    --- FAIL: TestA/bad (0.00s)
    a_test.go:20: no database
--- SKIP: TestSkip (0.00s)
    a_test.go:30: last words
`
	shown := func(plan goPlan, cut int) string {
		var stream strings.Builder
		out := newOutput(&stream, plan)
		for _, part := range []string{printed[:cut], printed[cut:]} {
			if _, err := out.Write([]byte(part)); err != nil {
				t.Fatal(err)
			}
		}
		out.finish()
		return stream.String()
	}
	for cut := range len(printed) {
		if got := shown(goPlan{}, cut); got != want {
			t.Fatalf("cut at %d:\n%s", cut, got)
		}
		if got := shown(goPlan{verbose: true}, cut); got != printed {
			t.Fatalf("with -v, cut at %d:\n%s", cut, got)
		}
	}
}
