// Package continuation decides how a run goes on from the record of its finished steps. Resuming, skipping,
// migrating and retrying all come down to the same: a new leg starts at the top of a plan, and carries
// checkpoints that stand in for what is done. This package makes that start, and touches nothing.
package continuation

import (
	"maps"
	"slices"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// A Record is all that the executions of a run's present leg know.
type Record struct {
	wire.Start
	// Working is set if any of them has something in flight, and Ending if any winds something down.
	Working, Ending bool
	// Executions has their workflow ids, each before those that it has started.
	Executions []string
	Unrecorded []wire.Progress
}

// Gather makes the record of a run. Ask gives nothing for an execution that Temporal does not have.
func Gather(run string, ask func(execution string) (*wire.Snapshot, error)) (Record, error) {
	var record Record
	err := record.add(wire.Child{Execution: run}, "", ask)
	return record, err
}

// add takes in an execution and those below it. Holder is the nearest sub-workflow around it that undoes its writes.
func (r *Record) add(child wire.Child, holder string, ask func(string) (*wire.Snapshot, error)) error {
	snapshot := &wire.Snapshot{Carried: child.Handed}
	if child.Execution != "" {
		answer, err := ask(child.Execution)
		if err != nil {
			return err
		}
		if answer != nil {
			snapshot, r.Executions = answer, append(r.Executions, child.Execution)
		}
	}
	if snapshot.Start != nil {
		r.Start = *snapshot.Start
	}
	if snapshot.Undoes {
		holder = child.Step
	}
	for i, effect := range snapshot.Effects {
		if effect.HeldBy == "" && !effect.Borrowed {
			snapshot.Effects[i].HeldBy = holder
		}
	}
	r.Carried.Add(snapshot.Carried)
	r.Working, r.Ending, r.Unrecorded = r.Working || snapshot.Working, r.Ending || snapshot.Ending, append(r.Unrecorded, snapshot.Unrecorded...)
	for _, inner := range snapshot.Children {
		if err := r.add(inner, holder, ask); err != nil {
			return err
		}
	}
	return nil
}

// Unchanged returns the start of a leg that goes on exactly where the record ends.
func (r Record) Unchanged() wire.Start {
	next, definitions := r.Start, *r.Plan
	definitions.Engine = plan.EngineVersion
	next.Plan, next.Leg, next.GoesOn = &definitions, r.Leg+1, true
	next.Carried.Checkpoints, next.Carried.Tasks = maps.Clone(r.Carried.Checkpoints), slices.Clone(r.Carried.Tasks)
	return next
}

// Next returns the start of a leg on other definitions, or on the same if there are none, with the incidents resumed
// as asked. It refuses if the run would not come back to each write that it has made and to all that it waits for.
func (r Record) Next(definitions *plan.Plan, resumption *wire.Resumption) (wire.Start, *wire.Failure) {
	next := r.Unchanged()
	if r.Ending {
		return next, wire.Fail(wire.Conflict, "run_winding_down", "run {run} is undoing writes or stopping branches; try again once that is over", r.Run.ID)
	}
	if definitions != nil {
		next.Plan = definitions
	}
	w := newWalk(r.Plan, &next)
	if resumption != nil {
		if failure := w.resume(*resumption); failure != nil {
			return next, failure
		}
	}
	return next, w.run()
}
