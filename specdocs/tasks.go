package specdocs

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

// readTasks gathers the task files and the boxes of the task lists.
func (s *Spec) readTasks() []draft {
	var drafts []draft
	files := map[string]int{}
	for _, d := range s.documents(RoleTask) {
		files[lower(path.Base(d.Path))] = len(drafts)
		drafts = append(drafts, d.readTaskFile())
	}
	for _, d := range s.documents(RoleTasks) {
		// Beside task files, a plan's other boxes are checks on the plan and not tasks.
		indexOnly := len(files) > 0 && strings.EqualFold(path.Base(d.Path), "plan.md")
		c := checklist{doc: d, drafts: drafts}
		c.listed = func(item *block) bool {
			file := linkedTaskFile(item)
			if n, ok := files[lower(file)]; ok {
				c.drafts[n].boxes = append(c.drafts[n].boxes, item.box)
			} else if file != "" {
				d.report(ruleUnreadTask, item.start, fmt.Sprintf("this box links to %s, which is not in the folder", file),
					"add the file, or correct the link")
			}
			return file != "" || indexOnly
		}
		if indexOnly {
			c.collect(d.blocks, -1)
		} else {
			c.read()
		}
		if drafts = c.drafts; len(drafts) == 0 && len(d.Findings) == 0 && s.Layout != TaskFiles {
			d.reportBoxlessList()
		}
	}
	if len(drafts) > maxTasks {
		s.Findings = append(s.Findings, Finding{ruleTooLarge, drafts[maxTasks].Position,
			fmt.Sprintf("the item has more than %d tasks, and the rest were not read", maxTasks), "split it into several items"})
		drafts = drafts[:maxTasks]
	}
	numberTasks(drafts)
	return drafts
}

func (d *Document) reportBoxlessList() {
	for _, b := range d.blocks {
		if b.kind == kindList && proseOf(b.children) != "" {
			d.report(ruleUnreadTask, b.start, "this list has no boxes, so the document has no tasks", `start each task with "- [ ]"`)
			return
		}
	}
}

// link resolves every reference, now that all the ids are known.
func (s *Spec) link(drafts []draft, targets resolver) {
	s.Tasks = make([]Task, len(drafts))
	for i, t := range drafts {
		s.Tasks[i] = t.Task
	}
	tasks, rows := resolver{indexTasks(s.Tasks), targets.budget}, resolver{indexRows(s.Matrix), targets.budget}
	for i := range s.Matrix {
		s.Matrix[i].Covers = unique(s.Matrix[i].Covers)
	}
	for i, t := range drafts {
		task := &s.Tasks[i]
		task.DependsOn = t.dependencies(i, tasks)
		task.Covers = t.coverage(targets)
		if len(task.Covers) == 0 || s.Layout == SpecKit {
			task.Mentions = without(targets.mentions(t.prose), task.Covers)
		}
		task.Test.resolveRows(rows)
		if *targets.budget < 0 {
			s.Findings = append(s.Findings, Finding{ruleTooLarge, t.Position,
				fmt.Sprintf("the item has more than %d references, and the rest were not read", maxReferences), `name single ids in place of "all" and long ranges`})
			break
		}
	}
	for _, r := range s.Requirements {
		for i := range r.Criteria {
			r.Criteria[i].Test.resolveRows(rows)
		}
	}
	for i := range s.AbuseCases {
		s.AbuseCases[i].Test.resolveRows(rows)
	}
	assignWaves(s.Tasks)
}

func without(ids, unwanted []string) []string {
	if len(unwanted) == 0 {
		return ids
	}
	unwanted = unique(slices.Clone(unwanted))
	if rest := unique(slices.Concat(unwanted, ids))[len(unwanted):]; len(rest) > 0 {
		return rest
	}
	return nil
}

