package continuation

import (
	"slices"
	"strings"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// An Attempt is one that has failed or was cancelled.
type Attempt struct {
	Checkpoints wire.Checkpoints
	// FailedAt is the path of the step whose failure ended it.
	FailedAt string
	// Undone has those of its writes that no longer stand.
	Undone map[wire.RowID]bool
}

// Effects returns the writes that the checkpoints name.
func (a Attempt) Effects() (effects []wire.Effect) {
	for _, path := range pathsOf(a.Checkpoints) {
		effects = append(effects, a.Checkpoints[path].Effects...)
	}
	return effects
}

// ForRetry returns what the next attempt keeps: the answers of people and models, and all that led to a write that
// still stands, so that it comes to the same write. A step takes what was kept only if it is asked the same.
func (a Attempt) ForRetry() wire.Checkpoints {
	way, kept := a.wayToWrites(), wire.Checkpoints{}
	for path, c := range a.Checkpoints {
		if strings.Contains(path, plan.AgentSuffix) {
			continue
		}
		led, standing := way.led(path), slices.DeleteFunc(slices.Clone(c.Effects), func(effect wire.Effect) bool { return a.Undone[effect.RowID] })
		next := wire.Checkpoint{Kind: c.Kind, Tool: c.Tool, After: c.After, Round: c.Round, Began: c.Began, Request: c.Request, Effects: standing}
		if len(c.Votes) > 0 {
			next.Args, next.Votes = c.Args, c.Votes
		}
		keepsOutcome := path != a.FailedAt && len(standing) == len(c.Effects) && outlasts(c, led, way.around[path])
		if keepsOutcome {
			next.Acted, next.Failure, next.StandIn, next.By, next.UsedModel, next.Deadline = c.Acted, c.Failure, c.StandIn, c.By, c.UsedModel, c.Deadline
		}
		if next.Acted {
			next.Value = c.Value
		}
		if keepsOutcome || led || way.around[path] || len(next.Votes) > 0 {
			kept[path] = next
		}
	}
	return kept
}

// outlasts reports whether the outcome of a step holds for the next attempt too.
func outlasts(c wire.Checkpoint, ledToWrite, holdsWrite bool) bool {
	switch c.Kind {
	case plan.AskStep, plan.ModelStep, plan.AgentStep, plan.CallStep, plan.WaitStep:
	case plan.SleepStep:
		return c.Acted
	case plan.ParallelStep: // which branch was first
		return c.Acted && (ledToWrite || holdsWrite)
	default:
		return false
	}
	switch {
	case c.StandIn:
		return true
	case c.Failure != nil:
		return ledToWrite || c.Failure.Kind == wire.Declined
	case c.Kind == plan.CallStep || c.Kind == plan.WaitStep:
		return c.Acted && ledToWrite && len(c.Effects) == 0 // the ledger answers for a write
	default:
		return c.Acted
	}
}

// A way is how an attempt came to its standing writes.
type way struct {
	// around has the paths that hold such a write, and before those that came earlier in the same block or loop.
	around, before map[string]bool
}

func (a Attempt) wayToWrites() way {
	w := way{map[string]bool{}, map[string]bool{}}
	for _, effect := range a.Effects() {
		for path := effect.Step; !a.Undone[effect.RowID] && path != "" && !w.around[path]; path = plan.Parent(path) {
			w.around[path] = true
			if failed := plan.Parent(path); path == plan.Join(failed, plan.OnError) {
				w.before[failed] = true
			}
			for earlier := a.Checkpoints[path].After; earlier != "" && !w.before[earlier]; earlier = a.Checkpoints[earlier].After {
				w.before[earlier] = true
			}
		}
	}
	return w
}

func (w way) led(path string) bool {
	for ; path != ""; path = plan.Parent(path) {
		if w.before[path] {
			return true
		}
	}
	return false
}
