package engine

import (
	"context"
	"fmt"
	"slices"
	"time"

	"go.temporal.io/sdk/client"

	"github.com/bridle/bridle/internal/storage/store"
)

// A transfer leaves the schedules behind, and the next worker makes them anew. The store takes their times across that gap.

func (r *Runner) keepDueTimes(ctx context.Context) error {
	all, err := r.store.DueTimes(ctx) // of an earlier transfer, if no worker has been up since
	if err != nil {
		return err
	}
	for id, trigger := range schedules(r.project.Current().Project) {
		described, err := r.temporal.ScheduleClient().GetHandle(ctx, id).Describe(ctx)
		if gone(err) {
			continue
		} else if err != nil {
			return fmt.Errorf("the schedule %q: %w", trigger.Schedule, err)
		}
		due, acted := store.DueTimes{Next: described.Info.NextActionTimes}, described.Info.RecentActions
		if len(described.Info.RunningWorkflows) > 0 && len(acted) > 0 {
			due.Waiting = acted[len(acted)-1].ScheduleTime
		}
		if described.Schedule.State.Paused {
			due = store.DueTimes{}
		}
		all[id] = due
	}
	return r.store.KeepDueTimes(ctx, all)
}

// missed gives a new schedule the one time that the old one would have caught up with, if there is one.
func missed(due store.DueTimes, now time.Time) []client.ScheduleBackfill {
	at := due.Waiting
	if i := slices.IndexFunc(due.Next, func(next time.Time) bool { return now.Sub(next) < catchUp }); i >= 0 && at.IsZero() {
		at = due.Next[i]
	}
	if at.IsZero() || at.After(now) {
		return nil
	}
	const margin = time.Second / 2 // A schedule's times are whole seconds.
	return []client.ScheduleBackfill{{Start: at.Add(-margin), End: at.Add(margin)}}
}
