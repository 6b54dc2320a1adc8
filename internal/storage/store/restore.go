package store

import (
	"context"
	"time"

	"github.com/bridle/bridle/internal/protocol/message"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// MarkRestored notes that the store comes from a backup.
func (s *Store) MarkRestored(ctx context.Context) error {
	return s.write(ctx, func(t *tx) {
		t.exec(`insert into restores select now from clock`)
		t.announceRestore()
	})
}

// AnnounceRestore gives operators the task of reviewing the last restore, unless they ever had it.
func (s *Store) AnnounceRestore(ctx context.Context) error {
	return s.write(ctx, func(t *tx) { t.announceRestore() })
}

func (t *tx) lastRestore() (at time.Time) {
	each(t, func(*struct{}) []any { return []any{instant{&at}} }, `select max(at) from restores`)
	return at
}

func (t *tx) isPast(restore time.Time) bool {
	return t.finds(`select 1 from past_restores where at = $1`, millis(restore))
}

func gapTask(restore time.Time) string { return wire.TaskID("restore", millis(restore)) }

// announceRestore puts the task in a run of its own, whose journal then tells who has reviewed the gap.
func (t *tx) announceRestore() {
	at := t.lastRestore()
	if at.IsZero() || t.isPast(at) || t.finds(`select 1 from tasks where id = $1`, gapTask(at)) {
		return
	}
	lastKnown := at
	each(t, func(*struct{}) []any { return []any{instant{&lastKnown}} }, `select at from entries where at <= $1 order by seq desc limit 1`, millis(at))

	run := wire.Run{ID: "restore-" + at.Format("20060102-150405"), Workflow: "(restore)", StartedBy: "(restore)", StartedAt: at, EndedAt: at}
	t.begin(run)
	run.Status = wire.Completed
	t.end(run)
	title := message.New("review_restore", "Bridle was restored from a backup; see what the runs that it lacks have done, then approve to close this")
	reason := message.New("runs_lost", "Nothing is known of the time from {from} to {to}. While this task is open, a write that a lost run may have made, "+
		"and that no check can look for, waits for an operator. Approve once that work will not come in again.", lastKnown.Format(time.RFC3339), at.Format(time.RFC3339))
	t.postReview(wire.Task{ID: gapTask(at), Run: run.ID}.Titled(title).Because(reason))
}

// postReview gives operators something to look at, which no run waits for.
func (t *tx) postReview(task wire.Task) {
	task.Kind, task.State, task.Standalone, task.CreatedAt = wire.BlockedTask, wire.TaskOpen, true, t.Now()
	task.Roles, task.Actions = []string{wire.Operator}, []wire.Action{wire.Approve}
	t.putTask(task, "", "")
}

func (t *tx) restoreOf(row wire.Row) wire.Restore {
	restore := wire.Restore{LastRestore: t.lastRestore()}
	if restore.LastRestore.IsZero() || t.finds(`select 1 from ledger where tool = $1 and key = $2 and reconciled_with = $3`, row.Tool, row.Key, millis(restore.LastRestore)) {
		return restore
	}
	// A run that had completed cannot have undone its write, and one that completes later has confirmed it.
	restore.Unconfirmed = row.State != wire.Applied || !t.finds(`select 1 from runs where id = $1 and status = 'completed'`, row.Owner)
	restore.GapReviewed = t.isPast(restore.LastRestore) || t.finds(`select 1 from tasks where id = $1 and state = 'decided'`, gapTask(restore.LastRestore))
	return restore
}

func (t *tx) markGone(row wire.Row) {
	if t.finds(`select 1 from runs where id = $1 and status = 'running'`, row.GoneFrom) {
		t.exec(`insert into gone_writes (run, tool, key) values ($1, $2, $3) on conflict do nothing`, row.GoneFrom, row.Tool, row.Key)
	}
}

// Doubts returns those writes of a run that were, or may have been, undone between a backup and its restoring.
func (s *Store) Doubts(ctx context.Context, query wire.DoubtsQuery) (doubts wire.Doubts, err error) {
	err = s.read(ctx, func(t *tx) {
		restore := t.lastRestore()
		if restore.IsZero() || t.finds(`select 1 from runs where id = $1 and status = 'completed'`, query.Run) {
			return
		}
		doubts.Gone = each(t, rowIDColumns, `select tool, key from gone_writes where run = $1 order by tool, key limit $2`, query.Run, query.Limit)
		for _, tool := range query.Tools {
			doubts.Unconfirmed = append(doubts.Unconfirmed, each(t, rowIDColumns, `select tool, key from ledger
				where owner = $1 and tool = $2 and state = 'applied' and not shared and reconciled_with <> $3 and key not like 'undo/%/%/%' limit $4`,
				query.Run, tool, millis(restore), query.Limit-len(doubts.Unconfirmed))...)
		}
	})
	return doubts, err
}
