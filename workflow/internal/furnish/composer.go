package furnish

import (
	"encoding/json"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// composer replaces the copy that Composer may make of a package in a path repository by a link to the
// worktree's.
func (m *Room) composer() error {
	for _, file := range m.named("composer.json") {
		var manifest struct{ Repositories json.RawMessage }
		_ = json.Unmarshal([]byte(read(m.there(file))), &manifest) // Composer says what is wrong with it
		// The repositories are a list or a map, so each string is tried as a folder.
		for word := range strings.SplitSeq(string(manifest.Repositories), `"`) {
			found, _ := filepath.Glob(m.there(path.Join(path.Dir(file), word, "composer.json")))
			for _, source := range found {
				var p struct{ Name string }
				_ = json.Unmarshal([]byte(read(source)), &p)
				installed := m.there(path.Join(path.Dir(file), "vendor", p.Name))
				if !filepath.IsLocal(p.Name) || !isDir(installed) || !m.isCopy(resolve(installed)) {
					continue
				}
				if err := os.RemoveAll(installed); err != nil {
					return err
				}
				if err := os.Symlink(filepath.Dir(source), installed); err != nil {
					return err
				}
			}
		}
	}
	return nil
}
