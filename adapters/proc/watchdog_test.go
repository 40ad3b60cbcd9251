//go:build unix

package proc

import (
	"context"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"
)

// family prints a line once it has a grandchild, and on Linux one in a session of its own.
func family() string {
	if runtime.GOOS == "linux" {
		return `(sleep 100 & setsid sh -c 'echo; exec sleep 100' & wait) & wait`
	}
	return `(sleep 100 & echo; wait) & wait`
}

func TestDescendantsEndWithTheCaller(t *testing.T) {
	if os.Getenv("PROC_TEST_CALLER") != "" {
		c := shell("sleep 0.3; " + family()) // Run tells the watchdog just after the start
		c.Stdout = os.Stdout
		_, _ = Run(t.Context(), c)
		return
	}
	t.Parallel()
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	caller := exec.Command(os.Args[0], "-test.run=^TestDescendantsEndWithTheCaller$")
	caller.Env, caller.Stdout = append(os.Environ(), "PROC_TEST_CALLER=1"), w
	if err := caller.Start(); err != nil {
		t.Fatal(err)
	}
	w.Close()
	_ = r.SetReadDeadline(time.Now().Add(time.Minute))
	if _, err := r.Read(make([]byte, 1)); err != nil {
		t.Fatal(err)
	}
	_ = caller.Process.Signal(syscall.SIGKILL)
	_ = caller.Wait()
	if _, err := io.Copy(io.Discard, r); err != nil {
		t.Errorf("a descendant is still alive: %v", err)
	}
}

func TestCancellingReachesAnotherSession(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	if exit := runToTheLast(ctx, t, shell(family()), cancel); !exit.Interrupted {
		t.Errorf("got %+v", exit)
	}
}

func TestAChildGetsNoHookVariable(t *testing.T) {
	t.Setenv("GIT_DIR", "/src/project/.git")
	var out strings.Builder
	c := shell(`echo "${GIT_DIR-unset} $GIT_INDEX_FILE"`)
	c.Env, c.Stdout = []string{"GIT_INDEX_FILE=asked"}, &out
	if _, err := Run(t.Context(), c); err != nil || out.String() != "unset asked\n" {
		t.Errorf("got %q, %v", out.String(), err)
	}
}
