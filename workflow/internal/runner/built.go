package runner

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/specgate/specgate/workflow/internal/md"
)

// maxIdleFolders bounds the search for reports when nothing suggests that a build tool ran.
const maxIdleFolders = 200

// built finds the reports that a build tool leaves beside each module. It looks only after the run, so
// it tells this run's from an earlier one's by the file system's clock.
type built struct {
	root  string
	start time.Time
}

func watchBuilt(s *scene) (built, error) {
	info, err := os.Stat(s.scratch)
	if err != nil {
		return built{}, err
	}
	return built{root: resolved(s.root), start: info.ModTime()}, nil
}

// find lists the folders with this name. Unless thorough, it soon gives up outside a Maven project.
func (b built) find(name string, thorough bool) (found []string) {
	queue := []string{b.root}
	for visited := 0; len(queue) > 0 && (thorough || visited < maxIdleFolders); visited++ {
		dir := queue[0]
		queue = queue[1:]
		entries, _ := os.ReadDir(dir) // an unreadable folder holds no report of this run's
		for _, entry := range entries {
			switch child := filepath.Join(dir, entry.Name()); {
			case !entry.IsDir():
				thorough = thorough || entry.Name() == "pom.xml" && name == "target"
			case entry.Name() == name && !exists(filepath.Join(child, "pom.xml")):
				found = append(found, child)
			case !holdsNoModule(filepath.Base(dir), entry.Name()):
				queue = append(queue, child)
			}
		}
	}
	return found
}

func holdsNoModule(parent, name string) bool {
	return name[0] == '.' || slices.Contains([]string{"node_modules", "vendor", "venv", "site-packages", "obj"}, name) ||
		parent == "src" && (name == "main" || name == "test")
}

func exists(file string) bool {
	_, err := os.Stat(file)
	return err == nil
}

// read takes this run's reports in dir, and puts prefix before each test's name.
func (b built) read(dir, prefix string) (total tally) {
	entries, _ := os.ReadDir(dir) // most modules have no such folder
	for _, entry := range entries {
		if file := filepath.Join(dir, entry.Name()); hasPrefix(entry.Name(), "TEST-") && strings.HasSuffix(file, ".xml") && b.isFresh(file) {
			total.add(readReport(file))
		}
	}
	for i, test := range total.tests {
		total.tests[i].Name = md.Join(" ", prefix, test.Name)
	}
	return total
}

// isFresh takes a date in the future for an old file's too.
func (b built) isFresh(file string) bool {
	info, err := os.Stat(file)
	return err == nil && info.ModTime().After(b.start) && time.Until(info.ModTime()) < time.Minute
}

// module names the module whose output is in dir. The root's has no name.
func (b built) module(dir string) string {
	return filepath.ToSlash(strings.TrimPrefix(strings.TrimPrefix(filepath.Dir(dir), b.root), string(filepath.Separator)))
}

// orReported prefers the reports to the totals that were printed, unless a failure would be lost.
func (t tally) orReported(format string, reported tally) tally {
	if len(reported.formats) == 0 {
		return t
	}
	reported.formats = []string{format}
	if t.cause == BuildFailed { // one module's, since another has left reports
		reported.record(format+" build", Unable)
	}
	reported.add(t.beyond(reported))
	return reported
}
