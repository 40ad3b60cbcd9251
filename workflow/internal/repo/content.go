package repo

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"
)

const (
	// hugeSize is the size above which a file is compared by id alone. Stored digests depend on it.
	hugeSize = 8 << 20
	// textBudget bounds the text that a scan keeps in memory. The rest is read again when it is needed.
	textBudget = 32 << 20
)

// blob is a file's content, as far as a diff has use for it.
type blob struct {
	text         []byte
	binary, huge bool
	// dropped means that the text was over the budget.
	dropped bool
}

// newBlob applies git's own test: a NUL in the first 8000 bytes makes a file binary.
func newBlob(data []byte) blob {
	if bytes.IndexByte(data[:min(len(data), 8000)], 0) >= 0 {
		return blob{binary: true}
	}
	return blob{text: data}
}

// reading is what was found at a path on disk.
type reading struct {
	id   oid
	mode uint32
	blob
	// hasCR is set when converting line ends could change the content.
	hasCR bool
	err   error
}

// readFiles sets each file's mode and id from the disk, and returns the content that the index lacks.
func (r *Repo) readFiles(files []*file) (map[oid]blob, error) {
	readings := make([]reading, len(files))
	var next, kept atomic.Int64
	var workers sync.WaitGroup
	for range min(len(files), runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < len(files); i = int(next.Add(1)) - 1 {
				found := r.readFile(*files[i])
				if found.text != nil && (found.id == files[i].id || kept.Add(int64(len(found.text))) > textBudget) {
					found.blob = blob{dropped: true}
				}
				readings[i] = found
			}
		})
	}
	workers.Wait()
	for i, found := range readings {
		if found.err != nil {
			return nil, unreadable(files[i].path, found.err)
		}
	}
	if err := r.applyFilters(files, readings); err != nil {
		return nil, err
	}
	unstored := map[oid]blob{}
	for i, found := range readings {
		if found.id != files[i].id {
			unstored[found.id] = found.blob
		}
		files[i].id, files[i].mode = found.id, found.mode
	}
	return unstored, nil
}

func modeOf(info fs.FileInfo) uint32 {
	switch mode := info.Mode(); {
	case mode.IsRegular():
		return canonicalMode(0o100000 | uint32(mode.Perm()))
	case mode.IsDir():
		return modeFolder
	case mode&fs.ModeSymlink != 0:
		return modeSymlink
	}
	return 0
}

// readFile takes the file as the index has it, with no mode if it is untracked.
func (r *Repo) readFile(f file) (found reading) {
	path := r.abs(f.path)
	info, err := os.Lstat(path)
	if err == nil {
		switch found.mode = modeOf(info); found.mode {
		case modeFolder:
			found.mode = modeSubmodule
			found.id, err = submoduleID(path, f.id)
		case modeSymlink:
			var target string
			target, err = os.Readlink(path)
			found.text = []byte(filepath.ToSlash(target))
			found.id = r.hashObject("blob", found.text)
		case modeRegular, modeExecutable:
			found.mode = r.storedMode(found.mode, f.mode)
			err = r.readRegular(path, info.Size(), &found)
		}
	}
	if errors.Is(err, fs.ErrNotExist) {
		return reading{}
	}
	found.err = err
	return found
}

// storedMode allows for file systems that have no executable bit or no symbolic links.
func (r *Repo) storedMode(onDisk, tracked uint32) uint32 {
	fallback := uint32(modeRegular)
	if isRegular(tracked) {
		fallback = tracked
	}
	switch {
	case tracked == modeSymlink && !r.enabled("core.symlinks", true):
		return modeSymlink
	case onDisk != fallback && !r.enabled("core.fileMode", true):
		return fallback
	}
	return onDisk
}

func (r *Repo) readRegular(path string, size int64, found *reading) error {
	if size <= hugeSize {
		data, err := os.ReadFile(path)
		found.id, found.blob, found.hasCR = r.hashObject("blob", data), newBlob(data), bytes.IndexByte(data, '\r') >= 0
		return err
	}
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	h := r.newHash("blob", size)
	_, err = io.Copy(h, io.LimitReader(f, size))
	found.id, found.blob, found.hasCR = oid(h.Sum(nil)), blob{binary: true, huge: true}, true
	return err
}

// submoduleID returns the commit that is checked out. With uncommitted work on top, it returns an id
// that no commit has and that moves with every edit.
func submoduleID(dir string, recorded oid) (oid, error) {
	sub, err := openAt(dir)
	if sub == nil {
		if recorded == "" {
			return "", fs.ErrNotExist
		}
		return recorded, err
	}
	defer sub.Close()
	tree, err := sub.Scan()
	if err != nil {
		return "", err
	}
	head, err := sub.ref("HEAD")
	if head == "" || len(tree.uncommitted) > 0 {
		return sub.hashObject("uncommitted", []byte(head.String()+tree.Digest(nil))), err
	}
	return head, err
}
