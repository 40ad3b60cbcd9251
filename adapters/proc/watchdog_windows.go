package proc

import (
	"os"
	"os/exec"
	"strconv"
	"sync"
	"unsafe"

	"golang.org/x/sys/windows"
)

// job holds every child. Windows ends its members when the handle closes, which is when this process ends.
var job = sync.OnceValues(func() (windows.Handle, error) {
	handle, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return 0, err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | windows.JOB_OBJECT_LIMIT_BREAKAWAY_OK
	_, err = windows.SetInformationJobObject(handle, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	return handle, err
})

type watchdog struct{}

func newWatchdog() watchdog { return watchdog{} }

func (watchdog) watch(p *os.Process) {
	if handle, err := job(); err == nil {
		// A child that cannot join the job is still ended by stop.
		_ = p.WithHandle(func(child uintptr) { _ = windows.AssignProcessToJobObject(handle, windows.Handle(child)) })
	}
}

func (watchdog) stop(p *os.Process) error {
	return exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(p.Pid)).Run()
}

func (watchdog) release() {}
