package report

import (
	"math/big"
	"slices"

	"github.com/specgate/specgate/workflow"
)

// row is one task's slice of the graph. The graph is drawn as a commit history is, a task to a row, so
// that it fits a phone however many tasks there are. A task's rail runs down to the last that needs it.
type row struct {
	task workflow.Task
	// rail holds the task's own node. joins lead into it from above, and through run on past it.
	rail           int
	joins, through []int
	// needed is set if the rail goes on below the node.
	needed bool
}

// layOut returns the rows, and the number of rails.
func layOut(tasks []workflow.Task) (rows []row, width int) {
	order, needs := sorted(tasks)
	reduce(needs)
	last := make([]int, len(order))
	for i := range order {
		for _, need := range needs[i] {
			last[need] = i
		}
	}
	const free = -1
	var rails []int // the row that each rail comes from
	for i, task := range order {
		r := row{task: task, rail: free, needed: last[i] > i}
		for rail, from := range rails {
			if slices.Contains(needs[i], from) {
				r.joins = append(r.joins, rail)
			}
			if from != free && last[from] > i {
				r.through = append(r.through, rail)
				continue
			}
			if rails[rail] = free; from != free && r.rail == free {
				r.rail = rail
			}
		}
		if r.rail == free {
			if r.rail = slices.Index(rails, free); r.rail < 0 {
				r.rail, rails = len(rails), append(rails, free)
			}
		}
		if r.needed {
			rails[r.rail] = i
		}
		rows = append(rows, r)
	}
	return rows, len(rails)
}

// sorted keeps the documents' order, except that a task comes after what it needs. It gives each task's
// needs as places in that order, less any that is unknown or closes a cycle.
func sorted(tasks []workflow.Task) (order []workflow.Task, needs [][]int) {
	byID := map[string]int{}
	for i, t := range slices.Backward(tasks) {
		byID[t.ID] = i
	}
	seen, place := make([]bool, len(tasks)), map[int]int{}
	var visit func(i int)
	visit = func(i int) {
		if seen[i] {
			return
		}
		seen[i] = true
		var own []int
		for _, id := range tasks[i].DependsOn {
			if need, known := byID[id]; known {
				visit(need)
				if at, placed := place[need]; placed {
					own = append(own, at)
				}
			}
		}
		place[i] = len(order)
		order, needs = append(order, tasks[i]), append(needs, own)
	}
	for i := range tasks {
		visit(i)
	}
	return order, needs
}

// reduce drops each need that another already implies, which would only add a rail.
func reduce(needs [][]int) {
	reach := make([]big.Int, len(needs))
	for i := range needs {
		for _, need := range needs[i] {
			reach[i].Or(&reach[i], &reach[need])
		}
		needs[i] = slices.DeleteFunc(needs[i], func(need int) bool { return reach[i].Bit(need) == 1 })
		for _, need := range needs[i] {
			reach[i].SetBit(&reach[i], need, 1)
		}
	}
}
