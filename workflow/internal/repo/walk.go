package repo

import (
	"errors"
	"io/fs"
	"runtime"
	"slices"
	"strings"
	"sync"
)

// diskState is what lstat says of a file. Times are in nanoseconds; the rest is cut to the index's width.
type diskState struct {
	mode, inode, size uint32
	changed, modified int64
}

// matches reports whether the file is untouched since git took its id. An edit can keep the size and
// the modification time, but not the change time. That is compared to the nanosecond, whatever git's
// settings and flags say, and counts only if it is older than the index: an edit in the same clock tick
// would have left it as it was.
func (d diskState) matches(f *file, indexWritten int64) bool {
	if f.stat == "" || d.mode != f.mode || d.changed == 0 || d.changed >= indexWritten {
		return false
	}
	nanoseconds := func(at int) int64 { return int64(be32(f.stat[at:]))*1e9 + int64(be32(f.stat[at+4:])) }
	// Git zeroes the size of an entry that it doubts, so an empty file is always read.
	return d.size != 0 && d.size == be32(f.stat[atSize:]) && d.inode == be32(f.stat[atInode:]) &&
		d.changed == nanoseconds(atChanged) && d.modified == nanoseconds(atModified)
}

// walk holds the index against the disk, and notes all that the index cannot vouch for.
type walk struct {
	repo         *Repo
	indexWritten int64
	// busy holds a token for each goroutine that helps.
	busy chan struct{}

	mu sync.Mutex
	// doubtful are the tracked files that may have changed or gone.
	doubtful []*file
	missing  []*file
	// unknown are the paths that the index lacks. A folder stands for all that it holds.
	unknown []string
	err     error
}

func (r *Repo) walk(index index) (*walk, error) {
	root, err := openRoot(r.root)
	if err != nil {
		return nil, unreadable(r.root, err)
	}
	w := &walk{repo: r, indexWritten: index.written, busy: make(chan struct{}, 2*min(runtime.GOMAXPROCS(0), 16))}
	w.visit(root, "", index.files)
	return w, w.err
}

// visit looks at one folder, which it closes, and at the tracked files below it.
func (w *walk) visit(dir folder, prefix string, files []file) {
	defer dir.close()
	known := w.children(dir, prefix, files)
	if prefix == "" {
		known = append(known, ".git")
	}
	names, err := dir.names()
	if err != nil {
		w.fail(prefix, err)
	}
	if len(names) == len(known) && !w.repo.format.ignoreCase {
		return
	}
	slices.Sort(known)
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, name := range names {
		if _, found := slices.BinarySearch(known, name); !found {
			w.unknown = append(w.unknown, prefix+name)
		}
	}
}

// children returns the names of those that are there. Whenever a core is free and much is left, it hands
// the later half over, so that any shape of tree is shared out.
func (w *walk) children(dir folder, prefix string, files []file) []string {
	const worthSharing = 256
	known := make([]string, 0, min(len(files), 32))
	var helpers []chan []string
	for len(files) > 0 {
		if len(files) >= worthSharing && len(w.busy) < cap(w.busy) {
			_, _, later := firstChild(files[len(files)/2:], prefix)
			if helper := w.handOver(dir, prefix, later); helper != nil {
				helpers, files = append(helpers, helper), files[:len(files)-len(later)]
			}
		}
		key, child, rest := firstChild(files, prefix)
		name, isFolder := strings.CutSuffix(key, "/")
		if isFolder && w.enter(dir, name, folderOf(child, prefix, key), child) || !isFolder && w.check(dir, name, &child[0]) {
			known = append(known, name)
		}
		files = rest
	}
	for _, helper := range helpers {
		known = append(known, <-helper...)
	}
	return known
}

// handOver returns nil if no core is free after all.
func (w *walk) handOver(dir folder, prefix string, files []file) chan []string {
	if len(files) == 0 {
		return nil
	}
	select {
	case w.busy <- struct{}{}:
	default:
		return nil
	}
	known := make(chan []string, 1)
	go func() {
		known <- w.children(dir, prefix, files)
		<-w.busy
	}()
	return known
}

// enter reports whether the folder is there.
func (w *walk) enter(parent folder, name, prefix string, files []file) bool {
	dir, err := parent.open(name)
	if err != nil {
		w.fail(prefix, err)
		for i := range files {
			w.note(&w.missing, &files[i])
		}
		return false
	}
	w.visit(dir, prefix, files)
	return true
}

// check reports whether the file is there.
func (w *walk) check(dir folder, name string, f *file) bool {
	state, err := dir.lstat(name)
	if err != nil {
		w.fail(f.path, err)
	}
	if err != nil || state.mode == modeFolder && f.mode != modeSubmodule {
		w.note(&w.missing, f)
		return false
	}
	if !state.matches(f, w.indexWritten) {
		w.note(&w.doubtful, f)
	}
	return true
}

func (w *walk) note(list *[]*file, f *file) {
	w.mu.Lock()
	defer w.mu.Unlock()
	*list = append(*list, f)
}

// fail records any error but absence: what cannot be read must not pass as unchanged or deleted.
func (w *walk) fail(path string, err error) {
	if errors.Is(err, fs.ErrNotExist) {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.err = unreadable(path, err)
}
