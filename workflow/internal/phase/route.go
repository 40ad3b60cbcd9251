package phase

import (
	"context"
	"slices"

	"github.com/looplab/fsm"
)

// Route is a plan with one item's choices applied.
type Route struct {
	Plan    Plan
	Skipped []Name
	With    []Name
}

// Takes reports whether the item goes through the phase.
func (r Route) Takes(name Name) bool {
	if name == DesignCritic {
		return r.Takes(Design) && slices.Contains(r.With, name)
	}
	i := r.Plan.Index(name)
	switch {
	case i < 0:
		return false
	case r.Plan[i].Document == "":
		return true
	case r.Plan[i].OptIn && !slices.Contains(r.With, name):
		return false
	}
	return !slices.Contains(r.Skipped, name)
}

// Through returns the phases that the item takes, up to and including last.
func (r Route) Through(last Name) []Phase {
	var taken []Phase
	for _, p := range r.Plan[:r.Plan.Index(last)+1] {
		if r.Takes(p.Name) {
			taken = append(taken, p)
		}
	}
	return taken
}

// Before reports whether phase a comes before phase b.
func (r Route) Before(a, b Name) bool { return r.Plan.Index(a) < r.Plan.Index(b) }

// Advance returns the phase that follows from, and false if there is none.
func (r Route) Advance(from Name) (Name, bool) { return r.fire(from, "advance") }

// CanReopen reports whether an item may go back from one phase to the start of another.
func (r Route) CanReopen(from, to Name) bool {
	_, ok := r.fire(from, "reopen "+string(to))
	return ok
}

// CanAbandon reports whether an item in the phase may be given up.
func (r Route) CanAbandon(from Name) bool {
	_, ok := r.fire(from, "abandon")
	return ok
}

func (r Route) fire(from Name, event string) (Name, bool) {
	machine := fsm.NewFSM(string(from), r.transitions(), nil)
	if !machine.Can(event) {
		return from, false
	}
	// After Can, the only error left is that the item reopened the phase that it is in.
	_ = machine.Event(context.Background(), event)
	return Name(machine.Current()), true
}

func (r Route) transitions() fsm.Events {
	var events fsm.Events
	all := r.Plan.Names(func(Phase) bool { return true })
	for i, p := range r.Plan {
		if p.Name == Complete {
			break
		}
		next := i + 1
		for !r.Takes(r.Plan[next].Name) {
			next++
		}
		events = append(events,
			fsm.EventDesc{Name: "advance", Src: all[i : i+1], Dst: all[next]},
			fsm.EventDesc{Name: "abandon", Src: all[i : i+1], Dst: string(Abandoned)})
		if r.Takes(p.Name) {
			events = append(events, fsm.EventDesc{Name: "reopen " + all[i], Src: all[i:], Dst: all[i]})
		}
	}
	return events
}
