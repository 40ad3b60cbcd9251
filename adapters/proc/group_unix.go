//go:build unix

package proc

import (
	"os"
	"os/exec"
	"syscall"
)

// isolate gives the child a session of its own: one signal then reaches all that it started, and it
// has no controlling terminal on which to pose as the user.
func isolate(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }

func killGroup(p *os.Process) {
	_ = syscall.Kill(-p.Pid, syscall.SIGKILL) // the group is usually gone already
}

func signalName(state *os.ProcessState) string {
	if state == nil {
		return ""
	}
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return status.Signal().String()
	}
	return ""
}
