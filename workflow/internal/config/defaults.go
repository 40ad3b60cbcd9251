package config

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"time"
)

const (
	// Version is the newest config format that this build reads.
	Version = 1

	policyGlob    = ".specgate/**"
	criticTimeout = 10 * time.Minute
)

// Default returns the policy of a repository that has no config file.
func Default() *Config {
	return &Config{
		Version:      Version,
		Specs:        "docs/specs",
		Capabilities: "docs/capabilities",
		Decisions:    "docs/decisions",
		Git:          Git{Commit: "auto", Branch: "specgate/{{id}}", Message: "docs(spec): {{subject}}"},
		Tests: Tests{
			Files:   defaultTestFiles(),
			Reports: Globs{"junit*.xml", "report.xml", "{reports,test-results,test-reports}/**/*.xml", "{build,*/build}/test-results/**/*.xml", "{target,*/target}/{surefire-reports,failsafe-reports}/*.xml"},
			Timeout: 10 * time.Minute,
			Mutants: Mutants{Max: 20, Time: 2 * time.Minute},
		},
		Risk:      Risk{Default: 3, Minimum: 1, Sensitive: defaultSensitive(), LargeDiff: 800, ChoreMax: 50, SignOffTier: 4},
		Reviews:   Reviews{MaxRounds: 3, BlockAt: "major"},
		Approvals: Approvals{Accept: []string{"terminal", "signed", "review"}},
		Run:       Run{Worker: Agent{Timeout: 30 * time.Minute}, Attempts: 3, MaxTime: 4 * time.Hour},
	}
}

func defaultSensitive() Globs {
	return Globs{
		policyGlob, ".github/workflows/**", "**/CODEOWNERS",
		"**/*[Ss]chema*",
		// Three patterns, so that "author" stays ordinary while "authorize" does not.
		"**/*[Aa]uth", "**/*[Aa]uth[!o]*", "**/*[Aa]uthori[sz]*",
		"**/*[Ss]ecret", "**/*[Ss]ecret[!a]*", "**/*[Cc]redential*",
		"**/.env", "**/.env.*", "**/*.pem",
	}
}

func defaultTestFiles() Globs {
	return Globs{
		"**/*_test.*", "**/*_spec.rb", "**/test_*.{py,sh,rb}", "**/conftest.py", "**/tests.{py,rs}",
		"**/*.{test,spec}.*", "**/*{Test,Tests}.{java,kt,cs,php,swift,scala}", "**/*.bats", "test.{js,mjs,cjs,sh,py}",
		"**/test", "**/tests", "**/testdata", "**/__tests__", "**/__snapshots__", "**/__fixtures__",
		"**/__mocks__", "**/{fixtures,test-data,test_data}", "**/*.{snap,golden}", "**/*.Tests", "**/*IT.java",
		"**/spec/**/*.rb", "**/t/**/*.{t,pl,pm}", "**/*{_tests,_unittest,-test}.{c,cc,cpp,js,ts,py,rs,sh}",
		"**/test{,-,_}{util,helper}{,s}", "**/test_*.{c,cc,cpp}", "{test,tests}.{c,cc,cpp,ts}",
		"**/*_spec.{js,jsx,mjs,cjs,ts,tsx,lua,sh}", "**/spec/**/*[sS]pec.{js,jsx,mjs,cjs,ts,tsx}", "spec/helpers/**/*.{js,mjs,cjs,ts}",
	}
}

// fill sets the defaults that depend on other keys or belong to list entries.
func (c *Config) fill() {
	c.Specs, c.Capabilities, c.Decisions = path.Clean(c.Specs), path.Clean(c.Capabilities), path.Clean(c.Decisions)
	// A list that leaves the policy out would let a branch change its gates unseen.
	if !slices.Contains(c.Risk.Sensitive, policyGlob) {
		c.Risk.Sensitive = append(c.Risk.Sensitive, policyGlob)
	}
	if c.Risk.Default > 0 { // anything lower is refused, not raised
		c.Risk.Default = max(c.Risk.Default, c.Risk.Minimum)
	}
	for i := range c.Checks {
		c.Checks[i].fill(numbered("check", i), c.Tests.Timeout)
	}
	for i := range c.Gates {
		c.Gates[i].fill(numbered("gate", i), c.Tests.Timeout)
		c.Gates[i].Phase = cmp.Or(c.Gates[i].Phase, "verification")
	}
	for i := range c.Reviews.Critics {
		critic := &c.Reviews.Critics[i]
		critic.Name = cmp.Or(critic.Name, critic.Harness, numbered("critic", i))
		critic.Format = cmp.Or(critic.Format, "verdict")
		critic.Timeout = cmp.Or(critic.Timeout, criticTimeout)
	}
	for i := range c.Phases {
		phase := &c.Phases[i]
		phase.After = cmp.Or(phase.After, "design")
		phase.Document = cmp.Or(phase.Document, phase.Name+".md")
	}
}

func numbered(noun string, index int) string { return noun + "-" + strconv.Itoa(index+1) }
