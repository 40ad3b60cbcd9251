package specdocs_test

import (
	"fmt"
	"path"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/specgate/specgate/specdocs"
)

// files maps a name in the item's folder to its text, in which ´ stands for a backtick.
type files map[string]string

type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

func ticks(s string) string { return strings.ReplaceAll(s, "´", "`") }

func (f files) fs(dir string) fstest.MapFS {
	fsys := fstest.MapFS{}
	for name, text := range f {
		fsys[path.Join(dir, name)] = &fstest.MapFile{Data: []byte(ticks(text))}
	}
	return fsys
}

func (f files) readIn(t failer, dir string) *specdocs.Spec {
	t.Helper()
	s, err := specdocs.Read(f.fs(dir), dir)
	if err != nil {
		t.Fatalf("%v", err)
	}
	return s
}

func (f files) read(t failer) *specdocs.Spec {
	t.Helper()
	return f.readIn(t, "item")
}

func (f files) with(change func(string) string) files {
	changed := files{}
	for name, text := range f {
		changed[name] = change(text)
	}
	return changed
}

func (f files) edited(edits []specdocs.Edit) files {
	changed := f.with(ticks)
	for name, text := range changed {
		var own []specdocs.Edit
		for _, e := range edits {
			if path.Base(e.Path) == name {
				own = append(own, e)
			}
		}
		changed[name] = string(specdocs.Apply([]byte(text), own...))
	}
	return changed
}

func describeTest(t specdocs.Test) string {
	out := ""
	if len(t.Rows) > 0 {
		out += fmt.Sprint(" rows", t.Rows)
	}
	if len(t.Commands) > 0 {
		out += fmt.Sprintf(" run%q", t.Commands)
	}
	if t.None {
		out += " none(" + t.Reason + ")"
	}
	return out
}

func describeTask(t specdocs.Task) string {
	line := fmt.Sprintf("task %s %q %s wave %d", t.ID, t.Title, t.Status, t.Wave)
	if t.Parent != "" {
		line += " in " + t.Parent
	}
	if t.Optional {
		line += " optional"
	}
	for i, ids := range [][]string{t.DependsOn, t.Covers, t.Mentions, t.Files} {
		if len(ids) > 0 {
			line += fmt.Sprint([]string{" after", " covers", " mentions", " files"}[i], ids)
		}
	}
	return line + describeTest(t.Test)
}

// describe prints what a spec says, one thing on a line.
func describe(s *specdocs.Spec) string {
	var out strings.Builder
	criteria := func(kind string, list []specdocs.Criterion) {
		for _, c := range list {
			fmt.Fprintf(&out, "%s %s %q%s\n", kind, c.ID, c.Text, describeTest(c.Test))
		}
	}
	for _, r := range s.Requirements {
		fmt.Fprintln(&out, strings.TrimSpace(fmt.Sprintf("requirement %s %q %s", r.ID, r.Title, r.Change)))
		criteria("criterion", r.Criteria)
	}
	criteria("abuse", s.AbuseCases)
	criteria("nonfunctional", s.NonFunctional)
	for _, r := range s.Matrix {
		fmt.Fprintf(&out, "row %s applies=%t manual=%t %q %v %q\n", r.ID, r.Applies, r.Manual, r.Reason, r.Covers, r.Command)
	}
	for _, t := range s.Tasks {
		fmt.Fprintln(&out, describeTask(t))
	}
	for _, c := range s.Clarifications {
		fmt.Fprintf(&out, "question %q line %d\n", c.Question, c.Line)
	}
	for _, f := range s.Findings {
		fmt.Fprintf(&out, "finding %s %s:%d\n", f.Rule, path.Base(f.Path), f.Line)
	}
	return out.String()
}

func expect(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}
