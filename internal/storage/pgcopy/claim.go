// Package pgcopy copies an SQLite database into PostgreSQL, so that a crash at any point loses nothing.
//
// A transfer first claims an empty schema. It may then copy into it any number of times, until it finishes the claim.
package pgcopy

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"
)

// ClaimTable has one row, which says whose the schema is. While its column finished is false, the schema must not be used.
const ClaimTable = "bridle_transfer"

// A Target is the current schema of a connection, for one transfer.
type Target struct {
	conn     *pgx.Conn
	transfer string
}

// Claim takes a schema that is empty or is the transfer's already. It makes the schema if one is named.
func Claim(ctx context.Context, address, schema, transfer string) (*Target, error) {
	config, err := pgx.ParseConfig(address)
	if err != nil { // which may quote the password
		return nil, errors.New("the database's address is not like postgres://USER@HOST/DATABASE; escape special characters in it, or set PGPASSWORD")
	}
	conn, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return nil, err
	}
	t := &Target{conn, transfer}
	if err := pgx.BeginFunc(ctx, conn, func(tx pgx.Tx) error { return t.claim(ctx, tx, schema) }); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot use the database %s: %w", config.Database, err), t.Close())
	}
	return t, nil
}

func (t *Target) claim(ctx context.Context, tx pgx.Tx, schema string) error {
	if schema != "" {
		if _, err := tx.Exec(ctx, "create schema if not exists "+quoted(strings.ToLower(schema))); err != nil { // as search_path reads it
			return err
		}
	}
	tables, err := tablesOf(ctx, tx)
	if err != nil {
		return err
	}
	if len(tables) == 0 {
		_, err = tx.Exec(ctx, "create table "+ClaimTable+" (id text not null, finished boolean not null)")
		if err == nil {
			_, err = tx.Exec(ctx, "insert into "+ClaimTable+" values ($1, false)", t.transfer)
		}
		return err
	}
	var holder string
	if tx.QueryRow(ctx, "select id from "+ClaimTable).Scan(&holder) != nil || holder != t.transfer {
		return fmt.Errorf("it already has tables, such as %s; give an empty one", tables[0])
	}
	return nil
}

// Finish lets the schema be used. Nothing can be copied into it from then on.
func (t *Target) Finish(ctx context.Context) error {
	_, err := t.conn.Exec(ctx, "update "+ClaimTable+" set finished = true")
	return err
}

// Close leaves the claim as it is.
func (t *Target) Close() error { return t.conn.Close(context.Background()) }

func quoted(name string) string { return pgx.Identifier{name}.Sanitize() }

func tablesOf(ctx context.Context, tx pgx.Tx) ([]string, error) {
	rows, _ := tx.Query(ctx, "select tablename::text from pg_tables where schemaname = current_schema() order by 1") // The rows have its error.
	return pgx.CollectRows(rows, pgx.RowTo[string])
}
