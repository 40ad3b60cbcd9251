package furnish

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// mirror makes one folder a copy of another. It leaves alone a file that has the same size and time, so
// bringing a spare up to date costs little. It never writes through a link or into an existing file.
type mirror struct {
	ctx   context.Context
	moves moves
	// source is the top folder, with no link in its path.
	source string
	// slots limits the folders that are worked on at once.
	slots chan struct{}
	group sync.WaitGroup
	once  sync.Once
	err   error
}

// copyFolder gives the worktree its own copy of a folder of dependencies.
func (m *Room) copyFolder(ctx context.Context, source, target string) error {
	m.moves.add(source, target)
	m.repo.TakeSpare(m.dir, source, target)
	m.copied = append(m.copied, target)
	err := m.mirror(ctx, source, target)
	if err != nil && ctx.Err() == nil {
		// A test may have left the spare in a state that cannot be mended, such as read-only.
		if aside, failed := os.MkdirTemp(m.home, "spoilt"); failed == nil && os.Chmod(target, 0o700) == nil {
			err = cmp.Or(os.Rename(target, filepath.Join(aside, "copy")), m.mirror(ctx, source, target))
		}
	}
	return err
}

func (m *Room) mirror(ctx context.Context, source, target string) error {
	c := &mirror{ctx: ctx, moves: m.moves, source: resolve(source), slots: make(chan struct{}, 8)}
	c.start(c.source, target)
	c.group.Wait()
	return c.err
}

func (c *mirror) start(source, target string) {
	work := func() {
		if err := c.folder(source, target); err != nil {
			c.once.Do(func() { c.err = err })
		}
	}
	select {
	case c.slots <- struct{}{}:
		c.group.Go(func() { work(); <-c.slots })
	default:
		work()
	}
}

func (c *mirror) folder(source, target string) error {
	if err := c.ctx.Err(); err != nil {
		return err
	}
	// What cannot be read, the checkout's tests cannot read either.
	entries, _ := os.ReadDir(source)
	entries = slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return isCache(source, e.Name()) })
	old, err := os.ReadDir(target)
	if err != nil {
		if err := errors.Join(os.RemoveAll(target), os.Mkdir(target, 0o777)); err != nil {
			return err
		}
	}
	for _, o := range old {
		i, found := slices.BinarySearchFunc(entries, o.Name(), func(e fs.DirEntry, name string) int { return strings.Compare(e.Name(), name) })
		if !found || entries[i].Type() != o.Type() {
			if err := os.RemoveAll(filepath.Join(target, o.Name())); err != nil {
				return err
			}
		}
	}
	for _, entry := range entries {
		from, to := filepath.Join(source, entry.Name()), filepath.Join(target, entry.Name())
		var err error
		switch {
		case entry.IsDir():
			c.start(from, to)
		case entry.Type().IsRegular():
			err = c.moves.copyFile(from, to, holdsPaths(from))
		default:
			err = c.link(from, to)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// link makes a link lead to the counterpart of what the original leads to.
func (c *mirror) link(from, to string) error {
	text, err := os.Readlink(from)
	if err != nil {
		return nil // a socket or a pipe
	}
	aim := text
	if !filepath.IsAbs(aim) {
		aim = filepath.Join(filepath.Dir(from), text)
	}
	if _, inside := within(c.source, aim); !inside || filepath.IsAbs(text) {
		text, _ = c.moves.path(aim)
	}
	if old, _ := os.Readlink(to); old == text {
		return nil
	}
	return errors.Join(os.RemoveAll(to), os.Symlink(text, to))
}

// copyFile copies a file with its time. With relocate, it replaces the paths in one that is text.
func (ms moves) copyFile(from, to string, relocate bool) error {
	info, err := os.Stat(from)
	if err != nil {
		return nil // it has just been removed
	}
	if relocate && info.Size() <= maxText {
		if data, err := os.ReadFile(from); err == nil && bytes.IndexByte(data, 0) < 0 {
			if text := ms.text(string(data)); text != string(data) {
				return errors.Join(os.RemoveAll(to), os.WriteFile(to, []byte(text), info.Mode().Perm()))
			}
		}
	}
	if old, err := os.Lstat(to); err == nil {
		if old.Size() == info.Size() && old.ModTime().Equal(info.ModTime()) && old.Mode() == info.Mode() && !os.SameFile(old, info) {
			return nil
		}
		os.Remove(to)
	}
	in, err := os.Open(from)
	if err != nil {
		return nil // as for a folder that cannot be read
	}
	defer in.Close()
	out, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, in)
	return errors.Join(err, out.Chmod(info.Mode()), out.Close(), os.Chtimes(to, info.ModTime(), info.ModTime()))
}

// maxText is the size above which a file is not taken for a script or a setting.
const maxText = 1 << 20

// isCache reports whether an entry of dir is where a tool keeps what it made of the checkout's code.
func isCache(dir, name string) bool {
	if filepath.Base(dir) != "node_modules" {
		return false
	}
	return slices.Contains([]string{".tmp", ".temp", ".astro", ".mf", ".nitro"}, name) || strings.HasSuffix(name, ".tsbuildinfo") ||
		strings.HasPrefix(name, ".vite") || strings.HasPrefix(name, ".") && strings.Contains(name, "cache")
}

// holdsPaths reports whether an installer may have written absolute paths into a file.
func holdsPaths(file string) bool {
	name := filepath.Base(file)
	switch filepath.Base(filepath.Dir(file)) {
	case ".bin", ".bundle":
		return true
	case "bin", "Scripts":
		return !strings.Contains(file, "node_modules")
	case "node_modules":
		return strings.HasPrefix(name, ".pnpm-") || name == ".modules.yaml"
	case "site-packages", "dist-packages":
		return isImportHook(name) || strings.HasSuffix(name, ".pth") || strings.HasSuffix(name, ".egg-link")
	}
	return name == "direct_url.json" || name == "pyvenv.cfg"
}
