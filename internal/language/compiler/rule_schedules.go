package compiler

import (
	"time"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/protocol/message"
)

// checkSchedules makes sure that a schedule can be read, and fires when its author expects.
func checkSchedules(c *compilation) {
	for _, trigger := range c.project.Triggers {
		if !c.decoded(&trigger.Schedule) {
			continue
		}
		at := c.place(&trigger.Schedule)
		switch times, err := plan.ParseSchedule(trigger.Schedule, time.UTC); {
		case err != nil:
			c.fault(at, message.New("invalid_schedule", `this is not a schedule like "0 7 * * 1-5": {cause}`, err))
		case times.NeverFires() && len(times.Weekdays) == 7: // With a weekday, release 1 only warned.
			c.fault(at, message.New("invalid_schedule", "this schedule never fires; check its day and month"))
		case times.Every == 0 && len(times.Days) < 31 && len(times.Weekdays) < 7:
			c.warn(at, message.New("day_and_weekday", "it fires only where both the day and the weekday fit, unlike cron"))
		}
	}
}
