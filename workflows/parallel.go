package workflows

import (
	"slices"

	"go.temporal.io/sdk/workflow"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

func (f frame) parallel(step *plan.Step) outcome {
	if step.WaitFor == plan.FirstBranch {
		return f.firstBranch(step.Parallel)
	}
	return f.allBranches(step.Parallel)
}

func (f frame) allBranches(branches map[string]*plan.Block) outcome {
	names := value.Keys(branches)
	values, out := f.fanOut(len(names), len(names), func(f frame, i int) outcome {
		return f.at(names[i]).block(*branches[names[i]])
	})
	if out.stops() {
		return out
	}
	results := value.Object{}
	for i, name := range names {
		results[name] = values[i]
	}
	return outcome{Value: results}
}

// firstBranch gives the outcome of the branch that ends first, once the others have wound down.
func (f frame) firstBranch(branches map[string]*plan.Block) outcome {
	ctx, stopOthers := workflow.WithCancel(f.ctx)
	defer stopOthers()
	names := value.Keys(branches)
	if earlier := f.checkpoint.earlier; earlier != nil && earlier.Acted { // the branch that won has led to a write
		if won, _ := earlier.Value.(value.Object); slices.Contains(names, value.Text(won["first"])) {
			names = []string{value.Text(won["first"])}
		}
	}
	ended := func() {}
	var first string
	begun := 0
	var result any
	_, out := f.in(ctx).fanOut(len(names), len(names), func(f frame, i int) outcome {
		f = f.at(names[i])
		begun++
		out := f.block(*branches[names[i]])
		// In a new leg a branch can end without ever yielding. The others must first take up the writes that they had begun.
		f.awaitWork(func() bool { return begun == len(names) })
		switch {
		case first != "":
			f.note(wire.EntryStopped, "branch_stopped", "{branch} ended first", first)
		case f.stopped() != nil:
			return failed(f.stopped())
		case out.stops():
			return out
		default:
			first, result, ended = names[i], out.Value, f.beginEnding()
			stopOthers()
		}
		return outcome{}
	})
	ended()
	if out.stops() {
		return out
	}
	return outcome{Value: value.Object{"first": first, "result": result}}
}
