//go:build !unix

package repo

import (
	"io/fs"
	"os"
	"path/filepath"
)

type folder struct{ path string }

func openRoot(path string) (folder, error) { return folder{path}, nil }

func (f folder) open(name string) (folder, error) {
	state, err := f.lstat(name)
	if err == nil && state.mode != modeFolder {
		err = fs.ErrNotExist
	}
	return folder{filepath.Join(f.path, name)}, err
}

func (f folder) close() {}

func (f folder) names() ([]string, error) {
	dir, err := os.Open(f.path)
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	return dir.Readdirnames(-1)
}

// lstat gives no times. Git's index holds no change time here, and a modification time can be set
// back, so every file is hashed.
func (f folder) lstat(name string) (diskState, error) {
	info, err := os.Lstat(filepath.Join(f.path, name))
	if err != nil {
		return diskState{}, err
	}
	return diskState{mode: modeOf(info)}, nil
}
