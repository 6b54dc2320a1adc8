package engine

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/bridle/bridle/internal/storage/store"
)

func TestWhichTimeANewScheduleCatchesUpWith(t *testing.T) {
	now := time.Date(2026, 12, 14, 9, 0, 0, 0, time.UTC)
	ago := func(hours int) time.Time { return now.Add(-time.Duration(hours) * time.Hour) }
	for want, due := range map[time.Time]store.DueTimes{
		{}:      {Next: []time.Time{ago(13), ago(-11)}},
		ago(7):  {Next: []time.Time{ago(13), ago(7), ago(1)}},
		ago(30): {Waiting: ago(30), Next: []time.Time{ago(6)}},
	} {
		var got time.Time
		for _, backfill := range missed(due, now) {
			got = backfill.End.Truncate(time.Second)
		}
		assert.Equal(t, want, got)
	}
}
