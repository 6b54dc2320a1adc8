package plan_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/language/plan"
)

func schedule(t *testing.T, text string) plan.Schedule {
	t.Helper()
	berlin, err := time.LoadLocation("Europe/Berlin")
	require.NoError(t, err)
	s, err := plan.ParseSchedule(text, berlin)
	require.NoError(t, err, text)
	return s
}

func TestTheSpellingsOfWeekdays(t *testing.T) {
	for weekdays, want := range map[string][]int{
		"7": {0}, "0": {0}, "5-7": {0, 5, 6}, "1,7": {0, 1}, "1-7/2": {0, 1, 3, 5}, "2-7/2": {2, 4, 6}, "MON-wed": {1, 2, 3}, "?": {0, 1, 2, 3, 4, 5, 6},
	} {
		assert.Equal(t, want, schedule(t, "0 7 ? * "+weekdays).Weekdays, weekdays)
	}
	for _, text := range []string{"0 7 * * 8", "0 7 * * 17", "TZ=UTC", "TZ=UTC ", ""} {
		_, err := plan.ParseSchedule(text, time.UTC)
		assert.Error(t, err, text)
	}
	assert.True(t, schedule(t, "0 7 30,31 2 1").NeverFires())
	assert.False(t, schedule(t, "0 7 29 2 *").NeverFires())
}

func TestWhereTheClocksChange(t *testing.T) {
	at := func(text string) time.Time {
		moment, err := time.Parse(time.RFC3339, text)
		require.NoError(t, err)
		return moment
	}
	jumps := func(text string) (all []string) {
		for _, jump := range schedule(t, text).Jumps(at("2040-01-01T00:00:00Z"), at("2042-01-01T00:00:00Z")) {
			all = append(all, jump.Format(time.RFC3339))
		}
		return all
	}
	assert.Equal(t, []string{"2040-03-25T03:00:00+02:00", "2041-03-31T03:00:00+02:00"}, jumps("30 2 * * *"))
	assert.Equal(t, []string{"2040-03-11T03:00:00-04:00"}, jumps("TZ=America/New_York 0 2 11 * *"))
	for _, untouched := range []string{"30 2 * * 1-5", "0 3 * * *", "59 1 * * *", "30 * * * *", "@every 1h"} {
		assert.Empty(t, jumps(untouched), untouched)
	}

	earlier, repeats := schedule(t, "30 2 * * *").Repeats(at("2026-10-25T02:30:00+01:00"))
	assert.True(t, repeats)
	assert.Equal(t, "2026-10-25T02:30:00+02:00", earlier.Format(time.RFC3339))
	for text, moment := range map[string]string{
		"30 2 * * *": "2026-10-25T02:30:00+02:00", "0 3 * * *": "2026-10-25T03:00:00+01:00", "30 * * * *": "2026-10-25T02:30:00+01:00", "TZ=UTC 30 1 * * *": "2026-10-25T01:30:00Z",
	} {
		_, repeats := schedule(t, text).Repeats(at(moment))
		assert.False(t, repeats, text)
	}
}
