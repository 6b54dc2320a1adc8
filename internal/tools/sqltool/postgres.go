package sqltool

import (
	"cmp"
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/protocol/wire"
)

const (
	postgresConnections = 8
	postgresPatience    = 30 * time.Second
)

var postgresDialect = dialect{
	name: plan.Postgres, prepare: prepareForPostgres, explain: explainPostgres, snapshot: sql.LevelRepeatableRead,
	lockMigrations: "select pg_advisory_xact_lock(hashtext('bridle_migrations'))",
	listTables:     "select tablename from pg_tables where schemaname = current_schema()",
}

func (c *Connection) openPostgres(ctx context.Context, address string) (*database, error) {
	config, err := pgx.ParseConfig(address)
	if err != nil { // The error may quote the password.
		return nil, errors.New("its url is not like postgres://user:password@host/database; escape special characters with %")
	}
	// Nothing is prepared under a name, so a pooler in between or a changed table does no harm.
	config.DefaultQueryExecMode = pgx.QueryExecModeDescribeExec
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, postgresPatience)
	config.RuntimeParams["client_encoding"] = cmp.Or(config.RuntimeParams["client_encoding"], "UTF8") // The default is the database's own.

	db := &database{dialect: postgresDialect}
	if c.scratch {
		server, name := config.Copy(), "bridle_test_"+strings.ToLower(rand.Text())
		if err := administer(ctx, server, "create database "+name); err != nil {
			return nil, fmt.Errorf("a test makes a database of its own on this server, and could not: %w", db.failure(err))
		}
		config.Database = name
		db.drop = func() error {
			return administer(context.WithoutCancel(ctx), server, "drop database "+name+" with (force)")
		}
	}
	pool := stdlib.OpenDB(*config)
	pool.SetMaxOpenConns(postgresConnections)
	db.reader, db.writer, db.migrator = pool, pool, pool
	return db, nil
}

// administer runs a statement that cannot be part of a transaction.
func administer(ctx context.Context, server *pgx.ConnConfig, statement string) error {
	conn, err := pgx.ConnectConfig(ctx, server)
	if err != nil {
		return err
	}
	_, err = conn.Exec(ctx, statement)
	return errors.Join(err, conn.Close(ctx))
}

// postgresKinds is by SQLSTATE, or else by its class. Only what the server holds against the
// values is a refusal. Anything else, such as a missing column, is for a person to mend.
var postgresKinds = map[string]wire.Kind{
	"21": wire.Rejected, "22": wire.Rejected, "23": wire.Rejected, "44": wire.Rejected, "P0": wire.Rejected,
	"23505": wire.Conflict, "23P01": wire.Conflict, "57014": wire.Timeout,
	"08": wire.Unavailable, "40": wire.Unavailable, "53": wire.Unavailable, "55P03": wire.Unavailable, "57": wire.Unavailable, "58": wire.Unavailable,
}

func explainPostgres(err error) *wire.Failure {
	raised, ok := errors.AsType[*pgconn.PgError](err)
	if !ok {
		return nil
	}
	otherwise := wire.Forbidden
	// A function that raises a state of its own does so on purpose.
	if raised.Routine == "exec_stmt_raise" {
		otherwise = wire.Rejected
	}
	kind := cmp.Or(postgresKinds[raised.Code], postgresKinds[fmt.Sprintf("%.2s", raised.Code)], otherwise)
	return wire.Fail(kind, "postgres_error", "{text} (SQLSTATE {sqlstate})", raised.Message, raised.Code)
}
