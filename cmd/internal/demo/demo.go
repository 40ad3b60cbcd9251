// Package demo fixes a small bug in a repository of its own making, through the real command line.
package demo

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/specgate/specgate/cmd/internal/term"
)

// Demo is one run of the story.
type Demo struct {
	// Dir is a new or empty folder. If it is "", a temporary one is made, and left for the reader.
	Dir string
	Out *term.Printer
	// Specgate runs a command line, and returns its exit code.
	Specgate func(args ...string) int

	// err is the first failure. After one, every step does nothing.
	err error
}

// Result says where the demo left its work.
type Result struct {
	Dir string `json:"dir"`
	Log string `json:"log"`
}

// Run plays the story, and fails if any command ends otherwise than the story says.
func (d *Demo) Run(ctx context.Context) (*Result, error) {
	for _, program := range []string{"git", "go"} {
		if _, err := exec.LookPath(program); err != nil {
			return nil, err
		}
	}
	if err := d.makeDir(); err != nil {
		return nil, err
	}
	d.story(ctx)
	return &Result{Dir: d.Dir, Log: filepath.Join(d.Dir, filepath.FromSlash(itemDir), "execution-log.md")}, d.err
}

func (d *Demo) makeDir() (err error) {
	if d.Dir == "" {
		d.Dir, err = os.MkdirTemp("", "specgate-demo-")
		return err
	}
	if d.Dir, err = filepath.Abs(d.Dir); err != nil {
		return err
	}
	if entries, _ := os.ReadDir(d.Dir); len(entries) > 0 {
		return fmt.Errorf("%s is not empty", d.Dir)
	}
	return os.MkdirAll(d.Dir, 0o777)
}

func (d *Demo) say(text string) {
	if d.err == nil {
		d.Out.Printf("\n%s", d.Out.Paint(term.Yellow, "# "+text))
	}
}

func (d *Demo) write(name, text string) {
	if d.err == nil {
		d.err = os.WriteFile(filepath.Join(d.Dir, filepath.FromSlash(name)), []byte(text), 0o666)
	}
}

func (d *Demo) git(ctx context.Context, args ...string) {
	if d.err != nil {
		return
	}
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir = d.Dir
	// Inside a git hook, these would point git at the user's repository.
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(v string) bool {
		return strings.HasPrefix(v, "GIT_") && !strings.HasPrefix(v, "GIT_CONFIG") && !strings.HasPrefix(v, "GIT_EXEC_PATH=")
	})
	if output, err := cmd.CombinedOutput(); err != nil {
		d.err = fmt.Errorf("git %s: %w: %s", args[0], err, output)
	}
}

// run shows a specgate command, runs it, and checks its exit code.
func (d *Demo) run(want int, args ...string) {
	if d.err != nil {
		return
	}
	line := "$ specgate"
	for _, arg := range args {
		if strings.Contains(arg, " ") {
			arg = strconv.Quote(arg)
		}
		line += " " + arg
	}
	d.Out.Printf("%s", d.Out.Paint(term.Bold, line))
	if got := d.Specgate(append([]string{"-C", d.Dir}, args...)...); got != want {
		d.err = fmt.Errorf("`specgate %s` exited %d, and %d was expected", args[0], got, want)
	}
}
