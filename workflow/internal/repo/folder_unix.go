//go:build unix

package repo

import (
	"errors"
	"io/fs"

	"golang.org/x/sys/unix"
)

// folder is an open directory. Looking up each name from its own folder spares the kernel a walk of
// the whole path, which is most of what a scan costs.
type folder struct{ fd int }

func openRoot(path string) (folder, error) { return folder{unix.AT_FDCWD}.open(path) }

// open never follows a symbolic link: to git, what lies behind one is not in the tree.
func (f folder) open(name string) (folder, error) {
	for {
		fd, err := unix.Openat(f.fd, name, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
		switch {
		case errors.Is(err, unix.ENOTDIR) || errors.Is(err, unix.ELOOP):
			return folder{}, fs.ErrNotExist
		case !errors.Is(err, unix.EINTR):
			return folder{fd}, err
		}
	}
}

func (f folder) close() { unix.Close(f.fd) }

func (f folder) names() ([]string, error) {
	var names []string
	var buffer [8 << 10]byte
	for {
		n, err := unix.ReadDirent(f.fd, buffer[:])
		if errors.Is(err, unix.EINTR) {
			continue
		} else if n <= 0 {
			return names, err
		}
		_, _, names = unix.ParseDirent(buffer[:n], -1, names)
	}
}

func (f folder) lstat(name string) (diskState, error) {
	var st unix.Stat_t
	err := unix.Fstatat(f.fd, name, &st, unix.AT_SYMLINK_NOFOLLOW)
	if err != nil && errors.Is(err, unix.EINTR) {
		return f.lstat(name)
	}
	return diskState{
		mode:     canonicalMode(uint32(st.Mode)), //nolint:unconvert // 16 bits on macOS
		changed:  st.Ctim.Nano(),
		modified: st.Mtim.Nano(),
		inode:    uint32(st.Ino),
		size:     uint32(st.Size),
	}, err
}
