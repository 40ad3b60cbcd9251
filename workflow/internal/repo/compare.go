package repo

import (
	"strconv"
	"strings"
)

// difference is one path at which a stored tree and a Tree disagree.
type difference struct{ old, new file }

// compare returns the differences from a stored tree, sorted by path. It works out the id that git
// would give each folder, and so reads only the stored folders that differ. root may be "".
func (t *Tree) compare(root oid) ([]difference, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.folderIDs == nil {
		t.folderIDs = map[string]oid{}
	}
	c := comparison{tree: t}
	err := c.folder(root, "", t.files)
	return c.found, err
}

type comparison struct {
	tree  *Tree
	found []difference
	// scratch is a stack of the tree objects that are being encoded.
	scratch []byte
}

func (c *comparison) folder(stored oid, prefix string, files []file) (err error) {
	var entries []treeEntry
	if stored != "" {
		if stored == c.folderID(prefix, files) {
			return nil
		}
		if entries, err = c.tree.repo.readTree(stored); err != nil {
			return err
		}
	}
	for err == nil && (len(entries) > 0 || len(files) > 0) {
		var entry treeEntry
		var key string
		var child, rest []file
		if len(files) > 0 {
			key, child, rest = firstChild(files, prefix)
		}
		if len(entries) > 0 && (key == "" || entries[0].sortKey() <= key) {
			entry, entries = entries[0], entries[1:]
			if entry.sortKey() != key {
				key, child, rest = entry.sortKey(), nil, files
			}
		}
		files = rest
		err = c.child(entry, prefix+key, child)
	}
	return err
}

// child compares what each side has at one path. Either side may have nothing.
func (c *comparison) child(entry treeEntry, path string, files []file) error {
	if isFolderKey(path) {
		return c.folder(entry.id, path, files)
	}
	d := difference{old: file{path: path, id: entry.id, mode: entry.mode}, new: file{path: path}}
	if len(files) > 0 {
		d.new = files[0]
	}
	if !d.old.sameAs(d.new) {
		c.found = append(c.found, d)
	}
	return nil
}

func (c *comparison) folderID(prefix string, files []file) oid {
	if len(files) == 0 {
		return ""
	}
	if id, ok := c.tree.folderIDs[prefix]; ok {
		return id
	}
	start := len(c.scratch)
	for len(files) > 0 {
		key, child, rest := firstChild(files, prefix)
		mode, id := child[0].mode, child[0].id
		if isFolderKey(key) {
			mode, id = modeFolder, c.folderID(folderOf(child, prefix, key), child)
		}
		c.scratch = append(appendMode(c.scratch, mode), strings.TrimSuffix(key, "/")...)
		c.scratch = append(append(c.scratch, 0), id...)
		files = rest
	}
	id := c.tree.repo.hashObject("tree", c.scratch[start:])
	c.scratch = c.scratch[:start]
	c.tree.folderIDs[prefix] = id
	return id
}

func appendMode(buffer []byte, mode uint32) []byte {
	if mode == modeRegular {
		return append(buffer, "100644 "...)
	}
	return append(strconv.AppendUint(buffer, uint64(mode), 8), ' ')
}
