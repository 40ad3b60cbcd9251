package repo

import (
	"context"
	"slices"
	"strings"
)

// Listing is what a folder holds, its submodules included.
type Listing struct {
	// Files are tracked, or at least not ignored.
	Files []string
	// Ignored has one entry for a folder that is ignored as a whole.
	Ignored []string
}

// List asks git what the checkout holds.
func (r *Repo) List(ctx context.Context) (l Listing, err error) {
	files, err := r.run(ctx, call{args: []string{"ls-files", "-z", "--cached", "--others", "--exclude-standard"}})
	if err != nil {
		return l, err
	}
	// Unlike ls-files, status looks into a folder that is untracked, and not into one that is ignored.
	status, err := r.run(ctx, call{args: []string{
		"status", "--porcelain", "-z", "--no-renames", "--ignored=matching", "--untracked-files=all", "--ignore-submodules=all",
	}})
	if err != nil {
		return l, err
	}
	l.Files = splitNUL(files)
	for _, entry := range splitNUL(status) {
		if path, ok := strings.CutPrefix(entry, "!! "); ok {
			l.Ignored = append(l.Ignored, strings.TrimSuffix(path, "/"))
		}
	}
	links, err := r.gitlinks(ctx)
	for _, link := range links {
		if !exists(r.abs(link.path + "/.git")) {
			continue
		}
		inner, err := (&Repo{root: r.abs(link.path)}).List(ctx)
		if err != nil {
			return l, err
		}
		for _, path := range inner.Files {
			l.Files = append(l.Files, link.path+"/"+path)
		}
		for _, path := range inner.Ignored {
			l.Ignored = append(l.Ignored, link.path+"/"+path)
		}
	}
	return l, err
}

// Unignored returns those of the paths in dir, a temporary worktree, that hold something that git would add.
func Unignored(ctx context.Context, dir string, paths []string) ([]string, error) {
	out, err := (&Repo{root: dir}).run(ctx, call{args: []string{"ls-files", "-z", "--others", "--exclude-standard"}})
	if err != nil {
		return nil, err
	}
	seen := splitNUL(out)
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		return !slices.ContainsFunc(seen, func(file string) bool { return file == path || strings.HasPrefix(file, path+"/") })
	}), nil
}
