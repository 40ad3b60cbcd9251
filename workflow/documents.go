package workflow

import (
	"context"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/specgate/specgate/workflow/internal/item"
)

// DocumentsRequest asks for an item's Markdown files.
type DocumentsRequest struct {
	Item string
	// Name, a path within the item's folder, asks for that one file with its text.
	Name string
}

// DocumentList is an item's spec documents, its log and its evidence.
type DocumentList struct {
	Item  string   `json:"item"`
	Names []string `json:"names"`
	Text  string   `json:"text,omitempty"`
}

// Documents lists the Markdown files in an item's folder, or reads one. It follows no link.
func (e *Engine) Documents(_ context.Context, req DocumentsRequest) (*DocumentList, error) {
	return view(e, req.Item, item.Options{DocumentsOnly: true}, func(it *item.Item) (*DocumentList, error) {
		list := &DocumentList{Item: it.State.Item.ID, Names: []string{}}
		err := fs.WalkDir(it.FS, it.Dir, func(name string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() && path.Ext(name) == ".md" {
				list.Names = append(list.Names, strings.TrimPrefix(name, it.Dir+"/"))
			}
			return err
		})
		if err != nil || req.Name == "" {
			return list, err
		}
		if !slices.Contains(list.Names, req.Name) {
			return nil, refuse(CodeUsage, "ask without a name for the list", "%s has no document %q", list.Item, req.Name)
		}
		text, err := fs.ReadFile(it.FS, path.Join(it.Dir, req.Name))
		list.Names, list.Text = []string{req.Name}, string(text)
		return list, err
	})
}
