package specdocs

import (
	"encoding/json"
	"slices"
)

// waveGraph is the JSON that Kiro writes under "Task Dependency Graph".
type waveGraph struct {
	Waves []struct {
		Tasks []json.RawMessage `json:"tasks"` // ids, with or without quotes
	} `json:"waves"`
}

// readWaveGraph makes each task that names no dependencies of its own wait for the wave before it.
func (s *Spec) readWaveGraph(tasks resolver) {
	for _, d := range s.documents(RoleTasks) {
		for b := range walk(d.under("task dependency graph")) {
			var graph waveGraph
			if b.kind == kindFence && json.Unmarshal([]byte(b.text), &graph) == nil {
				s.followWaves(d, b, graph, tasks)
			}
		}
	}
}

func (s *Spec) followWaves(d *Document, fence *block, graph waveGraph, tasks resolver) {
	var before []string
	placed := map[int]bool{}
	for _, wave := range graph.Waves {
		var ids []string
		for _, written := range wave.Tasks {
			id := string(written)
			_ = json.Unmarshal(written, &id) // a number stays as it was written
			n := tasks.find(id)
			if n == missing || placed[n] {
				continue
			}
			if *tasks.budget -= len(before); *tasks.budget < 0 {
				s.Findings = append(s.Findings, tooManyReferences(d.position(fence.start)))
				return
			}
			placed[n], ids = true, append(ids, s.Tasks[n].ID)
			if t := &s.Tasks[n]; len(t.DependsOn) == 0 {
				// A parent is finished by its subtasks, so they cannot wait for it.
				t.DependsOn = slices.DeleteFunc(slices.Clone(before), func(id string) bool { return id == t.Parent })
			}
		}
		if len(ids) > 0 {
			before = ids
		}
	}
}
