package engine

import (
	"context"
	"time"

	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/temporal"

	"github.com/bridle/bridle/internal/language/plan"
)

// lastScheduled is where Temporal's calendar ends.
var lastScheduled = time.Date(2100, time.January, 1, 0, 0, 0, 0, time.UTC)

func timesOf(project *plan.Project, trigger *plan.Trigger) plan.Schedule {
	times, _ := plan.ParseSchedule(trigger.Schedule, project.Calendar().Location()) // The compiler has read it.
	return times
}

// specOf spells the times out, since Temporal's own reading of cron differs from the one that check has passed.
// Temporal drops a time that the clocks jump over, so each such jump is a time of its own.
func specOf(times plan.Schedule) client.ScheduleSpec {
	if times.Every > 0 {
		return client.ScheduleSpec{Intervals: []client.ScheduleIntervalSpec{{Every: times.Every}}}
	}
	spec := client.ScheduleSpec{TimeZoneName: times.Zone.String(), Calendars: []client.ScheduleCalendarSpec{{
		Minute: ranges(times.Minutes...), Hour: ranges(times.Hours...), DayOfMonth: ranges(times.Days...), Month: ranges(times.Months...), DayOfWeek: ranges(times.Weekdays...),
	}}}
	for _, jump := range times.Jumps(time.Now(), lastScheduled) {
		spec.Calendars = append(spec.Calendars, client.ScheduleCalendarSpec{
			Minute: ranges(jump.Minute()), Hour: ranges(jump.Hour()), DayOfMonth: ranges(jump.Day()), Month: ranges(int(jump.Month())), Year: ranges(jump.Year()),
		})
	}
	return spec
}

// ranges joins numbers that follow each other.
func ranges(numbers ...int) (all []client.ScheduleRange) {
	for _, n := range numbers {
		if last := len(all) - 1; last >= 0 && all[last].End == n-1 {
			all[last].End = n
		} else {
			all = append(all, client.ScheduleRange{Start: n, End: n})
		}
	}
	return all
}

// addJumps gives a schedule that release 1 has made the times that it lacks.
func addJumps(ctx context.Context, handle client.ScheduleHandle, spec client.ScheduleSpec) error {
	if len(spec.Calendars) <= 1 {
		return nil
	}
	return handle.Update(ctx, client.ScheduleUpdateOptions{DoUpdate: func(input client.ScheduleUpdateInput) (*client.ScheduleUpdate, error) {
		schedule := input.Description.Schedule
		if len(schedule.Spec.Calendars) > 1 {
			return nil, temporal.ErrSkipScheduleUpdate
		}
		schedule.Spec = &spec
		return &client.ScheduleUpdate{Schedule: &schedule}, nil
	}})
}
