package item

import (
	"io/fs"

	"github.com/specgate/specgate/workflow/internal/config"
	"github.com/specgate/specgate/workflow/internal/repo"
)

// ReadConfig returns the config in fsys, or the defaults if there is none.
func ReadConfig(fsys fs.FS) (*config.Config, error) {
	cfg, _, err := readConfig(fsys, config.Path)
	return cfg, err
}

// Inspect loads the item in dir from its files alone, as DocumentsOnly does. It needs no repository
// and shares nothing, so many items can be inspected at once. The item's Workspace has no Repo.
func Inspect(fsys fs.FS, local *config.Config, dir string) (*Item, error) {
	l, _, err := ReadLedger(fsys, dir)
	if err != nil {
		return nil, err
	}
	return (&Workspace{FS: fsys, Local: local}).assemble(dir, l, repo.Head{}, Options{DocumentsOnly: true})
}
