// Package store keeps in SQL what Temporal does not: the ledger, blobs, events
// and notes, and a picture of each run for people to look at.
//
// Its statements are the same for SQLite and PostgreSQL. What differs is in the migrations, but for one lock, packing, compacting and the transfer.
package store

import (
	"context"
	"database/sql"
	"errors"
	"math/rand/v2"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/codec"
)

// ErrNotFound is wrapped by the error for a thing that is not in the store.
var ErrNotFound = errors.New("not found")

// now is the database's clock, the one that all workers share.
const now = `(select now from clock)`

// Store is safe for concurrent use.
type Store struct {
	db       *sql.DB
	postgres bool

	learnedRules sync.Map // of keys, as a set
	indexing     sync.Mutex
}

// New uses a database that Open has prepared.
func New(db *sql.DB) *Store {
	_, postgres := db.Driver().(*stdlib.Driver)
	return &Store{db: db, postgres: postgres}
}

// A tx keeps its first error and does nothing after it, so that statements can follow each other.
type tx struct {
	ctx                context.Context
	sql                *sql.Tx
	postgres, readOnly bool
	err                error
}

// write runs do as if no other did at the same time. PostgreSQL finds out afterwards, and then do runs again.
func (s *Store) write(ctx context.Context, do func(*tx)) error {
	for pause := 2 * time.Millisecond; ; pause = min(2*pause, time.Second) {
		err := s.transact(ctx, &sql.TxOptions{Isolation: sql.LevelSerializable}, do)
		if !collided(err) || ctx.Err() != nil {
			return err
		}
		time.Sleep(rand.N(pause))
	}
}

func collided(err error) bool {
	const serializationFailure, deadlock = "40001", "40P01"
	refusal, ok := errors.AsType[*pgconn.PgError](err)
	return ok && (refusal.Code == serializationFailure || refusal.Code == deadlock)
}

func (s *Store) read(ctx context.Context, do func(*tx)) error {
	return s.transact(ctx, &sql.TxOptions{Isolation: sql.LevelRepeatableRead, ReadOnly: true}, do)
}

func (s *Store) transact(ctx context.Context, options *sql.TxOptions, do func(*tx)) error {
	// database/sql throws the connection away if the context of a transaction ends.
	ctx = context.WithoutCancel(ctx)
	begun, err := s.db.BeginTx(ctx, options)
	if err != nil {
		return err
	}
	defer begun.Rollback() // also after a panic, which would otherwise keep SQLite's one connection for good
	t := &tx{ctx: ctx, sql: begun, postgres: s.postgres, readOnly: options.ReadOnly}
	do(t)
	if t.err != nil {
		return t.err
	}
	return begun.Commit()
}

// storable replaces what PostgreSQL refuses in text. JSON has it escaped, so this touches only keys and search words.
func storable(args []any) []any {
	for i, arg := range args {
		if text, ok := arg.(string); ok {
			args[i] = strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "\u2400")
		}
	}
	return args
}

// exec reports whether the statement changed anything.
func (t *tx) exec(query string, args ...any) bool {
	if t.err != nil {
		return false
	}
	var result sql.Result
	result, t.err = t.sql.ExecContext(t.ctx, query, storable(args)...)
	if t.err != nil {
		return false
	}
	changed, err := result.RowsAffected()
	t.err = err
	return changed > 0
}

// each scans the rows of a query into the columns that into names for a new T.
func each[T any](t *tx, into func(*T) []any, query string, args ...any) []T {
	all := []T{}
	if t.err != nil {
		return all
	}
	rows, err := t.sql.QueryContext(t.ctx, query, storable(args)...)
	t.err = err
	if err != nil {
		return all
	}
	for t.err == nil && rows.Next() {
		var row T
		t.err = rows.Scan(into(&row)...)
		all = append(all, row)
	}
	t.err = errors.Join(t.err, rows.Err(), rows.Close())
	return all
}

// finds reports whether a query for a number gives any row.
func (t *tx) finds(query string, args ...any) bool {
	return len(each(t, column[int], query, args...)) > 0
}

func column[T any](v *T) []any { return []any{v} }

func docColumn[T any](v *T) []any { return []any{doc{v}} }

// doc scans JSON.
type doc struct{ into any }

func (d doc) Scan(src any) error {
	text, err := unpacked(src)
	if err == nil {
		err = value.Unmarshal(text, d.into)
	}
	if err != nil {
		return err
	}
	complete(d.into)
	return nil
}

// unpacked returns the JSON of a column, which is packed if it is a blob.
func unpacked(stored any) ([]byte, error) {
	if blob, isPacked := stored.([]byte); isPacked {
		return codec.Unpack(blob)
	}
	text, _ := stored.(string)
	return []byte(text), nil
}

// instant scans a time.
type instant struct{ into *time.Time }

func (i instant) Scan(src any) error {
	if ms, _ := src.(int64); ms != 0 {
		*i.into = time.UnixMilli(ms).UTC()
	}
	return nil
}

func millis(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixMilli()
}
