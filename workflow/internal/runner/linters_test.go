package runner

import "testing"

func TestObjections(t *testing.T) {
	t.Parallel()
	for output, want := range map[string]int{
		"/w/src/a.js\n  3:7  error  Unexpected constant condition\n  4:1  warning  Unused\n\n2 problems": 3,
		"standard: Use the style\n  /w/src/a.js:3:7: Unexpected constant condition":                      1,
		"Checking formatting...\n[warn] src/a.js\n[warn] Code style issues found":                        1,
		"SIM223 Use False\n --> src/a.js:3:8":                                                            1,
		"src/a.js:3: error: Incompatible return value type":                                              1,
		"src/a.js(3,7): error TS2322":                                                                    1,
		"would reformat /w/src/a.js":                                                                     1,
		"In src/a.js line 3:":                                                                            1,
		"a.js\n":                                                                                         1,
		"/w/src/a.js:3\n  throw e\nError: no\n    at f (/w/src/a.js:3:7)\n    at /w/src/a.js:9:1":        0,
		"src/a.js:3:in 'f': undefined method":                                                            0,
		"FAIL: src/a.js printed 3":                                                                       0,
		"src/data.js:3:7: Unexpected":                                                                    0,
	} {
		if got := Objections(output, "src/a.js"); got != want {
			t.Errorf("%q: got %d, want %d", output, got, want)
		}
	}
}
