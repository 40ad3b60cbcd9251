//go:build unix

package proc

import (
	"context"
	"io"
	"os"
	"strings"
	"testing"
	"time"
)

func shell(script string) Command { return Command{Argv: []string{"sh", "-c", script}} }

// runToTheLast runs c, and then waits until everything that it started has let go of its stdout.
func runToTheLast(ctx context.Context, t *testing.T, c Command, started func()) Exit {
	t.Helper()
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	_ = r.SetReadDeadline(time.Now().Add(time.Minute))
	drained := make(chan error)
	go func() {
		_, _ = r.Read(make([]byte, 1))
		started()
		_, err := io.Copy(io.Discard, r)
		drained <- err
	}()
	c.Stdout = w
	exit, err := Run(ctx, c)
	w.Close()
	if err != nil {
		t.Error(err)
	}
	if err := <-drained; err != nil {
		t.Errorf("a descendant is still alive: %v", err)
	}
	return exit
}

func TestStreamsEnvironmentAndExitCode(t *testing.T) {
	var stdout, stderr strings.Builder
	c := shell(`cat; echo "$ADDED $PWD" >&2; exit 3`)
	c.Dir, c.Env, c.Stdin, c.Stdout, c.Stderr = "/", []string{"ADDED=yes"}, strings.NewReader("in"), &stdout, &stderr
	exit, err := Run(t.Context(), c)
	if err != nil || exit.Code != 3 || exit.OK() || stdout.String() != "in" || stderr.String() != "yes /\n" {
		t.Errorf("got %+v, %v, %q, %q", exit, err, stdout.String(), stderr.String())
	}
}

func TestATimeOutEndsTheWholeGroup(t *testing.T) {
	c := shell(`(trap '' TERM; sleep 300) & sleep 300`)
	c.Timeout = 200 * time.Millisecond
	if exit := runToTheLast(t.Context(), t, c, func() {}); !exit.TimedOut || exit.Interrupted {
		t.Errorf("got %+v", exit)
	}
}

func TestCancellingIsNoSuccess(t *testing.T) {
	t.Parallel()
	for _, trap := range []string{"exit 0", ""} {
		ctx, cancel := context.WithCancel(t.Context())
		if exit := runToTheLast(ctx, t, shell("trap '"+trap+"' TERM; sleep 300 & echo; wait"), cancel); !exit.Interrupted || exit.TimedOut || exit.OK() {
			t.Errorf("trap %q: got %+v", trap, exit)
		}
	}
}

func TestABackgroundChildNeitherBlocksNorSurvives(t *testing.T) {
	t.Parallel()
	c := shell("sleep 300 &")
	c.Stderr = &strings.Builder{}
	if exit := runToTheLast(t.Context(), t, c, func() {}); !exit.OK() {
		t.Errorf("got %+v", exit)
	}
}

func TestASignalIsNamed(t *testing.T) {
	if exit, err := Run(t.Context(), shell("kill -9 $$")); err != nil || exit.Code != -1 || exit.Signal != "killed" {
		t.Errorf("got %+v, %v", exit, err)
	}
}

func TestWhatCannotStartIsAnError(t *testing.T) {
	for _, c := range []Command{{}, {Argv: []string{"no-such-program"}}, {Argv: []string{"sh"}, Dir: "/no/such/folder"}} {
		if exit, err := Run(t.Context(), c); err == nil || exit.OK() {
			t.Errorf("%+v: got %+v, %v", c, exit, err)
		}
	}
}
