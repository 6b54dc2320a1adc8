package e2e_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	enumspb "go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/client"

	"github.com/bridle/bridle/internal/protocol/wire"
)

const (
	everySecond = `triggers: [{schedule: "@every 1s", workflow: main}]`
	endsAtOnce  = "\nsteps: [{id: a, finish: 1}]"
	waitsForGo  = `
input: {n: {type: integer, default: 1}}
steps: [{id: go, wait: {event: go, key: "${run.id}"}}]`
)

// timeOf returns the time of the schedule for which a run of main was started.
func (s *site) timeOf(run wire.Run) time.Time {
	at, err := time.Parse(time.RFC3339, run.ID[len("main-123456-"):])
	require.NoError(s.tb, err)
	return at
}

// scheduled returns the runs of main that a schedule has started, oldest first.
func (s *site) scheduled() []wire.Run {
	return slices.DeleteFunc(s.runs(""), func(run wire.Run) bool { return run.StartedBy != "(schedule)" })
}

// timesBetween returns the times that got a run, once one after them has.
func (s *site) timesBetween(from, to time.Time) (times []time.Time) {
	s.until("a run on time", func() bool {
		return slices.ContainsFunc(s.scheduled(), func(run wire.Run) bool { return s.timeOf(run).After(to) })
	})
	for _, run := range s.scheduled() {
		if at := s.timeOf(run); at.After(from) && at.Before(to) {
			times = append(times, at)
		}
	}
	return times
}

// schedule returns Temporal's one schedule.
func (s *site) schedule() (handle client.ScheduleHandle) {
	schedules := s.operator().ScheduleClient()
	s.until("the schedule", func() bool {
		all, err := schedules.List(s.tb.Context(), client.ScheduleListOptions{})
		if err == nil && all.HasNext() {
			entry, _ := all.Next()
			handle = schedules.GetHandle(s.tb.Context(), entry.ID)
		}
		return handle != nil
	})
	return handle
}

// timesPass returns when the schedule has come to so many more of its times, whether it acts on them or not.
func (s *site) timesPass(n int) {
	handle := s.schedule()
	seen := func() int {
		described, err := handle.Describe(s.tb.Context())
		require.NoError(s.tb, err)
		return described.Info.NumActions + described.Info.NumActionsSkippedOverlap
	}
	wanted := seen() + n
	s.until("the schedule's times", func() bool { return seen() >= wanted })
}

func (s *site) untilNoted(id, text string) {
	s.until("the note", func() bool { return strings.Contains(s.succeeds("show", id), text) })
}

func (s *site) nthScheduled(n int) wire.Run {
	s.until("a scheduled run", func() bool { return len(s.scheduled()) >= n })
	return s.scheduled()[n-1]
}

func TestScheduledRunsOverlapUntilAnEditForbidsIt(t *testing.T) {
	s := triggered(t, everySecond, waitsForGo)
	s.startWorker()
	s.nthScheduled(3)

	s.edit("bridle.yaml", everySecond, `triggers: [{schedule: "@every 1s", workflow: main, overlap: skip}]`)
	s.timesPass(3)
	open := s.scheduled()
	s.timesPass(3)
	assert.Len(t, s.scheduled(), len(open))
}

func TestATimeIsSkippedWhileAnEarlierRunIsOpen(t *testing.T) {
	s := triggered(t, `vars: {n: 1}
triggers: [{schedule: "@every 1s", workflow: main, with: {n: "${vars.n}"}, overlap: skip}]`, waitsForGo)
	s.starter("run", "main", "--id", "by-hand")
	s.starter("run", "main", "--id", "other-input", "--input", `{"n": 9}`)
	s.startWorker()
	s.untilNoted("by-hand", "is skipped")
	assert.Empty(t, s.scheduled())

	s.succeeds("cancel", "by-hand")
	first := s.nthScheduled(1)
	s.edit("bridle.yaml", "vars: {n: 1}", "vars: {n: 2}")
	s.timesPass(3)
	s.untilNoted(first.ID, "is skipped")
	require.Len(t, s.scheduled(), 1, "the schedule's own run counts, whatever its input")

	ending := time.Now()
	s.succeeds("send", "go", "--key", first.ID)
	assert.True(t, s.nthScheduled(2).StartedAt.After(ending))
	assert.True(t, s.timeOf(s.nthScheduled(2)).After(s.timeOf(first).Add(2*time.Second)), "a skipped time is not made up for")
}

func TestOneTimeWaitsForAnEarlierRunThroughAKill(t *testing.T) {
	s := triggered(t, `triggers: [{schedule: "@every 1s", workflow: main, overlap: wait}]`, waitsForGo)
	s.startWorker()
	first := s.nthScheduled(1)
	s.untilNoted(first.ID, "waits for this run")
	noted := time.Now()
	s.timesPass(2)
	s.kill()
	s.startWorker()
	require.Len(t, s.scheduled(), 1)

	s.succeeds("send", "go", "--key", first.ID)
	second := s.nthScheduled(2)
	assert.True(t, s.timeOf(second).Before(noted), "it is the time that has waited")
	assert.False(t, second.StartedAt.Before(s.end(first.ID).EndedAt))
	s.timesPass(2)
	assert.Len(t, s.scheduled(), 2)
}

