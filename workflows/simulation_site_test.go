package workflows_test

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"log/slog"
	"maps"
	"os"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/activities"
	"github.com/bridle/bridle/definitions"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/continuation"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/service/engine"
	"github.com/bridle/bridle/internal/service/reload"
	"github.com/bridle/bridle/internal/storage/datadir"
	"github.com/bridle/bridle/internal/storage/store"
	"github.com/bridle/bridle/internal/testing/testkit"
)

// moment is the time that a request takes.
const moment = 50 * time.Millisecond

// A site is all that a backup holds: the store, the executions, and so what people have been asked.
type site struct {
	h          *history
	db         *sql.DB
	store      *store.Store
	activities *activities.Activities
	project    *engine.Project
	runner     *engine.Runner

	clock  time.Time
	legs   map[string]*leg // the latest of each run
	inHand string
	asked  map[question]string // the id of its task
}

func (h *history) newSite(fill func(file string) error) *site {
	t, dir := h.t, datadir.Dir(h.t.TempDir())
	require.NoError(t, fill(dir.File(datadir.StoreFile)))
	db := openQuickly(dir.File(datadir.StoreFile))
	s := &site{h: h, db: db, store: store.New(db), legs: map[string]*leg{}, asked: map[question]string{}}

	records, err := engine.Open(t.Context(), engine.Home{Dir: dir})
	require.NoError(t, err)
	s.project, err = records.Load(reload.Source{Dir: h.dir, Load: func() (*definitions.Project, error) { return h.project, nil }}, nil, slog.New(slog.DiscardHandler))
	require.NoError(t, err)
	s.activities, err = activities.New(activities.Config{Project: h.project, Store: db, GoTools: h.bank.tools()})
	require.NoError(t, err)
	s.project.OnEdit(s.activities.Use)
	s.runner = s.project.Runner(standInServer{site: s})
	testkit.CleanUp(t, func() {
		for _, l := range s.legs {
			l.discard()
		}
		assert.NoError(t, errors.Join(s.activities.Close(), s.project.Close(), records.Close(), db.Close()))
	})
	return s
}

func (h *history) firstSite(emptyStore []byte) *site {
	s := h.newSite(func(file string) error { return os.WriteFile(file, emptyStore, 0o600) })
	s.reach(time.Date(2026, 1, 5, 9, 0, 0, 0, time.UTC))
	return s
}

// reach moves the clock of the store and the bank on. Legs take turns, so one may be behind it.
func (s *site) reach(at time.Time) {
	if at.After(s.clock) {
		s.clock = at
		_, err := s.db.ExecContext(context.Background(), "update clock set now = $1", at.UnixMilli())
		assert.NoError(s.h.t, err)
	}
}

// pass lets time go by. The odd microsecond keeps the timers of the legs from falling due just as they come to rest.
func (s *site) pass(d time.Duration) {
	until := s.clock.Add(d + time.Microsecond)
	for _, id := range value.Keys(s.legs) {
		s.h.working = id
		s.legs[id].advance(until)
	}
	s.reach(until)
	s.h.bank.land()
	s.h.observe()
}

func (s *site) begin(start wire.Start) {
	if last := s.legs[start.Run.ID]; last != nil {
		last.discard()
	}
	s.legs[start.Run.ID] = s.newLeg(start, rand.Text())
}

func (s *site) run(id string) wire.Run {
	run, err := s.store.Run(s.h.t.Context(), id)
	require.NoError(s.h.t, err)
	return run
}

func (s *site) inbox() []wire.Task {
	open, err := s.store.Inbox(s.h.t.Context())
	require.NoError(s.h.t, err)
	return open
}

// fork returns a site that goes on from where this one stands, or none while a run winds something down. A test environment
// cannot be copied, so the fork's runs begin new legs. It plays a gap, and this site, left as it is, is the backup.
func (s *site) fork() *site {
	t, records := s.h.t, map[string]continuation.Record{}
	for id, l := range s.legs {
		if l.closed {
			continue
		}
		record, err := recordOf(l.env, id)
		require.NoError(t, err)
		if record.Ending || s.h.stopping[id] {
			return nil
		}
		records[id] = record
	}
	fork := s.h.newSite(func(file string) error {
		_, err := s.db.ExecContext(t.Context(), "vacuum into $1", file)
		return err
	})
	fork.clock, fork.asked = s.clock, maps.Clone(s.asked)
	for id := range s.legs {
		fork.legs[id] = &leg{closed: true}
	}
	for id, record := range records {
		move, next := wire.Move{Run: id, Leg: record.Leg}, record.Unchanged()
		_, err := fork.store.BeginMove(t.Context(), move)
		require.NoError(t, err)
		handed, err := fork.store.HandOver(t.Context(), move, store.Handover{Next: next, Unrecorded: record.Unrecorded})
		require.NoError(t, err)
		require.True(t, handed)
		fork.begin(next)
	}
	return fork
}
