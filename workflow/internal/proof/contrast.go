package proof

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/specgate/specgate/workflow/internal/gate"
	"github.com/specgate/specgate/workflow/internal/ledger"
	"github.com/specgate/specgate/workflow/internal/runner"
	"github.com/specgate/specgate/workflow/internal/testdiff"
	"github.com/specgate/specgate/workflow/internal/testrun"
)

// Sides are the runs of one check.
type Sides struct {
	// Here has the branch's tests and code, and Base the base's.
	Here, Base testrun.Execution
	// Written has the base's tests and the branch's code. It is nil where Here is as good.
	Written *testrun.Execution
	// Renames are as testdiff.Renames gives them. Disarmed is set if the check cannot fail here.
	Renames  map[string]string
	Disarmed bool
}

// Contrast says what the branch has made of the tests that a check runs on the base.
func Contrast(s Sides) ledger.Comparison {
	c := ledger.Comparison{Check: s.Here.Job.Name}
	if !s.Here.Run.OK() {
		if c.Inherited, c.Fresh, c.Unknown = failures(s.Here, s.Base); len(c.Inherited) == 0 || len(c.Fresh) > 0 {
			return c // the check blocks, and what it did not get to says nothing
		}
	}
	passed := s.Base.Tests.With(runner.Passed)
	switch outcome := s.Base.Run.Outcome; {
	case len(passed) > 0 && (s.Here.Named || s.Here.Run.Format == "" || s.Here.Run.Passed < s.Base.Run.Passed):
	case s.Base.Run.OK() && s.Written != nil && !s.Written.Run.OK() && (s.Disarmed || s.Here.Run.Passed < s.Base.Run.Passed):
		c.Hidden = []string{"the check " + c.Check}
		return c
	case s.Base.Run.OK() && s.Written != nil && !s.Written.Run.OK():
		c.Broken = []string{"the check " + c.Check}
		return c
	case s.Here.Named && len(c.Inherited) == 0 && !s.Base.Named && !slices.Contains([]runner.Outcome{runner.Pass, runner.NoTests, runner.NotFound}, outcome):
		c.Unknown = "on the base it " + gate.Failure(s.Base.Run)
		return c
	default:
		return c
	}
	s.sort(passed, &c)
	return c
}

// failures parts the failing tests into those that fail in the same way on the base, and the rest.
func failures(here, base testrun.Execution) (inherited, fresh []string, unknown string) {
	switch {
	case !here.Named, here.Run.Outcome != runner.Fail && here.Run.Outcome != runner.BuildFailed:
		return nil, nil, "it does not name all that fails"
	case len(here.Tests.With(runner.Passed, runner.Failed)) == 0:
		return nil, nil, "no test gives a verdict"
	case len(base.Tests) == 0 && !base.Run.OK() && base.Run.Outcome != runner.NoTests:
		return nil, nil, "on the base it " + gate.Failure(base.Run)
	}
	for _, name := range here.Tests.With(runner.Failed, runner.Unable) {
		if base.Tests[name] == here.Tests[name] {
			inherited = append(inherited, name)
		} else {
			fresh = append(fresh, name)
		}
	}
	return inherited, fresh, ""
}

// sort puts each test that passed on the base where it belongs.
func (s Sides) sort(passed []string, c *ledger.Comparison) {
	written := cmp.Or(s.Written, &s.Here)
	fresh := slices.DeleteFunc(s.Here.Tests.With(runner.Passed), func(name string) bool { return s.Base.Tests[name] != "" })
	renamed := renamer(s.Renames, fresh)
	for _, name := range passed {
		runs, as := verdictOf(s.Here.Tests, name) == runner.Passed, verdictOf(written.Tests, name)
		switch holds := as == runner.Passed || as == runner.Skipped; {
		case runs && holds:
		case runs && as == runner.Failed:
			c.Broken = append(c.Broken, name)
		case runs:
			c.Unbuilt = append(c.Unbuilt, name)
		case as != runner.Failed && s.Here.Tests[name] == "" && renamed(name):
		case holds:
			c.Gone = append(c.Gone, name)
		default:
			c.Hidden = append(c.Hidden, name)
		}
	}
}

// renamer returns a function that finds, once each, the new test that one which is gone has become. That
// has the same body, or the same name but for its place or for a number that changes from run to run.
func renamer(renames map[string]string, fresh []string) func(gone string) bool {
	free := map[string]int{}
	for _, name := range fresh {
		free[leaf(name)]++
	}
	return func(gone string) bool {
		candidates := []string{leaf(gone)}
		for old, now := range renames {
			if testdiff.Mentions(gone, old) {
				at := strings.LastIndex(gone, old)
				candidates = append(candidates, leaf(gone[:at]+now+gone[at+len(old):]))
			}
		}
		i := slices.IndexFunc(candidates, func(name string) bool { return free[name] > 0 })
		if i >= 0 {
			free[candidates[i]]--
		}
		return i >= 0
	}
}

// leaf is a test's name without its package, file or group, and without its long numbers.
func leaf(name string) string {
	return longNumber().ReplaceAllString(place().ReplaceAllString(name, ""), "#")
}

var (
	place = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:.*(?:::| > | › )|[^ ]*[/.][^ ]* |[^ \[(]*[.#])`)
	})
	longNumber = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[0-9a-f]*[0-9]{3}[0-9a-f]*`) })
)
