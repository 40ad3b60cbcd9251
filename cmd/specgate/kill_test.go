//go:build unix

package main

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"
)

var (
	killCount = flag.Int("kills", 20, "how many commands TestKills kills")
	killSeed  = flag.Uint64("kill-seed", 1, "the seed of its choices")
)

// killer follows next, and kills most of the commands.
type killer struct {
	*playground
	random *rand.Rand
	// hooked means that git makes the commits. Its own locks are then its own affair, so it is spared.
	hooked bool
	// usual is how long a command that is left alone takes.
	usual time.Duration
	// acknowledged is the ledger as it was when a command last ended by itself.
	acknowledged string
	kills        int
}

// TestKills plays items from new to complete under SIGKILL. `make torture` runs it at full length.
func TestKills(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(*killSeed, 0))
	kills, items := 0, 0
	for ; kills < *killCount; items++ {
		k := killer{playground: newPlayground(t, t.TempDir(), ""), random: random, hooked: items%3 == 2, usual: 30 * time.Millisecond}
		if k.hooked {
			k.must("mkdir .git/hooks; echo '#!/bin/sh' >.git/hooks/pre-commit; chmod +x .git/hooks/pre-commit")
		}
		k.play(*killCount - kills)
		kills += k.kills
	}
	t.Logf("%d kills in %d items", kills, items)
}

func (k *killer) play(most int) {
	for step := 0; ; step++ {
		line := k.follow()
		if line == "" {
			break
		} else if step > 400 {
			k.t.Fatalf("stuck at %s", line)
		}
		note := ""
		if k.acknowledged != "" && k.random.IntN(5) == 0 {
			note = fmt.Sprintf("note-%d-x", step)
			line = "specgate note " + note
		}
		code := k.attempt(line, k.kills < most && k.random.IntN(4) > 0)
		ledger := k.read(greetLedger)
		if !strings.HasPrefix(ledger, k.acknowledged) || code == 0 && !strings.Contains(ledger, note) {
			k.t.Fatalf("after %s (exit code %d), an acknowledged event is gone:\n%s", line, code, ledger)
		}
		if code > 1 {
			k.t.Fatalf("%s: exit code %d", line, code)
		} else if code >= 0 {
			k.acknowledged = ledger
		}
	}
	k.wantFinished()
}

// attempt returns the exit code, or -1 if the kill came in time.
func (k *killer) attempt(line string, kill bool) int {
	cmd := k.command("exec " + line)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	moment, start := k.moment(), time.Now()
	k.check(cmd.Start())
	ended := make(chan struct{})
	go func() {
		_ = cmd.Wait() // the exit code tells
		close(ended)
	}()
	if kill && reached(moment, ended) {
		target := cmd.Process.Pid
		if !k.hooked && k.random.IntN(2) == 0 {
			target = -target
		}
		_ = syscall.Kill(target, syscall.SIGKILL) // it may just have ended
	}
	<-ended
	if cmd.ProcessState.ExitCode() < 0 {
		k.kills++
	} else {
		k.usual = (k.usual + time.Since(start)) / 2
	}
	return cmd.ProcessState.ExitCode()
}

// moment picks when to kill: after a random time or, since most of that time goes by before anything is
// written, as soon as one of the places that a command writes has changed.
func (k *killer) moment() func() bool {
	places := []string{greetLedger, greetDir, greetDir + "evidence", greetDir + "execution-log.md", ".git/index.lock", ".git/index", ".git/HEAD.lock"}
	if k.random.IntN(2) == 0 {
		at := time.Now().Add(time.Duration(k.random.Int64N(int64(k.usual))))
		return func() bool {
			time.Sleep(100 * time.Microsecond)
			return time.Now().After(at)
		}
	}
	place := k.path(places[k.random.IntN(len(places))])
	stamp := func() time.Time {
		if info, err := os.Stat(place); err == nil {
			return info.ModTime()
		}
		return time.Time{}
	}
	before := stamp()
	return func() bool { return !stamp().Equal(before) }
}

func reached(moment func() bool, ended <-chan struct{}) bool {
	for !moment() {
		select {
		case <-ended:
			return false
		default:
		}
	}
	return true
}
