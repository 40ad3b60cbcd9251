//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"time"
)

func gitStatus(dir string) job { return job{dir: dir, argv: []string{"git", "status"}} }

func (b *bench) manyFiles() {
	dir := b.project("files", func(p project) {
		p.addFiles(12_000)
		p.toReview()
	})
	names := []string{"next", "status", "hook start", "hook stop", "hook pre-write"}
	hook := func(event, input string) job {
		j := b.own(dir, "hook", event)
		j.stdin = input
		return j
	}
	figures := b.race(b.runs, gitStatus(dir), b.own(dir, "next"), b.own(dir, "status"),
		hook("start", `{"session_id":"bench"}`), hook("stop", `{"session_id":"bench"}`),
		hook("pre-write", `{"session_id":"bench","tool_name":"Write","tool_input":{"file_path":"greet.sh","content":""}}`))
	limit := figures[0].elapsed*3/2 + 15*time.Millisecond
	for i, f := range figures[1:] {
		row("`"+names[i]+"`, 12,000 files", f.String(), "`git status`: "+figures[0].String(), "1.5 × baseline + 15 ms", f.elapsed <= limit)
	}
}

func (b *bench) manyItems() {
	with := func(count int) string {
		return b.project(fmt.Sprint("items-", count), func(p project) {
			p.addItems(count - 1)
			p.toReview()
		})
	}
	few, some, many := with(10), with(1000), with(10_000)
	next := b.race(min(b.runs, 5), b.own(few, "next"), b.own(many, "next"), gitStatus(many))
	row("`next`, 10,000 items", next[1].String(), "10 items: "+next[0].String()+"; `git status`: "+next[2].String(), "within 10% of 10 items", next[1].over(next[0]) <= 1.1)

	all := b.race(min(b.runs, 3), b.own(some, "check", "--all"), b.own(many, "check", "--all"))
	memory := func(f figure) string { return fmt.Sprintf("%s, %d MB", f, f.megabytes) }
	row("`check --all`, 10,000 items", memory(all[1]), "1,000 items: "+memory(all[0]), "linear (11 × at most), under 200 MB", all[1].over(all[0]) <= 11 && all[1].megabytes < 200)
}

func (b *bench) longRecords() {
	names := []string{"10,000 events", "1,000 tasks", "100,000 commits"}
	dirs := []string{
		b.project("usual", project.toReview),
		b.project("events", func(p project) {
			p.toReview()
			p.addNotes(10_000)
		}),
		b.project("tasks", func(p project) {
			p.addTasks(1000)
			p.start()
		}),
		b.project("history", func(p project) {
			p.addHistory(100_000)
			p.toReview()
		}),
	}
	var jobs []job
	for _, dir := range dirs {
		jobs = append(jobs, b.own(dir, "next"))
	}
	figures := b.race(b.runs, jobs...)
	for i, f := range figures[1:] {
		row("`next`, "+names[i], f.String(), "a small repository: "+figures[0].String(), "under 3 × baseline", f.over(figures[0]) < 3)
	}
}

func (b *bench) hugeOutput() {
	verify := func(name string, bytes int) (f figure, log, evidence int64) {
		dir := b.project(name, func(p project) {
			p.write("../change/tests/name.sh", fmt.Sprintf("yes 'a line that a noisy test prints, again and again' | head -c %d\n", bytes))
			p.start()
		})
		f = b.once(b.own(dir, "verify"))
		files := must(filepath.Glob(filepath.Join(dir, itemDir, "evidence", "*-verify.md")))
		return f, must(os.Stat(filepath.Join(dir, itemDir, "execution-log.md"))).Size(), must(os.Stat(files[0])).Size()
	}
	const form = "%s, %d MB; log %d bytes, evidence %d"
	quiet, usualLog, usualEvidence := verify("quiet", 100)
	loud, log, evidence := verify("loud", 1<<30)
	row("`verify`, a test that prints 1 GB", fmt.Sprintf(form, loud, loud.megabytes, log, evidence),
		"100 bytes: "+fmt.Sprintf(form, quiet, quiet.megabytes, usualLog, usualEvidence),
		"under 100 MB, a log of the usual size", loud.megabytes < 100 && log < usualLog*11/10)
}
