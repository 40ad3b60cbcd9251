package runner

import (
	"cmp"
	_ "embed" // the plug-in
	"os"
	"path/filepath"
	"strings"
)

var (
	//go:embed plugins/sitecustomize.py
	pythonSite string
	//go:embed plugins/specgate_hook.py
	pythonHook string
	//go:embed plugins/specgate_journal.py
	pythonPlugin string
)

// pytestFallback has pytest 8 and later print each test's name. The plug-in takes it out again, so it
// only acts where a makefile has replaced PYTHONPATH. Asking for the plug-in with -p would break such a run.
const pytestFallback = "-o verbosity_test_cases=1"

func pythonProbe(s *scene) (func() tally, error) {
	site, siteErr := s.write("python/sitecustomize.py", []byte(pythonSite))
	_, hookErr := s.write("python/specgate_hook.py", []byte(pythonHook))
	_, pluginErr := s.write("python/specgate_journal.py", []byte(pythonPlugin))
	_, rootErr := s.write("python/root", []byte(s.root))
	dir, separator := filepath.Dir(site), string(os.PathListSeparator)
	s.setenv("PYTHONPATH", strings.TrimSuffix(dir+separator+s.getenv("PYTHONPATH"), separator))
	s.keep("PYTHONPATH", shellWord(dir)+strings.Replace(separator, ";", `\;`, 1)) // ~ is expanded only after a bare colon
	s.setenv("PYTEST_ADDOPTS", strings.TrimSpace(pytestFallback+" "+s.getenv("PYTEST_ADDOPTS")))
	return nil, cmp.Or(siteErr, hookErr, pluginErr, rootErr)
}

func isImportError(text string) bool {
	return hasPrefix(text, "ModuleNotFoundError: ", "ImportError: ", "SyntaxError: ", "IndentationError: ")
}

// pythonErrors reads the tracebacks that a runner prints, each under its test's title, for runs that the plug-in missed.
type pythonErrors struct {
	run     *absence
	title   string
	reading absence
	// verdicts holds, by title, what each traceback showed.
	verdicts map[string]Verdict
}

// begin ends the traceback that is being read, and starts another unless title is empty.
func (e *pythonErrors) begin(title string) {
	if e.title != "" && e.reading.only() {
		e.set(e.title, Unable)
	} else if e.title != "" {
		e.set(e.title, Failed)
	}
	e.title, e.reading = strings.Clone(title), absence{root: e.run.root}
}

func (e *pythonErrors) set(title string, verdict Verdict) {
	if e.verdicts == nil {
		e.verdicts = map[string]Verdict{}
	}
	// Tests in two files may share a title, and then neither may be taken for a verdict wrongly.
	if len(e.verdicts) < maxOpen && e.verdicts[title] != Unable {
		e.verdicts[strings.Clone(title)] = verdict
	}
}

func (e *pythonErrors) read(line, text string) {
	if e.title != "" {
		e.reading.readPython(line, text)
	}
}

// name gives a summary's counts the names that were printed. Where only failures were, the passes stay unnamed.
func (t *tally) name(tests Tests) {
	var named tally
	for name, verdict := range tests {
		named.record(name, verdict)
	}
	if len(tests) == 0 || named.passed > t.passed || named.failed+named.unable > t.failed {
		return
	}
	if named.failed+named.unable == 0 && t.failed > 0 {
		named.failed = t.failed
	}
	// A summary counts subtests, and a test twice if its teardown fails, so only its passes can be compared.
	t.tests, t.failed, t.unable = named.tests, named.failed, named.unable
	if named.passed == t.passed {
		t.skipped = named.skipped
	}
}
