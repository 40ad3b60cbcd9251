package repo

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// applyFilters corrects the readings of files that git converts as it stores them: line ends, LFS and
// the like. A file whose bytes are those in the index is unchanged whatever the filters say.
func (r *Repo) applyFilters(files []*file, readings []reading) error {
	changed := map[string]int{}
	var paths []string
	for i, found := range readings {
		if isRegular(found.mode) && found.id != files[i].id {
			changed[files[i].path] = i
			paths = append(paths, files[i].path)
		}
	}
	if len(paths) == 0 {
		return nil
	}
	attributes, err := r.conversions(paths)
	if err != nil {
		return err
	}
	var converted []file
	for _, path := range paths {
		i := changed[path]
		if asked := attributes[path]; asked.content || readings[i].hasCR && (asked.lineEnds || r.enabled("core.autocrlf", false)) {
			converted = append(converted, file{path: path, id: files[i].id, mode: readings[i].mode})
		}
	}
	if len(converted) == 0 {
		return nil
	}
	return r.storeAside(converted, func(f file, content blob) {
		found := &readings[changed[f.path]]
		found.id, found.blob = f.id, content
	})
}

// conversion is what .gitattributes asks for one path.
type conversion struct{ content, lineEnds bool }

func (r *Repo) conversions(paths []string) (map[string]conversion, error) {
	out, err := r.run(context.Background(), call{
		args:  []string{"check-attr", "-z", "--stdin", "--all"},
		env:   []string{r.noIndex()},
		stdin: joinNUL(paths),
	})
	asked := map[string]conversion{}
	for fields := splitNUL(out); len(fields) >= 3; fields = fields[3:] {
		path, attribute, value := fields[0], fields[1], fields[2]
		if value == "unset" {
			continue
		}
		c := asked[path]
		switch attribute {
		case "filter", "ident", "working-tree-encoding":
			c.content = true
		case "text", "eol", "crlf":
			c.lineEnds = true
		}
		asked[path] = c
	}
	return asked, err
}

// storeAside has git add the files to an index and an object folder that are then thrown away. Unlike
// `git hash-object`, this follows the rule that a file committed with CRLF keeps it.
func (r *Repo) storeAside(files []file, visit func(file, blob)) error {
	dir, err := os.MkdirTemp("", "specgate-filter-")
	if err != nil {
		return noTempFolder(err)
	}
	defer os.RemoveAll(dir)
	indexFile := filepath.Join(dir, "index")
	err = r.stage(files, call{
		env: []string{
			"GIT_INDEX_FILE=" + indexFile,
			"GIT_OBJECT_DIRECTORY=" + dir,
			"GIT_ALTERNATE_OBJECT_DIRECTORIES=" + strconv.Quote(r.objects.dir),
		},
		config: []string{"core.splitIndex=false", "core.sparseCheckout=false", "core.safecrlf=false", "core.looseCompression=0"},
	})
	if err != nil {
		return err
	}
	staged, err := r.readIndexFile(indexFile)
	if err != nil {
		return err
	}
	aside := newObjectStore(dir, r.format.idSize, func(id oid) (gitObject, error) { return r.objects.read(id, hugeSize) })
	defer aside.close()
	for _, f := range staged.files {
		content, err := aside.readBlob(f.id)
		if err != nil {
			return err
		}
		visit(f, content)
	}
	return nil
}

func (s *objectStore) readBlob(id oid) (blob, error) {
	object, err := s.read(id, hugeSize)
	if isTooLarge(err) {
		return blob{binary: true, huge: true}, nil
	}
	return newBlob(object.data), err
}

// stage brings the files in the index that c names up to date with the disk. Each comes with its new
// mode (none, to remove it) and the id that it had in the index (none, if it is new).
func (r *Repo) stage(files []file, c call) error {
	var reset strings.Builder
	var present []string
	for _, f := range files {
		// Entering a file afresh wipes its stat data and flags, by which git might take it for unchanged.
		if f.id != "" {
			fmt.Fprintf(&reset, "%o %s\t%s\x00", f.mode, f.id, f.path)
		}
		if f.mode != 0 {
			present = append(present, f.path)
		}
	}
	if reset.Len() > 0 {
		c.args, c.stdin = []string{"update-index", "-z", "--index-info"}, reset.String()
		if _, err := r.run(context.Background(), c); err != nil {
			return err
		}
	}
	c.args, c.stdin = []string{"update-index", "-z", "--add", "--remove", "--replace", "--stdin"}, joinNUL(present)
	_, err := r.run(context.Background(), c)
	return err
}
