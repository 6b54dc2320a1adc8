// Package sqltool runs a tool's statements as one transaction, with bound parameters.
package sqltool

import (
	"context"
	"database/sql"
	"errors"
	"strings"
	"sync"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/tools"
)

// Connection is one database.
type Connection struct {
	name     string
	settings *plan.SQLConnection
	folders  tools.Folders

	mu   sync.Mutex
	open *database
}

// A database is open, and knows its dialect.
type database struct {
	reader, writer *sql.DB
	// bind returns the statement and its parameters as the driver wants them.
	bind func(query string, args value.Object) (string, []any)
	// explain sorts an error of the driver.
	explain func(err error, tool string) *wire.Failure
}

// New does not connect yet.
func New(name string, settings *plan.SQLConnection, folders tools.Folders) *Connection {
	return &Connection{name: name, settings: settings, folders: folders}
}

// Close implements tools.Connection.
func (c *Connection) Close() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.open == nil {
		return nil
	}
	return errors.Join(c.open.reader.Close(), c.open.writer.Close())
}

// Call implements tools.Connection.
func (c *Connection) Call(ctx context.Context, request wire.Request, _ string) (any, *wire.Failure) {
	keeper := c.folders.Keeper()
	address := keeper.Text(c.settings.URL, "connection "+c.name)
	if failure := keeper.Failure(); failure != nil {
		return nil, failure
	}
	db, err := c.connect(ctx, address)
	if err != nil {
		return keeper.Hide(nil, wire.Failf(wire.Forbidden, "connection %s: %v", c.name, err))
	}
	return keeper.Hide(db.transact(ctx, request))
}

func (c *Connection) connect(ctx context.Context, address string) (_ *database, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch scheme, path, _ := strings.Cut(address, ":"); {
	case c.open != nil:
	case scheme == "sqlite":
		c.open, err = c.openSQLite(ctx, path)
	case scheme == "postgres" || scheme == "postgresql":
		c.open, err = openPostgres(address)
	default:
		err = errors.New("its url must start with sqlite: or postgres://")
	}
	return c.open, err
}

func (d *database) transact(ctx context.Context, request wire.Request) (any, *wire.Failure) {
	tool := request.Tool
	fail := func(err error) *wire.Failure {
		if failure, ok := errors.AsType[*wire.Failure](err); ok {
			return wire.Failf(failure.Kind, "%s: %s", tool.Name, failure.Message)
		}
		if ctx.Err() != nil {
			return wire.Failf(wire.Timeout, "%s did not finish in time", tool.Name)
		}
		return d.explain(err, tool.Name)
	}
	pool := d.writer
	if tool.Effect == plan.Read {
		pool = d.reader
	}
	tx, err := pool.BeginTx(ctx, &sql.TxOptions{ReadOnly: tool.Effect == plan.Read})
	if err != nil {
		return nil, fail(err)
	}
	defer tx.Rollback()

	var rows []any
	for _, query := range tool.SQL.Query {
		statement, parameters := d.bind(query, request.Args)
		if rows, err = collect(ctx, tx, statement, parameters, rowSchema(tool)); err != nil {
			return nil, fail(err)
		}
	}
	result, failure := shape(request, rows)
	if failure != nil {
		return nil, failure
	}
	if err := tx.Commit(); err != nil {
		return nil, fail(err).Maybe()
	}
	return result, nil
}

func shape(request wire.Request, rows []any) (any, *wire.Failure) {
	switch tool := request.Tool; {
	case tool.SQL.Rows != plan.OneRow:
		return rows, nil
	case len(rows) == 0:
		return nil, wire.Failf(wire.NotFound, "%s found no row for %s", tool.Name, value.Shorten(value.JSON(request.Args), 300))
	case len(rows) > 1:
		return nil, wire.Failf(wire.Invalid, "%s found %d rows where it expects one; narrow its query", tool.Name, len(rows))
	default:
		return rows[0], nil
	}
}