func (t draft) dependencies(n int, tasks resolver) []string {
	ids := []string{}
	for _, value := range t.depends {
		switch {
		case saysAll(plain(value)) && tasks.find(value) == missing:
			ids = append(ids, without(tasks.first(n, 0), []string{t.Parent})...)
		case t.listedIDs:
			ids = append(ids, tasks.listed(value)...)
		default:
			found := tasks.list(value)
			// One word that is no id is a mistyped dependency. Several are a remark.
			if word := strings.Trim(plain(value), "`."); found == nil && !saysNone(word) && !strings.Contains(word, " ") {
				found = []string{word}
			}
			ids = append(ids, found...)
		}
	}
	if t.listedIDs {
		return unique(append(ids, tasks.existing(tasks.list(t.prose))...))
	}
	return unique(append(ids, tasks.inProse(t.prose)...))
}

// listed reads a front matter value, in which whatever is not a reference is a wrong one.
func (r resolver) listed(value string) []string {
	var ids []string
	for part := range strings.SplitSeq(value, ",") {
		part = strings.Trim(part, ` "'`)
		if n := r.find(part); n != missing {
			ids = append(ids, r.ids[n])
		} else if found := r.list(part); found != nil {
			ids = append(ids, found...)
		} else if !saysNone(part) || strings.Contains(part, "-") && hasWords(part) {
			ids = append(ids, part)
		}
	}
	return ids
}

func (r resolver) existing(ids []string) []string {
	return slices.DeleteFunc(ids, func(id string) bool { return r.find(id) == missing })
}

// inProse reads "(depends on T011, T012)" and "— depends on task 2", but not "depends on 3 services".
func (r resolver) inProse(prose string) []string {
	const phrase = "depends on"
	var ids []string
	text := lower(mask(prose))
	for at := 0; ; {
		n := strings.Index(text[at:], phrase)
		if n < 0 {
			return ids
		}
		before := strings.TrimRight(text[:at+n], " *_")
		at += n + len(phrase)
		if before != "" && isIDByte(before[len(before)-1]) && !strings.ContainsAny(before[len(before)-1:], ".-") {
			continue
		}
		value := prose[at:min(len(prose), at+maxReferenceBytes)]
		for _, end := range []string{")", "]", ". ", ".\n", ";"} {
			value, _, _ = strings.Cut(value, end)
		}
		value, _, _ = strings.Cut(strings.ReplaceAll(value, ",\n", ", "), "\n")
		value = strings.TrimLeft(value, ": *_")
		found := r.list(value)
		first, _ := cutToken(value)
		switch {
		case isRowID(first):
			ids = append(ids, slices.DeleteFunc(found, func(id string) bool { return !isRowID(id) && r.find(id) == missing })...)
		case startsWith(value, "task", "tasks") || strings.Contains(first, ".") || !hasWords(strings.Trim(value, digits+", ")):
			ids = append(ids, r.existing(found)...)
		}
	}
}

func (t draft) coverage(targets resolver) []string {
	var ids []string
	for _, value := range t.covers {
		if t.listedIDs {
			ids = append(ids, targets.listed(value)...)
		} else {
			ids = append(ids, targets.coverage(value)...)
		}
	}
	if !t.listedIDs {
		return unique(ids)
	}
	// A task file names a requirement and then those of its criteria that it takes on.
	var narrowed []string
	for _, id := range ids {
		if n := targets.find(id); n != missing && targets.owners[n] != n {
			narrowed = append(narrowed, targets.ids[targets.owners[n]])
		}
	}
	return without(unique(ids), narrowed)
}

// assignWaves puts each task one wave after the last of its dependencies.
func assignWaves(tasks []Task) {
	first := make(map[string]int, len(tasks))
	for i := range slices.Backward(tasks) {
		first[tasks[i].ID] = i
	}
	waiting, dependents := make([]int, len(tasks)), make([][]int, len(tasks))
	var ready []int
	for i := range tasks {
		if tasks[i].DependsOn == nil {
			tasks[i].DependsOn = []string{}
		}
		for _, id := range tasks[i].DependsOn {
			if n, ok := first[id]; ok {
				waiting[i]++
				dependents[n] = append(dependents[n], i)
			}
		}
		if waiting[i] == 0 {
			tasks[i].Wave, ready = 1, append(ready, i)
		}
	}
	for ; len(ready) > 0; ready = ready[1:] {
		for _, n := range dependents[ready[0]] {
			if waiting[n]--; waiting[n] == 0 {
				tasks[n].Wave, ready = tasks[ready[0]].Wave+1, append(ready, n)
			}
		}
	}
}
