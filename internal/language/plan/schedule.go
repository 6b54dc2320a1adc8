package plan

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/robfig/cron/v3"
)

// A Schedule is a trigger's cron, as both the compiler and the engine read it.
type Schedule struct {
	// Every is set for @every, and then nothing else is.
	Every time.Duration
	// A time must be in all of these. Sunday is 0.
	Minutes, Hours, Days, Months, Weekdays []int
	Zone                                   *time.Location
}

// ParseSchedule reads cron that is meant in the zone, unless it names another.
func ParseSchedule(text string, zone *time.Location) (Schedule, error) {
	fields := strings.Fields(text)
	if len(fields) == 1 && (strings.HasPrefix(fields[0], "TZ=") || strings.HasPrefix(fields[0], "CRON_TZ=")) { // The library panics on this.
		return Schedule{}, errors.New("nothing follows the time zone")
	}
	if len(fields) >= 5 {
		fields[len(fields)-1] = withSundayFirst(fields[len(fields)-1])
	}
	parsed, err := cron.ParseStandard(strings.Join(fields, " "))
	if err != nil {
		return Schedule{}, err
	}
	spec, isCalendar := parsed.(*cron.SpecSchedule)
	if !isCalendar {
		return Schedule{Every: parsed.(cron.ConstantDelaySchedule).Delay}, nil
	}
	if spec.Location != time.Local {
		zone = spec.Location
	}
	return Schedule{Minutes: members(spec.Minute), Hours: members(spec.Hour), Days: members(spec.Dom), Months: members(spec.Month), Weekdays: members(spec.Dow), Zone: zone}, nil
}

var untilSunday = regexp.MustCompile(`^(?:([0-6])-|7-)?7(?:/([1-7]))?$`)

// withSundayFirst rewrites the weekday 7, which cron has and the library lacks.
func withSundayFirst(weekdays string) string {
	var ranges []string
	for part := range strings.SplitSeq(weekdays, ",") {
		match := untilSunday.FindStringSubmatch(part)
		if match == nil {
			ranges = append(ranges, part)
			continue
		}
		first, _ := strconv.Atoi(cmp.Or(match[1], "7")) // The pattern has made sure of both.
		step, _ := strconv.Atoi(cmp.Or(match[2], "1"))
		for day := first; day <= 7; day += step {
			ranges = append(ranges, strconv.Itoa(day%7))
		}
	}
	return strings.Join(ranges, ",")
}

func members(bits uint64) (numbers []int) {
	for n := range 60 {
		if bits&(1<<n) != 0 {
			numbers = append(numbers, n)
		}
	}
	return numbers
}

// NeverFires reports whether none of the months has any of the days.
func (s Schedule) NeverFires() bool {
	const leapYear = 2028
	return s.Every == 0 && (len(s.Minutes) == 0 || len(s.Hours) == 0 || len(s.Days) == 0 || len(s.Weekdays) == 0 ||
		!slices.ContainsFunc(s.Months, func(month int) bool {
			return time.Date(leapYear, time.Month(month), s.Days[0], 0, 0, 0, 0, time.UTC).Day() == s.Days[0]
		}))
}

// followsTheClock reports whether s names its hours. One that fires in every hour is not upset when the clocks change.
func (s Schedule) followsTheClock() bool { return s.Every == 0 && len(s.Hours) < 24 }

func (s Schedule) has(clock time.Time) bool {
	return slices.Contains(s.Minutes, clock.Minute()) && slices.Contains(s.Hours, clock.Hour()) && slices.Contains(s.Days, clock.Day()) &&
		slices.Contains(s.Months, int(clock.Month())) && slices.Contains(s.Weekdays, int(clock.Weekday()))
}

// Jumps returns the moments in a period at which the clocks jump forward over one of the schedule's times.
func (s Schedule) Jumps(from, to time.Time) (jumps []time.Time) {
	const day = 24 * time.Hour
	for t := from; s.followsTheClock() && t.Before(to); t = t.Add(day) {
		_, offset := t.In(s.Zone).Zone()
		later := t.Add(day).In(s.Zone)
		change, _ := later.ZoneBounds()
		if _, laterOffset := later.Zone(); laterOffset > offset && s.hasAny(change.In(time.FixedZone("", offset)), laterOffset-offset) {
			jumps = append(jumps, change)
		}
	}
	return jumps
}

func (s Schedule) hasAny(from time.Time, seconds int) bool {
	for minutes := range seconds / 60 {
		if s.has(from.Add(time.Duration(minutes) * time.Minute)) {
			return true
		}
	}
	return false
}

// Repeats returns the earlier moment at which the clocks showed the same time, if they have gone back since.
func (s Schedule) Repeats(moment time.Time) (earlier time.Time, repeats bool) {
	if !s.followsTheClock() {
		return earlier, false
	}
	moment = moment.In(s.Zone)
	change, _ := moment.ZoneBounds()
	_, before := change.Add(-time.Second).In(s.Zone).Zone()
	_, after := moment.Zone()
	earlier = moment.Add(time.Duration(after-before) * time.Second)
	return earlier, earlier.Before(change)
}
