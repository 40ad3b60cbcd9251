// Package harnessfile edits the files that belong to a harness and to its user. An edit changes
// only the bytes that it must, and a file that cannot be understood is left alone.
package harnessfile

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"sync"

	"github.com/specgate/specgate/workflow/internal/atomicfile"
	"github.com/specgate/specgate/workflow/internal/refusal"
)

// Unfit says why a file is left alone. line is 0 when the fault has no one place.
func Unfit(line int, reason string) *refusal.Error {
	return refusal.New(refusal.Usage, "nothing was written; mend the file, and run this again", "%s", reason).At("", line)
}

// An Edit turns a file's content into what it should be. Nil stands for no file, both ways.
type Edit func(old []byte) ([]byte, error)

// Change is a file's content before and after an edit. Nil stands for no file.
type Change struct{ Old, New []byte }

// Changed reports whether there is anything to write.
func (c Change) Changed() bool {
	return !bytes.Equal(c.Old, c.New) || (c.Old == nil) != (c.New == nil)
}

// Plan works out an edit and writes nothing.
func Plan(path string, edit Edit) (Change, error) {
	old, err := read(path)
	if err != nil {
		return Change{}, err
	}
	edited, err := edit(bytes.Clone(old))
	if unfit, ok := errors.AsType[*refusal.Error](err); ok {
		unfit.Path = path
	}
	if err != nil {
		return Change{}, err
	}
	return Change{Old: old, New: edited}, nil
}

// writing keeps the workers of one process from losing each other's edits.
var writing sync.Mutex

// Apply edits a file atomically, keeping its mode and any symbolic link to it. A new file gets perm.
// A running harness rewrites its own files, so the edit is made again if the file moved under it.
func Apply(path string, perm fs.FileMode, edit Edit) (Change, error) {
	writing.Lock()
	defer writing.Unlock()
	for range 5 {
		change, err := Plan(path, edit)
		if err != nil || !change.Changed() {
			return change, err
		}
		if now, err := read(path); err != nil || (Change{change.Old, now}).Changed() {
			continue
		}
		if err := write(path, change.New, perm); err != nil {
			return Change{}, err
		}
		return change, nil
	}
	return Change{}, Unfit(0, "another program keeps changing the file").At(path, 0)
}

func read(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, Unfit(0, "this is not a regular file").At(path, 0)
	}
	return os.ReadFile(path)
}

func write(path string, data []byte, perm fs.FileMode) error {
	if data != nil {
		return atomicfile.Write(path, data, perm)
	}
	// The link is the user's own arrangement: what it points at goes, and it stays.
	target, err := atomicfile.Resolve(path)
	if err != nil {
		return err
	}
	return os.Remove(target)
}
