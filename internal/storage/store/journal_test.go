package store_test

import (
	"database/sql"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/protocol/api"
	"github.com/bridle/bridle/internal/protocol/message"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/storage/store"
	"github.com/bridle/bridle/internal/testing/testkit"
)

func TestAPageOfTheAuditTrailPassesNoRecordThatIsBeingWritten(t *testing.T) {
	ctx := t.Context()
	db, err := store.Open(ctx, testkit.Postgres(t))
	require.NoError(t, err)
	defer db.Close()
	s := store.New(db)

	slow, err := db.BeginTx(ctx, &sql.TxOptions{})
	require.NoError(t, err)
	_, err = slow.ExecContext(ctx, `insert into entries (id, run, audited, at, doc) values ('first', '', true, 1, '{"id": "first"}')`)
	require.NoError(t, err)
	require.NoError(t, s.AddEntry(ctx, "", wire.Entry{ID: "second", Kind: wire.EntryAccess, At: time.Now()}))

	page := make(chan []api.AuditRecord, 1)
	go func() { page <- must(s.Audit(ctx, 0, time.Time{}, 10)) }()
	require.Eventually(t, func() bool { // the reader has either finished or come to wait
		var waiting bool
		err := db.QueryRowContext(ctx, `select exists (select 1 from pg_locks where relation = 'entries'::regclass and not granted)`).Scan(&waiting)
		return err == nil && waiting || len(page) > 0
	}, time.Minute, time.Millisecond)
	require.NoError(t, slow.Commit())

	records := <-page
	require.Len(t, records, 2)
	assert.Equal(t, "first", records[0].ID)
}

func TestAPanicInATransactionFreesItsConnection(t *testing.T) {
	onBoth(t, func(t *testing.T, s *store.Store) {
		for range 20 { // more than there are connections
			assert.Panics(t, func() { _ = s.Look(t.Context(), wire.Wish{}, func(store.View) { panic("a rule has crashed") }) })
		}
		assert.Empty(t, must(s.Inbox(t.Context())))
	})
}

func TestEntriesOfRelease1GetTheirFields(t *testing.T) {
	long := strings.Repeat("x", wire.MaxLogged)
	cases := []struct{ stored, added wire.Entry }{
		{wire.Entry{Kind: wire.EntryRead, By: "agent", Result: long}, wire.Entry{Caller: wire.ByAgent, Shortened: true}},
		{wire.Entry{Kind: wire.EntryDone, By: "shortcut"}, wire.Entry{Doer: wire.ByShortcut}},
		{wire.Entry{Kind: wire.EntryTurn, By: "small in shift 2"}, wire.Entry{Model: "small"}},
		{wire.Entry{Kind: wire.EntryDecision, By: "model"}, wire.Entry{Person: wire.PersonIDOf("model")}},
		{wire.Entry{Kind: wire.EntryTask, Text: "question: Pay: now?"}, wire.Entry{TaskKind: wire.QuestionTask}},
		{wire.Entry{Kind: wire.EntryTask, Text: "escalated to cfo"}, wire.Entry{}},
		{wire.Entry{Kind: wire.EntryCase, Text: "2"}, wire.Entry{Case: 2}},
		{wire.Entry{Kind: wire.EntryShortcut, Text: "disagreed: cause is 1"}, wire.Entry{Trial: wire.Disagreed}},
		{wire.Entry{Kind: wire.EntryWoke, Text: "run-7"}, wire.Entry{Woke: "run-7"}},
	}
	onBoth(t, func(t *testing.T, s *store.Store) {
		for i, c := range cases {
			c.stored.ID = strconv.Itoa(i)
			require.NoError(t, s.AddEntry(t.Context(), c.stored.ID, c.stored))
			want := c.added
			want.ID, want.Kind, want.Code, want.Text, want.By, want.Result = c.stored.ID, c.stored.Kind, message.Code(c.stored.Kind), c.stored.Text, c.stored.By, c.stored.Result
			assert.Equal(t, []wire.Entry{want}, must(s.Timeline(t.Context(), c.stored.ID)))
		}
	})
}
