package workflow

import (
	"slices"

	"github.com/specgate/specgate/workflow/internal/item"
	"github.com/specgate/specgate/workflow/internal/specfolder"
)

// checkInProgress checks the spec folders that paths lie in, for a commit hook. Such a hook sees
// scaffolds, stale results, and a tree whose unstaged edits are put aside, and must let all those by.
func (e *Engine) checkInProgress(req CheckRequest) (*CheckResult, error) {
	if req.All || req.Item != "" || req.Base != "" || len(req.Paths) == 0 {
		return nil, refuse(CodeUsage, "give it the paths that changed, and nothing else", "--in-progress checks only the folders that paths lie in")
	}
	trees := &specfolder.Trees{Dir: e.dir}
	defer trees.Close()
	var findings []Finding
	seen := map[string]bool{}
	for _, name := range req.Paths {
		place, err := trees.At(name)
		if err == nil {
			err = place.ConfigErr
		}
		if err != nil {
			return nil, publicError(err)
		}
		dir, isItem := place.Folder()
		if !isItem || seen[place.Shown(dir)] {
			continue
		}
		seen[place.Shown(dir)] = true
		folder := readAnyway(place.Tree, dir)
		findings = append(findings, slices.DeleteFunc(folderFindings(folder), func(f Finding) bool {
			return folder.Item != nil && !item.IsDamage(f.Rule)
		})...)
	}
	return checkResult(len(seen), findings), nil
}
