package review

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

var (
	diagnostic = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(.+?):(\d{1,9})(?::\d+)?(?::|\s|$)\s*(.*)$`) })
	colour     = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\x1b\[[0-9;]*[mK]`) })
)

// parseLines reads a linter's "path:line: message" lines, and keeps those in changed files. It also
// reports whether any line was about a file of the repository: a time of day, or a stack trace through
// the linter's own code, has the same shape and shows only that the linter broke.
func (p Panel) parseLines(output string) (findings []Finding, located bool) {
	seen := map[Finding]bool{}
	paths := map[string]string{}
	changed := map[string]bool{}
	for _, path := range p.Changed {
		changed[path] = true
	}
	for line := range strings.Lines(colour().ReplaceAllString(output, "")) {
		m := diagnostic().FindStringSubmatch(strings.TrimSpace(line))
		if m == nil {
			continue
		}
		path, known := paths[m[1]]
		if !known {
			path = p.repositoryPath(m[1])
			paths[m[1]] = path
		}
		located = located || path != ""
		number, _ := strconv.Atoi(m[2]) // at most nine digits
		f := Finding{Severity: "major", Path: path, Line: number, Summary: cmp.Or(m[3], "reported with no message")}
		if changed[path] && !seen[f] {
			seen[f] = true
			findings = append(findings, f)
		}
	}
	return findings, located
}

// repositoryPath turns a path as a tool wrote it into the repository's name for that file, or "".
func (p Panel) repositoryPath(written string) string {
	for {
		if path := p.find(written); path != "" {
			return path
		}
		// Tools put their name or a level first: "vet: ./a.go", "[ERROR] /src/A.java".
		_, rest, found := strings.Cut(written, " ")
		if !found || len(written) > 4096 {
			return ""
		}
		written = rest
	}
}

func (p Panel) find(written string) string {
	path := filepath.Clean(written)
	if filepath.IsAbs(path) {
		// The root, or the tool's view of it, may be behind a symbolic link.
		root, _ := filepath.EvalSymlinks(p.Dir)
		root, _ = filepath.Abs(root)
		dir, _ := filepath.EvalSymlinks(filepath.Dir(path))
		if path, _ = filepath.Rel(root, filepath.Join(dir, filepath.Base(path))); dir == "" {
			return ""
		}
	}
	if !filepath.IsLocal(path) {
		return ""
	}
	name := filepath.ToSlash(path)
	if info, err := os.Stat(filepath.Join(p.Dir, path)); slices.Contains(p.Changed, name) || (err == nil && !info.IsDir()) {
		return name
	}
	// A command that begins with "cd web" names files from there.
	if i := slices.IndexFunc(p.Changed, func(c string) bool { return strings.HasSuffix(c, "/"+name) }); i >= 0 {
		return p.Changed[i]
	}
	return ""
}
