// Package store keeps in SQL what Temporal does not: the ledger, blobs, events
// and notes, and a picture of each run for people to look at.
package store

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"time"

	"github.com/pressly/goose/v3"
	_ "modernc.org/sqlite" // the driver

	"github.com/bridle/bridle/internal/value"
)

//go:embed migrations
var migrations embed.FS

// ErrNotFound is wrapped by the error for a thing that is not in the store.
var ErrNotFound = errors.New("not found")

// now is the database's clock, the one that all workers share.
const now = `cast(unixepoch('subsec') * 1000 as integer)`

// Store is safe for concurrent use.
type Store struct{ db *sql.DB }

// New uses a database that Open has prepared.
func New(db *sql.DB) *Store { return &Store{db} }

// Open opens or creates an SQLite file and brings its tables up to date.
func Open(ctx context.Context, path string) (*sql.DB, error) {
	options := url.Values{"_txlock": {"immediate"}, "_pragma": {"busy_timeout(10000)", "journal_mode(wal)", "synchronous(full)"}}
	db, err := sql.Open("sqlite", "file:"+(&url.URL{Path: path}).EscapedPath()+"?"+options.Encode())
	if err != nil {
		return nil, err
	}
	// SQLite has one writer. Queueing here is fair; its own busy handler sleeps.
	db.SetMaxOpenConns(1)
	if err := migrate(ctx, db); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot use the store %s: %w", path, err), db.Close())
	}
	return db, nil
}

func migrate(ctx context.Context, db *sql.DB) error {
	scripts, _ := fs.Sub(migrations, "migrations")
	provider, err := goose.NewProvider(goose.DialectSQLite3, db, scripts)
	if err != nil {
		return err
	}
	if _, err := provider.Up(ctx); err != nil {
		return err
	}
	stored, known, err := provider.GetVersions(ctx)
	if err == nil && stored > known {
		return fmt.Errorf("it has format %d, and this build reads up to %d; upgrade Bridle", stored, known)
	}
	return err
}

// A tx keeps its first error and does nothing after it, so that statements can follow each other.
type tx struct {
	ctx context.Context
	sql *sql.Tx
	err error
}

func (s *Store) write(ctx context.Context, do func(*tx)) error { return s.transact(ctx, false, do) }
func (s *Store) read(ctx context.Context, do func(*tx)) error  { return s.transact(ctx, true, do) }

func (s *Store) transact(ctx context.Context, readOnly bool, do func(*tx)) error {
	// database/sql throws the connection away if the context of a transaction ends.
	ctx = context.WithoutCancel(ctx)
	begun, err := s.db.BeginTx(ctx, &sql.TxOptions{ReadOnly: readOnly})
	if err != nil {
		return err
	}
	t := &tx{ctx: ctx, sql: begun}
	if do(t); t.err != nil {
		return errors.Join(t.err, begun.Rollback())
	}
	return begun.Commit()
}

// exec reports whether the statement changed anything.
func (t *tx) exec(query string, args ...any) bool {
	if t.err != nil {
		return false
	}
	var result sql.Result
	if result, t.err = t.sql.ExecContext(t.ctx, query, args...); t.err != nil {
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
	rows, err := t.sql.QueryContext(t.ctx, query, args...)
	if t.err = err; err != nil {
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

func column[T any](v *T) []any { return []any{v} }

func docColumn[T any](v *T) []any { return []any{doc{v}} }

// doc scans JSON.
type doc struct{ into any }

func (d doc) Scan(src any) error {
	text, _ := src.(string)
	return value.Unmarshal([]byte(text), d.into)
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
