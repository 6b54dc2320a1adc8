package sqltool

import (
	"context"
	"database/sql"
	"errors"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// Call implements tools.Connection, for a tool that is written in SQL.
func (c *Connection) Call(ctx context.Context, request wire.Request, _ string) (any, *wire.Failure) {
	mayHaveCommitted := false
	result, failure := c.transact(ctx, request.Tool, func(db *database, conn *sql.Conn, tx *sql.Tx) (any, error) {
		var rows []any
		for _, query := range request.Tool.SQL.Query {
			mayHaveCommitted = mayHaveCommitted || plan.Commits(query)
			prepared, err := db.prepare(ctx, conn, query, request)
			if err == nil {
				rows, err = collect(ctx, tx, request.Tool, prepared)
			}
			if err != nil {
				return nil, err
			}
		}
		return shape(request, rows)
	})
	if failure != nil && mayHaveCommitted {
		failure.Unsure = true
	}
	return result, failure
}

type transactionKey struct{}

// CallGo runs a tool that is written in Go, which finds its transaction with Transaction.
func (c *Connection) CallGo(ctx context.Context, tool *plan.Tool, do func(context.Context) (any, error)) (any, *wire.Failure) {
	return c.transact(ctx, tool, func(_ *database, _ *sql.Conn, tx *sql.Tx) (any, error) {
		made, err := do(context.WithValue(ctx, transactionKey{}, tx))
		if err != nil {
			return nil, err
		}
		var result any
		err = value.Convert(made, &result)
		return result, err
	})
}

// Transaction returns the transaction that CallGo has begun, if there is one.
func Transaction(ctx context.Context) (*sql.Tx, bool) {
	tx, ok := ctx.Value(transactionKey{}).(*sql.Tx)
	return tx, ok
}

// A body is what a tool does in its transaction, which is committed if there is no error.
type body func(db *database, conn *sql.Conn, tx *sql.Tx) (any, error)

func (c *Connection) transact(ctx context.Context, tool *plan.Tool, do body) (any, *wire.Failure) {
	keeper := c.folders.Keeper()
	address := keeper.Text(c.settings.URL, "connection "+c.name)
	if failure := keeper.Failure(); failure != nil {
		return nil, failure
	}
	db, failure := c.connect(ctx, address)
	if failure != nil {
		return keeper.Hide(nil, failure)
	}
	return keeper.Hide(db.transact(ctx, tool, do))
}

func (d *database) transact(ctx context.Context, tool *plan.Tool, do body) (any, *wire.Failure) {
	fail := func(err error) *wire.Failure {
		if ctx.Err() != nil {
			return wire.Fail(wire.Timeout, "query_timed_out", "{tool} did not finish in time", tool.Name)
		}
		cause := d.failure(err)
		return wire.Fail(cause.Kind, "query_failed", "{tool}: {cause}", tool.Name, cause.Message)
	}
	pool, options := d.writer, sql.TxOptions{}
	if tool.Effect == plan.Read {
		pool, options = d.reader, sql.TxOptions{ReadOnly: true, Isolation: d.snapshot}
	}
	conn, err := pool.Conn(ctx)
	if err != nil {
		return nil, fail(err)
	}
	defer conn.Close()
	tx, err := conn.BeginTx(ctx, &options)
	if err != nil {
		return nil, fail(err)
	}
	defer tx.Rollback()

	result, err := do(d, conn, tx)
	if err == nil {
		if err := tx.Commit(); err != nil {
			return nil, fail(err).Maybe()
		}
		return result, nil
	}

	rollback := tx.Rollback()
	failure, explained := errors.AsType[*wire.Failure](err)
	switch {
	case explained:
	case ctx.Err() == nil && d.explain(err) == nil && rollback == nil: // the database is not the cause
		failure = wire.Fail(wire.Invalid, "query_failed", "{tool}: {cause}", tool.Name, err)
	default:
		failure = fail(err)
	}
	if ctx.Err() == nil && errors.Is(rollback, sql.ErrTxDone) { // a tool in Go has ended the transaction itself
		failure.Unsure = true
	}
	return nil, failure
}

func shape(request wire.Request, rows []any) (any, error) {
	switch tool := request.Tool; {
	case tool.SQL.Rows != plan.OneRow:
		return rows, nil
	case len(rows) == 0:
		return nil, wire.Fail(wire.NotFound, "no_row", "{tool} found no row for {args}", tool.Name, value.Shorten(value.JSON(request.Args), 300))
	case len(rows) > 1:
		return nil, wire.Fail(wire.Invalid, "several_rows", "{tool} found {count} rows where it expects one; narrow its query", tool.Name, len(rows))
	default:
		return rows[0], nil
	}
}
