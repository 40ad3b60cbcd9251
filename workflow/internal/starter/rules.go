package starter

import (
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/specgate/specgate/workflow/internal/runner"
)

// ruleBook is a makefile, a justfile or a Taskfile, read just well enough to tell what a target would run.
type ruleBook struct {
	tool      string
	rules     map[string]rule
	variables map[string]string
}

type rule struct{ needs, lines []string }

func readRules(f folder, tool, name string) ruleBook {
	b := ruleBook{tool, map[string]rule{}, map[string]string{"MAKE": "make"}}
	switch {
	case name == "":
	case tool == "task":
		b.readTasks(f.read(name))
	default:
		b.read(f, name, 0)
	}
	return b
}

func (b ruleBook) read(f folder, name string, depth int) {
	var open []string
	for line := range strings.SplitSeq(strings.ReplaceAll(f.read(name), "\\\n", " "), "\n") {
		if strings.HasPrefix(line, "\t") || b.tool == "just" && strings.HasPrefix(line, " ") {
			b.add(open, nil, line)
			continue
		}
		line, _, _ = strings.Cut(line, "#")
		words := strings.Fields(line)
		head, tail, isRule := strings.Cut(line, ":")
		switch {
		case len(words) == 0:
		case oneOf(words[0], "include -include") && depth < 2:
			for _, file := range strings.Fields(b.expand(line))[1:] {
				b.read(f, file, depth+1)
			}
		case strings.Contains(head, "=") && b.tool == "make" || strings.HasPrefix(strings.TrimLeft(tail, ":"), "="):
			b.assign(line)
		case isRule:
			needs, inline, _ := strings.Cut(strings.TrimLeft(tail, ":"), ";")
			if open = strings.Fields(b.expand(strings.TrimPrefix(head, "@"))); b.tool == "just" && len(open) > 0 {
				open = justRecipe(open)
			}
			b.add(open, strings.Fields(b.expand(needs)), inline)
		}
	}
}

// justRecipe returns the name in a recipe's head, unless the recipe cannot be run without an argument.
func justRecipe(head []string) []string {
	if len(head) > 1 && !strings.ContainsAny(head[1], "*=") {
		return nil
	}
	return head[:1]
}

func (b ruleBook) assign(line string) {
	left, value, _ := strings.Cut(line, "=")
	words := strings.Fields(strings.TrimRight(left, ":?+!"))
	if len(words) == 0 {
		return
	}
	name := words[len(words)-1]
	if strings.HasSuffix(left, "+") {
		value = b.variables[name] + " " + value
	}
	b.variables[name] = strings.Trim(value, " \t\"'")
}

func (b ruleBook) add(targets, needs []string, line string) {
	for _, target := range targets {
		r := b.rules[target]
		b.rules[target] = rule{append(r.needs, needs...), append(r.lines, line)}
	}
}

func (b ruleBook) readTasks(src string) {
	var file struct{ Tasks map[string]yaml.Node }
	_ = yaml.Unmarshal([]byte(src), &file) // a broken file has no tasks
	for name, task := range file.Tasks {
		b.addTask(name, "cmds", &task)
	}
}

func (b ruleBook) addTask(name, key string, n *yaml.Node) {
	switch {
	case n.Kind == yaml.MappingNode:
		for i := 0; i+1 < len(n.Content); i += 2 {
			b.addTask(name, n.Content[i].Value, n.Content[i+1])
		}
	case n.Kind == yaml.SequenceNode:
		for _, entry := range n.Content {
			b.addTask(name, key, entry)
		}
	case oneOf(key, "cmd cmds"):
		b.add([]string{name}, nil, n.Value)
	case oneOf(key, "deps task"):
		b.add([]string{name}, []string{n.Value}, "")
	}
}

// expand fills in plain variables, and leaves functions as they are.
func (b ruleBook) expand(text string) string {
	const rounds, longest = 4, 1 << 16
	for range rounds {
		for name, value := range b.variables {
			if len(text) > longest || !strings.ContainsAny(text, "${") {
				return text
			}
			if strings.Contains(text, name) {
				text = strings.NewReplacer("$("+name+")", value, "${"+name+"}", value, "{{"+name+"}}", value, "{{ "+name+" }}", value).Replace(text)
			}
		}
	}
	return text
}

// reach adds to seen a target, and those that it needs or calls.
func (b ruleBook) reach(name string, seen []string) []string {
	if slices.Contains(seen, name) {
		return seen
	}
	seen = append(seen, name)
	next := slices.Clone(b.rules[name].needs)
	for _, words := range runner.Commands(b.expand(strings.Join(b.rules[name].lines, "\n"))) {
		if words[0] == b.tool && !slices.Contains(words, "-C") {
			next = append(next, words[1:]...)
		}
	}
	for _, target := range next {
		seen = b.reach(target, seen)
	}
	return seen
}

// text is every command that a target leads to.
func (b ruleBook) text(name string) string {
	var all []string
	for _, target := range b.reach(name, nil) {
		r := b.rules[target]
		text := strings.ReplaceAll(b.expand(strings.Join(r.lines, "\n")), "$@", target)
		if len(r.needs) > 0 {
			text = strings.ReplaceAll(text, "$<", r.needs[0])
		}
		all = append(all, text)
	}
	return strings.Join(all, "\n")
}

// products names, as a compiler's arguments, the files that a target leaves to make's built-in and pattern rules.
func (b ruleBook) products(name string) (text string) {
	for _, target := range b.reach(name, nil)[1:] {
		if !b.phony(target) && strings.TrimSpace(strings.Join(b.rules[target].lines, "")) == "" && path.Ext(target) == "" && target != "all" {
			text += "cc -o " + target + "\n"
		}
	}
	return text
}

func (b ruleBook) phony(name string) bool { return slices.Contains(b.rules[".PHONY"].needs, name) }

func (b ruleBook) command(f folder, name string) string {
	if b.tool == "make" && f.onDisk(name) && !b.phony(name) && !slices.ContainsFunc(b.rules[name].needs, b.phony) {
		return "make -B " + name // or make would find the folder of that name up to date
	}
	return b.tool + " " + name
}
