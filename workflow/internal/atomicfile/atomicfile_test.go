package atomicfile

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestWriteKeepsModeAndLink(t *testing.T) {
	dir := t.TempDir()
	target, link := filepath.Join(dir, "target"), filepath.Join(dir, "link")
	if err := errors.Join(os.WriteFile(target, []byte("old"), 0o600), os.Symlink("target", link), Write(link, []byte("new"), 0o666)); err != nil {
		t.Fatal(err)
	}
	data, _ := os.ReadFile(target)
	info, _ := os.Stat(target)
	to, _ := os.Readlink(link)
	entries, _ := os.ReadDir(dir)
	if string(data) != "new" || info.Mode().Perm() != 0o600 || to != "target" || len(entries) != 2 {
		t.Errorf("content %q, mode %v, link to %q, %d files", data, info.Mode(), to, len(entries))
	}
}

func TestWriteThroughALinkToNothing(t *testing.T) {
	dir := t.TempDir()
	if err := errors.Join(os.Symlink("a/b", filepath.Join(dir, "link")), Write(filepath.Join(dir, "link"), []byte("new"), 0o666)); err != nil {
		t.Fatal(err)
	}
	if data, _ := os.ReadFile(filepath.Join(dir, "a", "b")); string(data) != "new" {
		t.Errorf("got %q", data)
	}
	loop := filepath.Join(dir, "loop")
	if err := os.Symlink("loop", loop); err != nil || Write(loop, nil, 0o666) == nil {
		t.Errorf("a link to itself was written (%v)", err)
	}
}
