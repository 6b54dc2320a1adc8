package expr

import (
	"fmt"
	"slices"
	"time"
	_ "time/tzdata" // a project's time zone works on a machine that has none

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/bridle/bridle/internal/language/value"
)

const maxDaysAdded = 36500

// Calendar is a project's time zone and days off. A date is a string such as
// "2026-03-31", so dates compare as they sort.
type Calendar struct {
	Timezone string   `json:"timezone,omitempty"`
	Holidays []string `json:"holidays,omitempty"`
	// Release1 refuses the spellings of a time that release 1 did, so that its runs replay.
	Release1 bool `json:"-"`
}

// IsZero looks only at what is stored, since the hash of a key's rule depends on it.
func (c Calendar) IsZero() bool { return c.Timezone == "" && c.Holidays == nil }

var zones, _ = lru.New[string, *time.Location](64)

// Location returns the time zone, which the compiler has checked.
//
//workflowcheck:ignore
func (c Calendar) Location() *time.Location {
	if zone, ok := zones.Get(c.Timezone); ok {
		return zone
	}
	zone, err := time.LoadLocation(c.Timezone)
	if err != nil {
		panic(err)
	}
	zones.Add(c.Timezone, zone)
	return zone
}

// Moment reads a timestamp, or a date as the start of that day.
func (c Calendar) Moment(text string) (time.Time, error) {
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly} {
		if t, err := time.ParseInLocation(layout, text, c.Location()); err == nil {
			return t.In(c.Location()), nil
		}
	}
	if t, ok := value.ParseTime(text, c.Location()); ok && !c.Release1 {
		return t.In(c.Location()), nil
	}
	return time.Time{}, fmt.Errorf("%q is not a date or time; write it like 2026-03-31 or 2026-03-31T08:00", text)
}

func (c Calendar) isWorkday(day time.Time) bool {
	weekend := day.Weekday() == time.Saturday || day.Weekday() == time.Sunday
	return !weekend && !slices.Contains(c.Holidays, day.Format(time.DateOnly))
}

func duration(_ *evaluation, args []ref.Val) ref.Val {
	d, err := value.ParseSignedDuration(stringOf(args[0]))
	if err != nil {
		return types.WrapErr(err)
	}
	return types.Duration{Duration: d.Std()}
}

func timestamp(e *evaluation, args []ref.Val) ref.Val {
	t, err := e.calendar.Moment(stringOf(args[0]))
	if err != nil {
		return types.WrapErr(err)
	}
	return types.Timestamp{Time: t}
}

func dateOf(e *evaluation, args []ref.Val) ref.Val {
	v := args[0]
	if _, ok := v.(types.String); ok {
		v = timestamp(e, args)
	}
	if t, ok := v.(types.Timestamp); ok {
		return types.String(t.In(e.calendar.Location()).Format(time.DateOnly))
	}
	return v
}

func clockPart(part func(time.Time) int) implementation {
	return func(e *evaluation, args []ref.Val) ref.Val {
		return wholeNumber(part(args[0].(types.Timestamp).In(e.calendar.Location())))
	}
}

func addDays(_ *evaluation, args []ref.Val) ref.Val {
	return advance(args[0], args[1], func(time.Time) bool { return true })
}

func addWorkdays(e *evaluation, args []ref.Val) ref.Val {
	return advance(args[0], args[1], e.calendar.isWorkday)
}

func advance(from, by ref.Val, counts func(time.Time) bool) ref.Val {
	day, err := parseDate(from)
	if err != nil {
		return types.WrapErr(err)
	}
	days, err := whole(by, maxDaysAdded)
	if err != nil {
		return types.WrapErr(err)
	}
	step := int32(1)
	if days < 0 {
		step = -1
	}
	for days != 0 {
		day = day.AddDate(0, 0, int(step))
		if counts(day) {
			days -= step
		}
	}
	return types.String(day.Format(time.DateOnly))
}

func daysUntil(_ *evaluation, args []ref.Val) ref.Val {
	const secondsPerDay = 24 * 60 * 60
	from, err := parseDate(args[0])
	if err != nil {
		return types.WrapErr(err)
	}
	to, err := parseDate(args[1])
	if err != nil {
		return types.WrapErr(err)
	}
	return wholeNumber(int((to.Unix() - from.Unix()) / secondsPerDay))
}

func isWorkday(e *evaluation, args []ref.Val) ref.Val {
	day, err := parseDate(args[0])
	if err != nil {
		return types.WrapErr(err)
	}
	return types.Bool(e.calendar.isWorkday(day))
}

func parseDate(v ref.Val) (time.Time, error) {
	day, err := time.Parse(time.DateOnly, stringOf(v))
	if err != nil {
		return day, fmt.Errorf("%q is not a date; write it like 2026-03-31", stringOf(v))
	}
	return day, nil
}