// missTimes stops the worker between two times for the span, and returns the times of that span which got a run.
func (s *site) missTimes(span time.Duration) (made []time.Time, from time.Time) {
	s.nthScheduled(1)
	handle := s.schedule()
	s.until("the tick's end", func() bool {
		described, err := handle.Describe(s.tb.Context())
		require.NoError(s.tb, err)
		return len(described.Info.RunningWorkflows) == 0
	})
	s.stop()
	from = time.Now()
	time.Sleep(span)
	s.startWorker()
	return s.timesBetween(from, from.Add(span)), from
}

// shortenWindow lets a test outlast the twelve hours in which Temporal catches up.
func (s *site) shortenWindow(window time.Duration) {
	require.NoError(s.tb, s.schedule().Update(s.tb.Context(), client.ScheduleUpdateOptions{DoUpdate: func(in client.ScheduleUpdateInput) (*client.ScheduleUpdate, error) {
		schedule := in.Description.Schedule
		assert.Equal(s.tb, 12*time.Hour, schedule.Policy.CatchupWindow)
		schedule.Policy.CatchupWindow = window
		return &client.ScheduleUpdate{Schedule: &schedule}, nil
	}}))
}

func TestOneMissedTimeIsMadeUpFor(t *testing.T) {
	t.Parallel()
	const (
		trigger = `triggers: [{schedule: "@every 4s", workflow: main}]`
		period  = 4 * time.Second
		window  = 10 * time.Second // the shortest that Temporal takes
	)
	t.Run("the first", func(t *testing.T) {
		s := triggered(t, trigger, endsAtOnce)
		s.startWorker()
		made, from := s.missTimes(3 * period)
		require.Len(t, made, 1)
		assert.WithinRange(t, made[0], from, from.Add(period))
	})
	t.Run("none from before the window, if Temporal was down", func(t *testing.T) {
		s := triggered(t, trigger, endsAtOnce)
		s.startWorker()
		s.shortenWindow(window)
		made, from := s.missTimes(2*period + window)
		require.LessOrEqual(t, len(made), 1, "a slow start may leave none in the window")
		for _, at := range made {
			assert.False(t, at.Before(from.Add(2*period)), at)
		}
	})
	t.Run("the first however old, if only the workers were down", func(t *testing.T) {
		s := triggered(t, trigger, endsAtOnce)
		s.env = append(s.env, s.cluster()...)
		s.startWorker()
		s.shortenWindow(window)
		made, from := s.missTimes(2*period + window)
		require.Len(t, made, 1)
		assert.WithinRange(t, made[0], from, from.Add(period))
	})
}

// Temporal is made to go through two nights of a later year. It has one tick for the time that comes twice in Berlin, and two in New York.
func TestANightlyTimeComesOnceWhenTheClocksChange(t *testing.T) {
	for zone, days := range map[string][]string{"Europe/Berlin": {"03-28", "10-31"}, "America/New_York": {"03-14", "11-07"}} {
		want := []string{days[0] + " 01:30", days[0] + " 03:00", days[1] + " 01:30", days[1] + " 02:30"}
		t.Run(zone, func(t *testing.T) {
			s := triggered(t, `triggers: [{schedule: "TZ=`+zone+` 30 1,2 ? * 7", workflow: main}]`, endsAtOnce)
			s.startWorker()
			s.replaceAndMendSchedule(client.ScheduleSpec{CronExpressions: []string{"30 1,2 * * 0"}, TimeZoneName: zone})

			location, err := time.LoadLocation(zone)
			require.NoError(t, err)
			var nights []client.ScheduleBackfill
			for _, day := range days {
				midnight, _ := time.ParseInLocation(time.DateOnly, "2060-"+day, location)
				nights = append(nights, client.ScheduleBackfill{Start: midnight, End: midnight.Add(6 * time.Hour), Overlap: enumspb.SCHEDULE_OVERLAP_POLICY_BUFFER_ALL})
			}
			require.NoError(t, s.schedule().Backfill(t.Context(), client.ScheduleBackfillOptions{Backfill: nights}))

			var clocks []string
			s.until("the last time", func() bool {
				clocks = nil
				for _, run := range s.scheduled() {
					if at := s.timeOf(run).In(location); at.Year() == 2060 {
						clocks = append(clocks, at.Format("01-02 15:04"))
					}
				}
				return len(clocks) >= len(want)
			})
			assert.ElementsMatch(t, want, clocks)
		})
	}
}

// replaceAndMendSchedule gives the schedule the form that release 1 made, and waits for the worker to add the jumps of the clocks.
func (s *site) replaceAndMendSchedule(old client.ScheduleSpec) {
	ctx, handle := s.tb.Context(), s.schedule()
	require.NoError(s.tb, handle.Update(ctx, client.ScheduleUpdateOptions{DoUpdate: func(input client.ScheduleUpdateInput) (*client.ScheduleUpdate, error) {
		schedule := input.Description.Schedule
		schedule.Spec = &old
		return &client.ScheduleUpdate{Schedule: &schedule}, nil
	}}))
	calendars := func() int {
		described, err := handle.Describe(ctx)
		require.NoError(s.tb, err)
		return len(described.Schedule.Spec.Calendars)
	}
	s.until("the old form", func() bool { return calendars() == 1 })
	s.edit("bridle.yaml", "version: 1", "version: 1\nvars: {edited: true}")
	s.until("the jumps", func() bool { return calendars() > 1 })
}
