package logdoc

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/specgate/specgate/workflow/internal/md"
)

const mostAreas = 8

// ChangedFile is one file of the change, with its counts of lines.
type ChangedFile struct {
	Path           string
	Added, Removed int
}

// area is a file, or a folder with all that changed below it.
type area struct {
	ChangedFile
	files int
}

// changeMap lists the files, largest first, or as deep a level of folders as fits.
func (b Briefing) changeMap() string {
	if len(b.Files) == 0 {
		return ""
	}
	depth := 1
	for _, f := range b.Files {
		depth = max(depth, strings.Count(f.Path, "/"))
	}
	areas := group(b.Files, func(file string) string { return file })
	for ; len(areas) > mostAreas && depth > 0; depth-- {
		areas = group(b.Files, func(file string) string {
			folders := strings.Split(path.Dir(file), "/")
			return path.Join(folders[:min(depth, len(folders))]...) + "/"
		})
	}
	var rows [][]string
	rest := area{}
	for i, a := range areas {
		switch {
		case len(areas) > mostAreas && i >= mostAreas-1:
			rest.add(a)
		case a.files == 1:
			rows = append(rows, a.row(b.link(md.CellCode(a.Path), a.Path)))
		default:
			rows = append(rows, a.row(fmt.Sprintf("%s (%d files)", md.CellCode(a.Path), a.files)))
		}
	}
	if rest.files > 0 {
		rows = append(rows, rest.row(md.Count(rest.files, "other file", "other files")))
	}
	return md.Table([]string{"Where", "Added", "Removed"}, rows)
}

// group sums the files by a key. An area of one file keeps that file's path.
func group(files []ChangedFile, key func(file string) string) []area {
	var areas []area
	index := map[string]int{}
	for _, f := range files {
		k := key(f.Path)
		if i, ok := index[k]; ok {
			areas[i].Path = k
			areas[i].add(area{f, 1})
		} else {
			index[k], areas = len(areas), append(areas, area{f, 1})
		}
	}
	slices.SortStableFunc(areas, func(a, b area) int { return cmp.Compare(b.Added+b.Removed, a.Added+a.Removed) })
	return areas
}

func (a *area) add(other area) {
	a.Added, a.Removed, a.files = a.Added+other.Added, a.Removed+other.Removed, a.files+other.files
}

func (a area) row(where string) []string {
	return []string{where, fmt.Sprint(a.Added), fmt.Sprint(a.Removed)}
}
