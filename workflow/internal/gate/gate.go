// Package gate judges a snapshot of a work item. It is pure: it reads no file and runs no command.
package gate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/specgate/specgate/specdocs"
	"github.com/specgate/specgate/workflow/internal/phase"
)

// Finding is one thing that keeps a gate shut.
type Finding struct {
	Rule  string
	Phase phase.Name
	specdocs.Position
	Message string
	Hint    string
	// Command clears the finding, where a command does.
	Command string
	// Human is set when only a human can clear it.
	Human bool
	// Pending is set for work that is simply not done yet, as opposed to something that is wrong.
	Pending bool
}

// Rule is one check of one or more gates.
type Rule struct {
	Name string
	Doc  string
	// Phases are the gates that the rule belongs to. Without any, it belongs to that of every document,
	// or with EveryGate, to all.
	Phases    []phase.Name
	EveryGate bool
	Check     func(*Pass)
}

// Pass is one rule looking at one gate.
type Pass struct {
	*Snapshot
	Phase    phase.Phase
	rule     string
	findings *[]Finding
}

// Report adds a finding. One with no position points at the execution log, and one with no hint says
// to run its command.
func (p *Pass) Report(f Finding) {
	if f.Rule == "" {
		f.Rule = p.rule
	}
	if f.Path == "" {
		f.Path = p.LogPath()
	}
	if f.Hint == "" {
		f.Hint = "run `" + f.Command + "`"
	}
	f.Phase, f.Line, f.Column = p.Phase.Name, max(f.Line, 1), max(f.Column, 1)
	*p.findings = append(*p.findings, f)
}

// Judge returns what is unmet in the gate of last and in every gate before it, earliest first.
func Judge(s *Snapshot, last phase.Name) []Finding {
	var findings []Finding
	for _, p := range s.Route.Through(last) {
		findings = append(findings, JudgeOne(s, p)...)
	}
	return findings
}

// JudgeOne returns what is unmet in one gate.
func JudgeOne(s *Snapshot, p phase.Phase) []Finding {
	var findings []Finding
	for _, rule := range Rules() {
		if rule.EveryGate || slices.Contains(rule.Phases, p.Name) || rule.Phases == nil && p.Document != "" {
			rule.Check(&Pass{Snapshot: s, Phase: p, rule: rule.Name, findings: &findings})
		}
	}
	if p.Document != "" {
		// The edits come first, in the order in which the author meets them.
		edits := slices.IndexFunc(findings, func(f Finding) bool { return f.Command != "" || f.Path == s.LogPath() })
		if edits < 0 {
			edits = len(findings)
		}
		slices.SortStableFunc(findings[:edits], func(a, b Finding) int { return cmp.Or(strings.Compare(a.Path, b.Path), a.Line-b.Line) })
	}
	return findings
}

// First returns the finding to work on next: an escalation, else the first that the author can clear
// in the earliest unmet gate, else that gate's first. If it is Human, only a human can go on.
func First(findings []Finding) Finding {
	i := slices.IndexFunc(findings, func(f Finding) bool { return f.Rule == ruleEscalated })
	if i < 0 {
		i = slices.IndexFunc(findings, func(f Finding) bool { return !f.Human && f.Phase == findings[0].Phase })
	}
	return findings[max(i, 0)]
}

// Quote makes text one word of a shell command.
func Quote(text string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-/:=@+,"
	if text != "" && strings.Trim(text, plain) == "" {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// List joins a few items, and says how many more there are.
func List(items []string) string {
	const most = 5
	if len(items) <= most {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:most], ", "), len(items)-most)
}
