package compiler

import (
	"errors"
	"strings"
	"time"

	"github.com/robfig/cron/v3"

	"github.com/bridle/bridle/internal/protocol/message"
)

// checkSchedules makes sure that a schedule can be read, and fires when its author expects.
func checkSchedules(c *compilation) {
	for _, trigger := range c.project.Triggers {
		if !c.decoded(&trigger.Schedule) {
			continue
		}
		at := c.place(&trigger.Schedule)
		switch times, err := parseSchedule(trigger.Schedule); {
		case err != nil:
			c.fault(at, message.New("invalid_schedule", `this is not a schedule like "0 7 * * 1-5": {cause}`, err))
		case times.Next(time.Now()).IsZero():
			c.fault(at, message.New("invalid_schedule", "this schedule never fires; check its day and month"))
		case namesDayAndWeekday(trigger.Schedule):
			c.warn(at, message.New("day_and_weekday", "it fires only where both the day and the weekday fit, unlike cron"))
		}
	}
}

func parseSchedule(text string) (cron.Schedule, error) {
	hasZone := strings.HasPrefix(text, "TZ=") || strings.HasPrefix(text, "CRON_TZ=")
	if hasZone && !strings.Contains(text, " ") { // The library panics on this.
		return nil, errors.New("nothing follows the time zone")
	}
	return cron.ParseStandard(text)
}

func namesDayAndWeekday(schedule string) bool {
	fields := strings.Fields(schedule)
	return len(fields) == 5 && fields[2] != "*" && fields[4] != "*"
}
