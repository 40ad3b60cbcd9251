//go:build unix

package proc

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"syscall"
)

// watchScript reads a session's leader, waits for the end of its input, and then ends the leader's group.
// Where there is a /proc, it also ends the rest of the session and all their descendants, since runners
// and timeout(1) start groups of their own. A daemon that has left both session and parent is let be.
const watchScript = `trap '' TERM
read -r leader || exit
read -r _
strays=$(cat /proc/[0-9]*/stat | awk -v leader="$leader" '
	{ pid = $1; sub(/.*\) /, ""); parent[pid] = $2; group[pid] = $3; if ($4 == leader) ours[pid] = 1 }
	END {
		do {
			more = 0
			for (pid in parent) if (!(pid in ours) && (parent[pid] in ours)) more = ours[pid] = 1
		} while (more)
		for (pid in ours) if (group[pid] != leader) print pid
	}')
kill -s TERM -- "-$leader" $strays || [ -n "$strays" ] || exit
sleep 2
kill -s KILL -- "-$leader" $strays`

// watchdog is a shell that holds a pipe from this process. The pipe closes however this process ends,
// so the child ends even after a SIGKILL, when no code of ours can run.
type watchdog struct {
	// pipe is nil on a machine with no shell.
	pipe io.WriteCloser
	told sync.Once
}

func newWatchdog() *watchdog {
	cmd := exec.Command("/bin/sh", "-c", watchScript)
	cmd.Dir, cmd.Env = "/", []string{"PATH=/usr/bin:/bin:" + os.Getenv("PATH")}
	isolate(cmd)
	pipe, err := cmd.StdinPipe()
	if err != nil || cmd.Start() != nil {
		return &watchdog{}
	}
	go func() { _ = cmd.Wait() }() // it only has to be reaped
	return &watchdog{pipe: pipe}
}

func (w *watchdog) watch(p *os.Process) {
	if w.pipe != nil {
		w.told.Do(func() { fmt.Fprintln(w.pipe, p.Pid) })
	}
}

// stop leaves the signals to the watchdog, which has to see the descendants while their parents live.
func (w *watchdog) stop(p *os.Process) error {
	w.watch(p)
	if w.pipe != nil && w.pipe.Close() == nil {
		return nil
	}
	return syscall.Kill(-p.Pid, syscall.SIGTERM)
}

func (w *watchdog) release() {
	if w.pipe != nil {
		w.pipe.Close()
	}
}
