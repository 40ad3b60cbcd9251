//go:build unix

package runner

import (
	"path/filepath"
	"testing"

	"github.com/specgate/specgate/workflow/internal/config"
)

func TestRecordedBuildTools(t *testing.T) { playStory(t, "recorded") }

func TestJUnitVerdicts(t *testing.T) {
	const own, code = "\n\tat a.SlugTest.squeezes(SlugTest.java:4)", "\n\tat a.Slug.of(Slug.java:9)"
	for body, want := range map[string]Verdict{
		`<flakyError/><flakyFailure/>`:                                                                    Passed,
		`<failure/><rerunError type="java.lang.NoClassDefFoundError"/>`:                                   Failed,
		`<error type="java.lang.NoClassDefFoundError"/>`:                                                  Unable,
		`<error message="failed on setup with &quot;fixture 'db' not found&quot;"/>`:                      Unable,
		`<error>java.lang.NoSuchMethodError: of` + own + `</error>`:                                       Unable,
		`<error>java.lang.NoSuchMethodError: of` + code + own + `</error>`:                                Failed,
		`<error>java.io.FileNotFoundException: app.ini` + code + own + `</error>`:                         Failed,
		`<error>java.io.FileNotFoundException: src/test/a.txt` + code + own + `</error>`:                  Unable,
		`<error>java.lang.RuntimeException` + own + "\nCaused by: NoSuchFileException" + own + `</error>`: Unable,
		`<error>java.lang.NullPointerException: "java.lang.Class.getResource(String)"` + own + `</error>`: Unable,
		`<error>java.lang.NullPointerException` + own + `</error>`:                                        Failed,
		`<failure>java.lang.AssertionError` + "\n\tat a.SlugTest.lambda$squeezes$0(S.java:4)</failure>":   Failed,
		`<failure>java.lang.AssertionError` + "\n\tat a.SlugTest.connect(SlugTest.java:2)</failure>":      Unable,
		`<error>java.lang.StackOverflowError` + code + `</error>`:                                         Failed,
		`<error type="PHPUnit\Framework\RiskyTestError"/>`:                                                Passed,
		`<warning>Trying to configure method "of" which cannot be configured</warning>`:                   Skipped,
		"<error>Error: Class \"Slug\" not found\n\n/p/tests/Helper.php:3\n/p/tests/ATest.php:9</error>":   Unable,
		"<error>Error: Class \"Slug\" not found\n\n/p/src/Titles.php:3\n/p/tests/ATest.php:9</error>":     Failed,
	} {
		dir := t.TempDir()
		write(t, dir, "r.xml", `<testsuite><testcase classname="a.SlugTest" name="squeezes()">`+body+`</testcase></testsuite>`)
		got := readReport(filepath.Join(dir, "r.xml")).tests
		if len(got) != 1 || got[0] != (Test{"a.SlugTest squeezes", want}) {
			t.Errorf("%s: got %v, want %s", body, got, want)
		}
	}
}

func TestJUnitNames(t *testing.T) {
	for want, c := range map[string]testCase{
		"suite works":             {Name: "works"},
		"a.B.works":               {Classname: "a.B", Name: "a.B.works"},
		"a.B works[a.Row@, 2]":    {Classname: "a.B", Name: "works[a.Row@1b6d3586, 2]"},
		"a.B mails me@facade.org": {Classname: "a.B", Name: "mails me@facade.org"},
	} {
		if got := c.fullName("suite"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestReportsOfDependenciesAreNotRead(t *testing.T) {
	const command = `mkdir -p node_modules/a b; echo '<testsuite><testcase name="theirs"/></testsuite>' > node_modules/a/r.xml
		echo '<testsuite><testcase name="ours"/></testsuite>' > b/r.xml`
	if got := account(run(t, Job{Command: command, Reports: config.Globs{"**/r.xml"}})); got != "pass, named\npassed ours" {
		t.Errorf("got %s", got)
	}
}
