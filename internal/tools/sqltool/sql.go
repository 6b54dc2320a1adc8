// Package sqltool reaches SQLite and PostgreSQL. Each call of a tool is one
// transaction, whether the tool is written in SQL or in Go. The first call
// opens the database and applies its migrations.
package sqltool

import (
	"context"
	"database/sql"
	"errors"
	"strings"
	"sync"

	"golang.org/x/sync/singleflight"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/tools"
)

// Connection is one database.
type Connection struct {
	name     string
	settings *plan.SQLConnection
	folders  tools.Folders
	scratch  bool

	// The database is opened for the connection's lifetime, so that a migration may outlast the call that set it off.
	lifetime context.Context
	end      context.CancelFunc
	opening  singleflight.Group
	mu       sync.Mutex
	open     *database
}

// A database is open, and knows its dialect.
type database struct {
	dialect
	reader, writer *sql.DB
	// migrator is for changes to the tables.
	migrator *sql.DB
	// drop removes a scratch database once its pools are closed.
	drop func() error
}

// A dialect is what differs between the kinds of database.
type dialect struct {
	name plan.Dialect
	// prepare binds a request's arguments to one of its queries. It may ask the database about the query, and does not run it.
	prepare func(ctx context.Context, conn *sql.Conn, query string, request wire.Request) (statement, error)
	// explain sorts an error by what can be done about it. It returns nil unless the database itself has raised the error.
	explain func(err error) *wire.Failure
	// snapshot is the level at which all statements of a read see the same data.
	snapshot sql.IsolationLevel
	// lockMigrations keeps other workers from migrating until the transaction ends.
	lockMigrations string
	// listTables gives the names of the database's tables.
	listTables string
}

// New does not connect yet.
func New(name string, settings *plan.SQLConnection, folders tools.Folders) *Connection {
	lifetime, end := context.WithCancel(context.Background())
	return &Connection{name: name, settings: settings, folders: folders, lifetime: lifetime, end: end}
}

// NewScratch is New for a test. Its database is a new one of the same kind: a file
// in the data folder, or a database on the same server that Close drops.
func NewScratch(name string, settings *plan.SQLConnection, folders tools.Folders) *Connection {
	c := New(name, settings, folders)
	c.scratch = true
	return c
}

// Close implements tools.Connection.
func (c *Connection) Close() error {
	c.end()
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.open == nil {
		return nil
	}
	return c.open.close()
}

func (d *database) close() error {
	err := errors.Join(d.reader.Close(), d.writer.Close(), d.migrator.Close())
	if d.drop != nil {
		err = errors.Join(err, d.drop())
	}
	return err
}

// connect waits until the database is open and up to date. After a failure, the next call tries again.
func (c *Connection) connect(ctx context.Context, address string) (*database, *wire.Failure) {
	select {
	case <-ctx.Done():
		return nil, wire.Fail(wire.Timeout, "connection_not_ready", "connection {connection} was not ready in time; its server is slow, or a migration is under way", c.name)
	case opened := <-c.opening.DoChan("", func() (any, error) { return c.openOnce(address) }):
		if opened.Err == nil {
			return opened.Val.(*database), nil
		}
		kind := wire.Forbidden
		if failure, ok := errors.AsType[*wire.Failure](opened.Err); ok && failure.Kind == wire.Unavailable {
			kind = wire.Unavailable
		}
		return nil, wire.Fail(kind, "connection_failed", "connection {connection}: {cause}", c.name, opened.Err)
	}
}

func (c *Connection) openOnce(address string) (*database, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.open != nil {
		return c.open, nil
	}
	if c.lifetime.Err() != nil {
		return nil, wire.Fail(wire.Unavailable, "connection_closed", "it has been closed")
	}
	db, err := c.dial(c.lifetime, address)
	if err != nil {
		return nil, err
	}
	if err := db.migrate(c.lifetime, c.settings); err != nil {
		return nil, errors.Join(err, db.close())
	}
	c.open = db
	return db, nil
}

func (c *Connection) dial(ctx context.Context, address string) (*database, error) {
	switch scheme, path, _ := strings.Cut(address, ":"); scheme {
	case "sqlite":
		return c.openSQLite(ctx, path)
	case "postgres", "postgresql":
		return c.openPostgres(ctx, address)
	default:
		return nil, errors.New("its url must start with sqlite: or postgres://")
	}
}

// failure sorts any error of the driver. One that the database has not raised means that it was not reached.
func (d dialect) failure(err error) *wire.Failure {
	if failure := d.explain(err); failure != nil {
		return failure
	}
	return tools.NoAnswer(err, "the database")
}
