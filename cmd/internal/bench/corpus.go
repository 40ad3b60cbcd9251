//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"time"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"

	"github.com/specgate/specgate/specdocs"
)

// copyOf returns a copy of one of the corpus's projects, since OpenSpec may write there, or "".
func (b *bench) copyOf(name string) string {
	from, to := filepath.Join(b.corpus, name), filepath.Join(b.work, name)
	if _, err := os.Stat(from); err != nil {
		return ""
	}
	check(os.RemoveAll(to))
	check(os.CopyFS(to, os.DirFS(from)))
	return to
}

// checkAll may find faults in real folders.
func (b *bench) checkAll(dir string) job {
	j := b.own(dir, "check", "--all")
	j.worst = 1
	return j
}

func (b *bench) besideOpenSpec() {
	program, err := exec.LookPath(b.openspec)
	dir := b.copyOf("openspec")
	if err != nil || dir == "" {
		skipped("Beside OpenSpec", "it needs -corpus and -openspec")
		return
	}
	change := filepath.Base(filepath.Dir(must(filepath.Glob(filepath.Join(dir, "openspec/changes/*/tasks.md")))[0]))
	figures := b.race(min(b.runs, 7),
		b.own(dir, "status", "--item", change), job{dir: dir, argv: []string{program, "status", "--change", change}},
		b.checkAll(dir), job{dir: dir, argv: []string{program, "validate", "--all"}, worst: 1})
	faster := func(ours, theirs figure) string { return fmt.Sprintf("%s, %.0f × faster", ours, theirs.over(ours)) }
	row("`status`, one OpenSpec change", faster(figures[0], figures[1]), "`openspec status`: "+figures[1].String(), "20 × faster", figures[1].over(figures[0]) >= 20)
	row("`check --all`, OpenSpec's folders", faster(figures[2], figures[3]), "`openspec validate --all`: "+figures[3].String(), "10 × faster", figures[3].over(figures[2]) >= 10)
}

func (b *bench) besideGoldmark() {
	dir := b.copyOf("the-loop")
	if dir == "" {
		skipped("Beside goldmark", "it needs -corpus")
		return
	}
	var sources [][]byte
	for _, folder := range must(os.ReadDir(filepath.Join(dir, "docs/specs"))) {
		if folder.IsDir() {
			for _, d := range must(specdocs.Read(os.DirFS(dir), "docs/specs/"+folder.Name())).Documents {
				sources = append(sources, d.Source)
			}
		}
	}
	var ours, theirs []figure
	for range min(b.runs, 7) {
		ours, theirs = append(ours, b.once(b.checkAll(dir))), append(theirs, parseOnOneCore(sources))
	}
	own, alone := median(ours), median(theirs)
	row(fmt.Sprintf("`check --all`, the-loop's %d documents", len(sources)), own.String(),
		fmt.Sprintf("goldmark on one core: %.1f ms", alone.elapsed.Seconds()*1000), "2 × baseline", own.over(alone) <= 2)
}

func parseOnOneCore(sources [][]byte) figure {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	parser, start := goldmark.New(goldmark.WithExtensions(extension.GFM)).Parser(), time.Now()
	for _, source := range sources {
		parser.Parse(text.NewReader(source))
	}
	return figure{elapsed: time.Since(start)}
}
