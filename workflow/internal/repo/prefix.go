package repo

import "errors"

// StartsWith reports whether data begins with the whole of a commit's file. It needs only the file's id
// and size, and so is much quicker than reading it.
func (r *Repo) StartsWith(data []byte, commit, path string) bool {
	entry, err := r.filesOf(commit).lookup(path)
	if err != nil || !isRegular(entry.mode) {
		return false
	}
	object, err := r.objects.read(entry.id, 0)
	size := uint64(len(object.data))
	if large, ok := errors.AsType[tooLarge](err); ok {
		size = uint64(large)
	}
	return size <= uint64(len(data)) && r.hashObject("blob", data[:size]) == entry.id
}
