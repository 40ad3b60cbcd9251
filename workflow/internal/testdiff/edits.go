package testdiff

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/specgate/specgate/workflow/internal/repo"
	"github.com/specgate/specgate/workflow/internal/runner"
)

// weakens reports whether a test file loses or changes a line, or gains one that can end it early.
func weakens(f repo.FileChange, renames map[string]string) bool {
	added := addedLines(f)
	removed := slices.DeleteFunc(removedLines(f), func(line string) bool {
		for old, now := range renames {
			if slices.Contains(added, strings.Replace(line, old, now, 1)) {
				return true
			}
		}
		return false
	})
	return f.Binary || len(removed) > 0 || disarmed(f) || slices.ContainsFunc(added, func(line string) bool {
		return slices.Contains([]string{"true", ":", "exit", "exit 0", "/*", "if false {", "if False:", "sys.exit(0)", "os.Exit(0)", "process.exit(0)"}, strings.TrimSuffix(line, ";"))
	})
}

// disarmed reports whether a shell script could fail, and no longer can.
func disarmed(f repo.FileChange) bool {
	cannotFail := func(src []byte) bool { return runner.CannotFail("sh script", func(string) []byte { return src }) }
	return path.Ext(f.Path) == ".sh" && cannotFail(f.New()) && !cannotFail(f.Old())
}

func addedLines(f repo.FileChange) []string { return linesNotIn(f.Path, f.New(), f.Old()) }

func removedLines(f repo.FileChange) []string { return linesNotIn(f.Path, f.Old(), f.New()) }

// linesNotIn returns the lines that a has more often than b, by their substance.
func linesNotIn(file string, a, b []byte) []string {
	counts := map[string]int{}
	for line := range bytes.Lines(b) {
		counts[substance(file, line)]++
	}
	var extra []string
	for line := range bytes.Lines(a) {
		text := substance(file, line)
		if counts[text]--; counts[text] < 0 && text != "" {
			extra = append(extra, text)
		}
	}
	return extra
}

// substance is a line without what adding a test beside it may change: a final comma, and in source
// code a formatter's alignment, comments and imports.
func substance(file string, line []byte) string {
	text := strings.TrimSuffix(string(bytes.TrimSpace(line)), ",")
	if !isSource(file) {
		return text
	}
	starts := func(prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(text, p) })
	}
	switch {
	case starts("// ", "# ", "import ", "from ", "use "),
		starts("const ") && strings.Contains(text, "= require(") && strings.Count(text, "(") == 1,
		path.Ext(file) == ".go" && starts(`"`) && strings.Count(text, `"`) == 2 && bytes.HasSuffix(bytes.TrimSpace(line), []byte(`"`)):
		return ""
	}
	return unaligned(text)
}

// unaligned folds each run of spaces that is outside quotes.
func unaligned(text string) string {
	var b strings.Builder
	var quote, last rune
	for _, r := range text {
		switch {
		case quote == 0 && r == ' ' && last == ' ':
			continue
		case quote == 0 && strings.ContainsRune("\"'`", r):
			quote = r
		case r == quote && last != '\\':
			quote = 0
		}
		b.WriteRune(r)
		last = r
	}
	return b.String()
}
