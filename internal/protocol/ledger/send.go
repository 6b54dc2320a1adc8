// Package ledger is the write protocol: no write is repeated until it is known
// not to have happened. Apply and Undo are its deterministic half and run in
// workflow code; Send runs in an activity. They share nothing but the row.
package ledger

import (
	"context"
	"fmt"
	"net/url"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// Rows is the ledger's storage.
type Rows interface {
	Row(ctx context.Context, id wire.RowID) (wire.Row, error)
	// Swap stores row at the next version, if the stored one still has row's and the ledger has not been restored since row was read.
	Swap(ctx context.Context, row wire.Row) (bool, error)
	// Claim is Swap, unless the write is no longer allowed.
	Claim(ctx context.Context, row wire.Row) (bool, error)
}

// Deliver sends a write once. It must not send after ctx has ended.
type Deliver func(ctx context.Context, idempotencyKey string) (any, *wire.Failure)

// Send claims a row, delivers the write and records what is sure of it.
// It may be late, twice in flight or cut off anywhere without doing harm.
func Send(ctx context.Context, rows Rows, claim wire.Claim, deliver Deliver) (wire.SendResult, error) {
	// A worker that is stopping lets a write in flight finish.
	ctx = context.WithoutCancel(ctx)
	// The timeout starts before the claim, so sending ends before settling begins.
	window, cancel := context.WithTimeout(ctx, claim.Timeout)
	defer cancel()

	row, err := rows.Row(ctx, claim.RowID)
	if err != nil {
		return wire.SendResult{}, err
	}
	resend := row.State == wire.Claimed
	row.Version, row.State, row.Owner, row.Sender, row.Args = claim.Version, wire.Claimed, claim.Owner, claim.Sender, claim.Args
	row.Restore = wire.Restore{LastRestore: claim.LastRestore}
	row.SettledAt = row.ReadAt.Add(claim.Timeout + claim.Settle)
	if won, err := rows.Claim(ctx, row); err != nil || !won {
		return wire.SendResult{Superseded: true}, err
	}
	row.Version++

	var result any
	failure := wire.Fail(wire.Timeout, "claim_too_slow", "{tool} was not sent: its timeout passed while the ledger was written", row.Tool)
	if window.Err() == nil {
		result, failure = deliver(window, IdempotencyKey(row))
	}
	switch {
	case failure == nil:
		_, err = rows.Swap(ctx, AsApplied(row, result))
	case !failure.Unsure && !resend: // a refused resend says nothing of the first send
		_, err = rows.Swap(ctx, AsFree(row))
	}
	return wire.SendResult{Failure: failure}, err
}

// IdempotencyKey names a write to its target. It changes only after an undo, or a restore that may hide one.
func IdempotencyKey(row wire.Row) string {
	const longestAccepted = 64
	key := fmt.Sprintf("%s:%s:%d", row.Tool, url.QueryEscape(row.Key), row.Generation)
	if len(key) > longestAccepted {
		return value.Hash(key)
	}
	return key
}

// AsApplied returns row with its write known to have happened.
func AsApplied(row wire.Row, result any) wire.Row {
	row.State, row.Result = wire.Applied, result
	return row
}

// AsFree returns row with its write known not to be there.
func AsFree(row wire.Row) wire.Row {
	return wire.Row{RowID: row.RowID, State: wire.Free, Version: row.Version, Generation: row.Generation, Restore: row.Restore}
}
