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
	// Renames and Reworked are as testdiff gives them. Disarmed is set if the check cannot fail here.
	Renames, Reworked map[string]string
	Disarmed          bool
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

// failures parts the failing tests into those that fail on the base too, and the rest.
func failures(here, base testrun.Execution) (inherited, fresh []string, unknown string) {
	switch {
	case !here.Named, here.Run.Outcome != runner.Fail && here.Run.Outcome != runner.BuildFailed:
		return nil, nil, "it does not name all that fails"
	case len(here.Tests.With(runner.Passed, runner.Failed)) == 0:
		return nil, nil, "no test gives a verdict"
	case len(base.Tests) == 0 && !base.Run.OK() && base.Run.Outcome != runner.NoTests:
		return nil, nil, "on the base it " + gate.Failure(base.Run)
	}
	moved := onlyIn(base, here, runner.Failed)
	for _, name := range here.Tests.With(runner.Failed, runner.Unable) {
		if base.Tests[name] == here.Tests[name] || base.Tests[name] == "" && here.Tests[name] == runner.Failed && moved.take(name) {
			inherited = append(inherited, name)
		} else {
			fresh = append(fresh, name)
		}
	}
	if len(fresh) == 0 && here.Run.Failed > base.Run.Failed {
		return nil, inherited, "" // two tests share one of these names
	}
	return inherited, fresh, ""
}

// sort puts each test that passed on the base where it belongs.
func (s Sides) sort(passed []string, c *ledger.Comparison) {
	written := cmp.Or(s.Written, &s.Here)
	// The base's own tests change their names with a package's, and some have a port or a time in them.
	fresh, rehomed := onlyIn(s.Here, s.Base, runner.Passed), onlyIn(*written, s.Base, runner.Passed)
	for _, name := range passed {
		runs, as := verdictOf(s.Here.Tests, name) == runner.Passed, verdictOf(written.Tests, name)
		holds, left := as == runner.Passed || as == runner.Skipped, as != runner.Failed && s.Here.Tests[name] == ""
		switch {
		case runs && holds:
		case runs && as == runner.Failed:
			c.Broken = append(c.Broken, name)
		case runs:
			c.Unbuilt = append(c.Unbuilt, name)
		case left && (fresh.take(renamed(name, s.Renames)...) || (holds || rehomed.take(name)) && fresh.take(name)):
		case holds:
			c.Gone = append(c.Gone, name)
		case left && fresh.take(append(renamed(name, s.Reworked), name)...):
			c.Unbuilt = append(c.Unbuilt, name)
		default:
			c.Hidden = append(c.Hidden, name)
		}
	}
	if s.dropsScript() && len(gate.Listed(*c)) == 0 {
		c.Broken = []string{"the check " + c.Check}
	}
}

// dropsScript reports whether the check, as the base has it, now fails in something that is no named test.
func (s Sides) dropsScript() bool {
	return s.Base.Run.OK() && s.Written != nil && s.Written.Run.Outcome == runner.Fail && s.Written.Run.Failed == 0
}

// namesakes counts tests by their leaves, so that each can stand in for one other.
type namesakes map[string]int

// onlyIn gives the tests that have a verdict in one run, and are not in another at all.
func onlyIn(run, other testrun.Execution, verdict runner.Verdict) namesakes {
	found := namesakes{}
	for name, v := range run.Tests {
		if v == verdict && other.Tests[name] == "" {
			found[leaf(name)]++
		}
	}
	return found
}

// take uses up a namesake of the first name that has one.
func (n namesakes) take(names ...string) bool {
	i := slices.IndexFunc(names, func(name string) bool { return n[leaf(name)] > 0 })
	if i >= 0 {
		n[leaf(names[i])]--
	}
	return i >= 0
}

// renamed gives the names that a test may have now.
func renamed(test string, renames map[string]string) (names []string) {
	for old, now := range renames {
		if testdiff.Mentions(test, old) {
			at := strings.LastIndex(test, old)
			names = append(names, test[:at]+now+test[at+len(old):])
		}
	}
	slices.Sort(names)
	return names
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
