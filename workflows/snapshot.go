package workflows

import (
	"slices"

	"go.temporal.io/sdk/workflow"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// A position is what a snapshot says of an execution, besides its checkpoints, effects and tasks.
type position struct {
	start   *wire.Start // only the root has it
	working []*wire.Child
	undoes  bool
	endings int // under way
}

func (x *execution) offerSnapshots(ctx workflow.Context) {
	must(workflow.SetQueryHandler(ctx, wire.SnapshotQuery, func() (wire.Snapshot, error) { return x.snapshot(), nil }))
}

func (x *execution) snapshot() wire.Snapshot {
	s := wire.Snapshot{Start: x.start, Undoes: x.undoes, Working: x.busy > 0, Ending: x.endings > 0}
	pending := x.pending
	pending.Leg, pending.Part.Name = x.Leg, x.Name
	s.Unrecorded = []wire.Progress{x.sending, pending}
	s.Carried = wire.Carried{Checkpoints: x.allCheckpoints(), Effects: x.Effects, Left: x.Left, Tasks: slices.Clone(x.Carried.Tasks), UsedModel: x.Run.UsedModel}
	s.Deciders = x.Run.Deciders
	for _, id := range value.Keys(x.tasks) {
		s.Tasks = append(s.Tasks, x.tasks[id].Task)
	}
	for _, child := range x.working {
		s.Children = append(s.Children, *child)
	}
	return s
}

// beginEnding marks the execution as winding something down, until the result is called.
// A run is not moved to other definitions meanwhile.
func (x *execution) beginEnding() (ended func()) {
	x.endings++
	return func() { x.endings-- }
}

// track lists a child in snapshots, until the result is called.
func (f frame) track(handed wire.Carried) (_ *wire.Child, heard func()) {
	child := &wire.Child{Step: f.path, Handed: handed}
	f.working = append(f.working, child)
	return child, func() {
		f.working = slices.DeleteFunc(f.working, func(other *wire.Child) bool { return other == child })
	}
}

// carriedFor takes from the execution what it has carried for a child.
func (f frame) carriedFor(isChilds func(path string) bool) wire.Carried {
	if f.Leg == 0 {
		return wire.Carried{}
	}
	f.Carried.Effects = f.Effects
	handed := f.Carried.Take(isChilds)
	f.Effects, f.Carried.Effects = f.Carried.Effects, nil
	return handed
}

// takeBack undoes carriedFor, for a child that is not started after all.
func (f frame) takeBack(handed wire.Carried) {
	f.Effects = append(f.Effects, handed.Effects...)
	handed.Effects = nil
	f.Carried.Add(handed)
}
