package continuation

import (
	"slices"
	"time"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// resume takes incidents off the run, so that the leg tries their steps again or goes past them.
func (w *walk) resume(r wire.Resumption) *wire.Failure {
	incidents, failure := r.Among(w.Run.ID, w.Carried.Tasks)
	if failure != nil {
		return failure
	}
	resumed := map[string]bool{}
	for _, incident := range incidents {
		resumed[incident.ID] = true
		if r.Skip {
			w.skip(incident.Step, r.Result)
		} else {
			w.tryAgain(incident)
		}
	}
	w.Carried.Tasks = slices.DeleteFunc(w.Carried.Tasks, func(task wire.Task) bool { return resumed[task.ID] })
	return nil
}

func (w *walk) skip(path string, result any) {
	c := w.Carried.Checkpoints[path]
	w.forget(path)
	c.Done, c.Acted, c.StandIn, c.Value, c.Finishes, c.By = true, true, true, result, false, ""
	w.Carried.Checkpoints[path] = c
}

func (w *walk) tryAgain(incident wire.Task) {
	c, found := w.checkpoint(incident.Step)
	if !found {
		return
	}
	// A value that missed its verify is made again. One that could not be verified is only looked at again.
	c.Acted = c.Acted && incident.Error.Code == wire.VerifyImpossible
	// Its clock moves on, unless something was approved or done by the old one.
	if len(c.Votes) == 0 && w.anchorWithin(incident.Step) == nil && len(w.recorded.within(incident.Step)) == 1 && c.Kind != plan.SleepStep {
		c.Began = time.Time{}
	}
	w.Carried.Checkpoints[incident.Step] = c
}
