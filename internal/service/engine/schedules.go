package engine

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/temporal"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/api"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/service/people"
)

const (
	schedulePrefix = "bridle-"
	// catchUp is how late a run may still start if no worker was up at its time.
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
	for id, trigger := range wanted {
		_, err := schedules.Create(ctx, client.ScheduleOptions{
			ID: id, CatchupWindow: catchUp, Note: trigger.Workflow,
			Spec:   client.ScheduleSpec{CronExpressions: []string{trigger.Schedule}, TimeZoneName: project.Timezone},
			Action: &client.ScheduleWorkflowAction{ID: id, Workflow: wire.TickWorkflow, Args: []any{id}, TaskQueue: wire.TaskQueue},
		})
		if err != nil && !errors.Is(err, temporal.ErrScheduleAlreadyRunning) {
			return fmt.Errorf("the schedule %q: %w", trigger.Schedule, err)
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
func (r *Runner) fire(ctx context.Context, tick wire.Tick) (wire.None, error) {
	project := r.project.Refresh().Project
	trigger := schedules(project)[tick.Schedule]
	if trigger == nil {
		return wire.None{}, nil
	}
	input, err := expr.RenderObject(trigger.With, expr.Env{Vars: value.Object{"vars": project.Vars}, Calendar: project.Calendar()})
	if err == nil {
		id := trigger.Workflow + "-" + strings.TrimPrefix(tick.ID, schedulePrefix)
		_, _, err = r.Start(ctx, people.Trigger("schedule"), api.StartRequest{Workflow: trigger.Workflow, Input: input, ID: id})
	}
	return wire.None{}, err
}
