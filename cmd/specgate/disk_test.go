//go:build unix

package main

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var smallDisk = flag.String("small-disk", "", "an empty `folder` on a file system of a few megabytes, which TestFullDisk fills")

// starve plays an item, and tries each command with more and more room until it has enough. A try
// that fails must say so, and leave every earlier event where it was.
func starve(p *playground, try func(line string, round int) (code int, out string)) {
	failures, round := 0, 0
	for line, tries := p.follow(), 0; line != ""; line, tries = p.follow(), tries+1 {
		before := p.read(greetLedger)
		code, out := try(line, round)
		after := p.read(greetLedger)
		p.t.Logf("round %d: %s\n%s", round, line, out)
		switch {
		case !strings.HasPrefix(after, before) || after != "" && !strings.HasSuffix(after, "\n"):
			p.t.Fatalf("the ledger is damaged:\n%s", after)
		case code != 0 && code != 4 || tries > 300:
			p.t.Fatalf("exit code %d at try %d", code, tries)
		case after != before && strings.Contains(out, "nothing was recorded"):
			p.t.Fatalf("something was recorded")
		case code == 4 || strings.Contains(out, "but not committed"):
			failures, round = failures+1, round+1
		default:
			round = 0
		}
	}
	if failures < 10 {
		p.t.Fatalf("only %d commands ran out of room", failures)
	}
	p.wantFinished()
}

// A limit on the size of files fails a write part of the way through, as a full disk does.
func TestWritesThatFail(t *testing.T) {
	t.Parallel()
	p := newPlayground(t, t.TempDir(), "")
	starve(p, func(line string, round int) (int, string) {
		const block = 512
		blocks := len(p.read(greetLedger))/block + round*round
		return p.run(fmt.Sprintf("ulimit -f %d; %s", blocks, line))
	})
}

func TestFullDisk(t *testing.T) {
	if *smallDisk == "" {
		t.Skip("needs -small-disk; `make torture` mounts one where it can")
	}
	p := newPlayground(t, *smallDisk, "")
	filler := filepath.Join(*smallDisk, "filler")
	starve(p, func(line string, round int) (int, string) {
		const most, page = 64 << 20, 4096
		if os.WriteFile(filler, make([]byte, most), 0o666) == nil {
			t.Fatalf("%s is not small", *smallDisk)
		}
		defer os.Remove(filler)
		info, err := os.Stat(filler)
		p.check(err)
		p.check(os.Truncate(filler, info.Size()-int64(round*page)))
		return p.run(line)
	})
}
