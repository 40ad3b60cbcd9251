package phase

import (
	"context"
	"errors"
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
func (r Route) Through(last Name) (taken []Phase) {
	for _, p := range r.Plan[:r.Plan.Index(last)+1] {
		if r.Takes(p.Name) {
			taken = append(taken, p)
		}
	}
	return taken
}

// Before reports whether phase a comes before phase b.
func (r Route) Before(a, b Name) bool { return r.Plan.Index(a) < r.Plan.Index(b) }

// Names lists the phases that the item takes.
func (r Route) Names() []string { return r.Plan.Names(func(p Phase) bool { return r.Takes(p.Name) }) }

// Event is what moves an item.
type Event string

// The events. See also Reopen.
const (
	Advance Event = "advance"
	Abandon Event = "abandon"
)

// Reopen is the event that goes back to the start of a phase.
func Reopen(to Name) Event { return Event("reopen " + to) }

// Machine is where one item is on its route.
type Machine struct{ fsm *fsm.FSM }

// NewMachine returns the machine of an item in a phase. guard cancels an event by returning an error,
// and moved is told of each one that it lets through.
func NewMachine(r Route, at Name, guard func() error, moved func(from, to Name)) Machine {
	return Machine{fsm.NewFSM(string(at), r.transitions(), fsm.Callbacks{
		"before_event": func(_ context.Context, e *fsm.Event) {
			if err := guard(); err != nil {
				e.Cancel(err)
			}
		},
		"after_event": func(_ context.Context, e *fsm.Event) { moved(Name(e.Src), Name(e.Dst)) },
	})}
}

// Can reports whether the event leads anywhere from here, whatever the guard would say.
func (m Machine) Can(event Event) bool { return m.fsm.Can(string(event)) }

// Fire moves the item, or returns the guard's error.
func (m Machine) Fire(event Event) error {
	err := m.fsm.Event(context.Background(), string(event))
	if cancelled, ok := errors.AsType[fsm.CanceledError](err); ok {
		return cancelled.Err
	}
	if _, reopenedInPlace := errors.AsType[fsm.NoTransitionError](err); reopenedInPlace {
		return nil
	}
	return err
}

func (r Route) transitions() (events fsm.Events) {
	all := r.Plan.Names(func(Phase) bool { return true })
	for i, p := range r.Plan[:r.Plan.Index(Complete)] {
		next := i + 1
		for !r.Takes(r.Plan[next].Name) {
			next++
		}
		events = append(events,
			fsm.EventDesc{Name: string(Advance), Src: all[i : i+1], Dst: all[next]},
			fsm.EventDesc{Name: string(Abandon), Src: all[i : i+1], Dst: string(Abandoned)})
		if r.Takes(p.Name) {
			events = append(events, fsm.EventDesc{Name: string(Reopen(p.Name)), Src: all[i:], Dst: all[i]})
		}
	}
	return events
}
