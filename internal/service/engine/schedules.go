package engine

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/temporal"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/api"
	"github.com/bridle/bridle/internal/protocol/message"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/service/people"
	"github.com/bridle/bridle/internal/storage/store"
)

const (
	schedulePrefix = "bridle-"
	// catchUp is how old a time may be that passed while Temporal was down. Only the first of several gets a run.
	catchUp = 12 * time.Hour
)

// schedules returns the project's by their ids in Temporal. An edited one has another.
func schedules(project *plan.Project) map[string]*plan.Trigger {
	all := map[string]*plan.Trigger{}
	for _, t := range project.Triggers {
		if t.Schedule != "" {
			all[schedulePrefix+value.Hash(t.Schedule, t.Workflow, t.With, project.Timezone)[:6]] = t
		}
	}
	return all
}

// Schedule makes Temporal's schedules those of the project.
func (r *Runner) Schedule(ctx context.Context, project *plan.Project) error {
	wanted, schedules := schedules(project), r.temporal.ScheduleClient()
	due, err := r.store.DueTimes(ctx)
	if err != nil {
		return err
	}
	for id, trigger := range wanted {
		spec := specOf(timesOf(project, trigger))
		_, err := schedules.Create(ctx, client.ScheduleOptions{
			ID: id, CatchupWindow: catchUp, Note: trigger.Workflow, Spec: spec, ScheduleBackfill: missed(due[id], time.Now()),
			Action: &client.ScheduleWorkflowAction{ID: id, Workflow: wire.TickWorkflow, Args: []any{id}, TaskQueue: wire.TaskQueue},
		})
		if errors.Is(err, temporal.ErrScheduleAlreadyRunning) {
			err = addJumps(ctx, schedules.GetHandle(ctx, id), spec)
		}
		if err != nil {
			return fmt.Errorf("the schedule %q: %w", trigger.Schedule, err)
		}
	}
	if len(due) > 0 {
		if err := r.store.KeepDueTimes(ctx, map[string]store.DueTimes{}); err != nil {
			return err
		}
	}
	existing, err := schedules.List(ctx, client.ScheduleListOptions{})
	for err == nil && existing.HasNext() {
		var entry *client.ScheduleListEntry
		entry, err = existing.Next()
		if err == nil && wanted[entry.ID] == nil && entry.WorkflowType.Name == wire.TickWorkflow {
			err = schedules.GetHandle(ctx, entry.ID).Delete(ctx)
			if gone(err) {
				err = nil
			}
		}
	}
	return err
}

// fire starts a schedule's run, on today's definitions.
func (r *Runner) fire(ctx context.Context, tick wire.Tick) (fired wire.Fired, _ error) {
	if r.project.Parking {
		return wire.Fired{PutOff: true}, nil
	}
	project := r.project.Refresh().Project
	trigger := schedules(project)[tick.Schedule]
	if trigger == nil {
		return fired, nil
	}
	input, err := expr.RenderObject(trigger.With, expr.Env{Vars: value.Object{"vars": project.Vars}, Calendar: project.Calendar()})
	if err != nil {
		return fired, err
	}
	request := api.StartRequest{Workflow: trigger.Workflow, Input: input, ID: trigger.Workflow + "-" + strings.TrimPrefix(tick.ID, schedulePrefix)}
	if had, err := r.ranBeforeClocksWentBack(ctx, timesOf(project, trigger), tick, request); had || err != nil {
		return fired, err
	}
	if trigger.Overlap == plan.SkipOverlap || trigger.Overlap == plan.WaitOverlap {
		switch earlier, err := r.overlapped(ctx, project, tick, request); {
		case err != nil:
			return fired, err
		case earlier != "":
			return wire.Fired{PutOff: trigger.Overlap == plan.WaitOverlap}, r.noteOverlap(ctx, earlier, tick, trigger)
		}
	}
	if _, _, err := r.Start(ctx, people.Trigger("schedule"), request); err != nil {
		return fired, err
	}
	// The tick stays open until the store has the run, or the next would not see it.
	_, err = r.store.Run(ctx, request.ID)
	return fired, err
}

// ranBeforeClocksWentBack asks the store, since Temporal gives a time that comes twice two ticks in some zones, and only the second in others.
func (r *Runner) ranBeforeClocksWentBack(ctx context.Context, times plan.Schedule, tick wire.Tick, request api.StartRequest) (bool, error) {
	due, err := time.Parse(time.RFC3339, tick.Time())
	earlier, repeats := times.Repeats(due)
	if err != nil || !repeats {
		return false, nil
	}
	return r.store.RunExists(ctx, strings.TrimSuffix(request.ID, tick.Time())+earlier.UTC().Format(time.RFC3339))
}

// overlapped returns an open run that does the request's work: one of the same schedule, or with the same input.
// It returns none if the request has been made before.
func (r *Runner) overlapped(ctx context.Context, project *plan.Project, tick wire.Tick, request api.StartRequest) (id string, _ error) {
	if made, err := r.store.RunExists(ctx, request.ID); made || err != nil {
		return "", err
	}
	input, err := project.Workflows[request.Workflow].Input.FitObject(request.Input)
	if err != nil {
		return "", err
	}
	open, err := r.store.Runs(ctx, api.RunFilter{Workflow: request.Workflow, Open: true, Limit: math.MaxInt32})
	ofSchedule := strings.TrimSuffix(request.ID, tick.Time())
	for _, run := range open {
		if strings.HasPrefix(run.ID, ofSchedule) || value.Equal(run.Input, input) {
			return run.ID, nil
		}
	}
	return "", err
}

// noteOverlap keeps one line in the journal of the run that holds a schedule up, about the latest time.
func (r *Runner) noteOverlap(ctx context.Context, run string, tick wire.Tick, trigger *plan.Trigger) error {
	said := message.New("schedule_waits", "the time {time} of the schedule {schedule:q} waits for this run to end", tick.Time(), trigger.Schedule)
	if trigger.Overlap == plan.SkipOverlap {
		said = message.New("schedule_skipped", "the time {time} of the schedule {schedule:q} is skipped, since this run has not ended", tick.Time(), trigger.Schedule)
		r.log.WarnContext(ctx, "a schedule's time is skipped, since an earlier run has not ended", "run", run, "schedule", trigger.Schedule, "due", tick.Time())
	}
	entry := wire.Entry{ID: run + "/" + tick.Schedule, At: time.Now().UTC(), Kind: wire.EntryNote}
	return r.store.AddEntry(ctx, run, entry.Saying(said))
}
