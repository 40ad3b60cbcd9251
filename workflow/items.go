package workflow

import (
	"context"
	"strings"
	"sync"

	"github.com/specgate/specgate/specdocs"
	"github.com/specgate/specgate/workflow/internal/specfolder"
)

// ItemsRequest says where to look for spec folders.
type ItemsRequest struct {
	// Paths are spec folders, files in them, folders to search, or the names of spec folders. With
	// none, the whole repository is searched, or outside one, the nearest folder that keeps specs.
	Paths []string
}

// ItemList is the spec folders that were found, in the order of their paths.
type ItemList struct {
	Items []ItemSummary `json:"items"`
}

// ItemSummary is where one spec folder stands.
type ItemSummary struct {
	Item   string          `json:"item"`
	Title  string          `json:"title"`
	Dir    string          `json:"dir"`
	Layout specdocs.Layout `json:"layout"`
	// Managed is set for a folder with a ledger. Without one, Tier is 0, Phase is that of a hand-kept
	// log if there is any, and Phase and Done are the author's claims.
	Managed  bool      `json:"managed"`
	Phase    string    `json:"phase"`
	Tier     int       `json:"tier"`
	Tasks    int       `json:"tasks"`
	Done     int       `json:"done"`
	Dropped  int       `json:"dropped"`
	Findings []Finding `json:"findings"`
}

// Items finds the spec folders of every layout, and judges each as Check does. It needs no
// repository and no config.
func (e *Engine) Items(ctx context.Context, req ItemsRequest) (*ItemList, error) {
	summaries, err := eachFolder(ctx, e, req.Paths, func(f specfolder.Folder, _ int) ItemSummary { return summaryOf(f) })
	if err != nil {
		return nil, publicError(err)
	}
	return &ItemList{Items: summaries}, nil
}

// eachFolder calls op, on all cores, for each folder that paths lead to. op is told how many there are.
func eachFolder[T any](ctx context.Context, e *Engine, paths []string, op func(f specfolder.Folder, total int) T) ([]T, error) {
	trees := &specfolder.Trees{Dir: e.dir}
	defer trees.Close()
	groups, err := findFolders(trees, paths)
	if err != nil {
		return nil, err
	}
	total := 0
	for _, g := range groups {
		if total += len(g.dirs); g.tree.ConfigErr != nil {
			return nil, g.tree.ConfigErr
		}
	}
	all := make([]T, 0, total)
	for _, g := range groups {
		own := sync.OnceValue(func() string { return branchItem(g.tree) })
		results, err := specfolder.Visit(ctx, g.dirs, func(dir string) (result T) {
			measured(readAnyway(g.tree, dir), own, func(f specfolder.Folder) { result = op(f, total) })
			return result
		})
		if err != nil {
			return nil, err
		}
		all = append(all, results...)
	}
	return all, nil
}

// readAnyway gives a folder that cannot be listed as an empty one, with the reason.
func readAnyway(tree *specfolder.Tree, dir string) specfolder.Folder {
	f, err := tree.Read(dir)
	if err != nil {
		f.Spec, f.Err = &specdocs.Spec{}, err
	}
	return f
}

// summaryOf copies what it takes from the documents, so that they can be freed.
func summaryOf(f specfolder.Folder) ItemSummary {
	s := ItemSummary{Item: folderID(f), Title: strings.Clone(f.Spec.Title), Dir: f.Shown(f.Dir), Layout: f.Spec.Layout, Findings: folderFindings(f)}
	s.Managed = f.Item != nil || f.Err != nil && f.Managed(f.Dir)
	if it := f.Item; it != nil {
		s.Title, s.Phase, s.Tier = it.State.Item.Title, string(it.Phase()), it.State.Assessment.Tier
		if it.Measured {
			s.Tier = it.Tier().Level
		}
	} else if f.Spec.Log != nil {
		s.Phase = strings.Clone(f.Spec.Log.Phase)
	}
	for _, task := range tasksOf(f) {
		s.Tasks++
		switch task.Status {
		case specdocs.Done:
			s.Done++
		case specdocs.Dropped:
			s.Dropped++
		}
	}
	return s
}
