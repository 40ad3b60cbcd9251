package proc

import (
	"os"
	"os/exec"
	"syscall"
)

func isolate(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

// killGroup does nothing: once the parent has gone, Windows keeps no handle on its descendants.
func killGroup(*os.Process) {}

func signalName(*os.ProcessState) string { return "" }
