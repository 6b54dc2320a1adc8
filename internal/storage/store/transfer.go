package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"

	"github.com/bridle/bridle/internal/storage/pgcopy"
	"github.com/bridle/bridle/internal/storage/sqlitefile"
)

// A Transfer is the way of a store from a data folder to PostgreSQL. Both keep this record of it.
type Transfer struct {
	ID string `json:"id"`
	// Connections are those whose databases have gone along.
	Connections []string `json:"connections,omitempty"`
	// To names the database once the folder's store is retired.
	To string `json:"to,omitempty"`
}

// Transfer returns nothing if none was ever begun.
func (s *Store) Transfer(ctx context.Context) (transfer Transfer, err error) {
	err = s.read(ctx, func(t *tx) { t.fact("transfer", &transfer) })
	return transfer, err
}

// BeginTransfer returns the one that was begun before, if there is one.
func (s *Store) BeginTransfer(ctx context.Context) (transfer Transfer, err error) {
	err = s.write(ctx, func(t *tx) {
		if !t.fact("transfer", &transfer) {
			transfer.ID = rand.Text()
			t.putFact("transfer", transfer)
		}
	})
	return transfer, err
}

// Retire copies the store to the target, and ends its use for good. That is one transaction, so nothing is written in between.
func (s *Store) Retire(ctx context.Context, transfer Transfer, target *pgcopy.Target) error {
	return s.write(ctx, func(t *tx) {
		t.checkAllParked()
		t.putFact("transfer", transfer)
		if t.err == nil {
			t.err = target.Copy(ctx, pgcopy.Source{Tx: t.sql, Skip: []string{versionsTable}, Convert: forPostgres})
		}
		// These also stop a process that has the store open already. No write is sent without a claim.
		for _, change := range []string{"insert", "update"} {
			t.exec(`create trigger retired_` + change + ` before ` + change + ` on ledger begin select raise(abort, 'this store has been transferred'); end`)
		}
	})
}

// IsRetired reports whether the store in a file has been transferred. It leaves the store's format as it is.
func IsRetired(ctx context.Context, path string) (retired bool, _ error) {
	db := sqlitefile.Open(path, "busy_timeout(10000)")
	err := db.QueryRowContext(ctx, `select exists (select 1 from sqlite_schema where name = 'retired_insert')`).Scan(&retired)
	return retired, errors.Join(err, db.Close())
}

func forPostgres(table string, v any) (any, error) {
	if _, isPacked := v.([]byte); !isPacked || table != "entries" {
		return v, nil
	}
	document, err := unpacked(v)
	return string(document), err
}

// checkInUse fails for a store that has been transferred, or whose transfer is not finished.
func checkInUse(ctx context.Context, db *sql.DB) error {
	s := New(db)
	if s.postgres {
		return s.read(ctx, func(t *tx) {
			if t.finds(`select 1 where to_regclass($1) is not null`, pgcopy.ClaimTable) && t.finds(`select 1 from `+pgcopy.ClaimTable+` where not finished`) {
				t.err = errors.New("the transfer into this database is not finished; run `starter transfer` again")
			}
		})
	}
	transfer, err := s.Transfer(ctx)
	if transfer.To != "" {
		return fmt.Errorf("this data folder is retired, since it has been transferred to the database %s; start a worker with --database and --temporal", transfer.To)
	}
	return err
}
