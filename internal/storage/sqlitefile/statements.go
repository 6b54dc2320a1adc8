package sqlitefile

import (
	"context"
	"database/sql/driver"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"modernc.org/sqlite"
)

// keptStatements is more than the store or the books have.
const keptStatements = 300

// These are what the library's driver gives.
type (
	plainConnection interface {
		driver.Conn
		driver.ConnBeginTx
		driver.ConnPrepareContext
		driver.SessionResetter
		driver.Validator
		ColumnInfo(query string) ([]sqlite.ColumnInfo, error)
		NewBackup(to string) (*sqlite.Backup, error)
	}
	statement interface {
		driver.Stmt
		driver.StmtExecContext
		driver.StmtQueryContext
	}
	plainRows interface {
		driver.Rows
		driver.RowsColumnTypeDatabaseTypeName
	}
)

// A connection spares SQLite the parsing of a statement that it has seen, which costs more than running most.
type connection struct {
	plainConnection
	// idle lacks a statement while it is in use, so that one which is needed twice at once is prepared twice.
	idle *simplelru.LRU[string, statement]
}

func newConnection(plain plainConnection) *connection {
	idle, _ := simplelru.NewLRU[string, statement](keptStatements, nil) // The size is valid.
	return &connection{plain, idle}
}

func (c *connection) take(ctx context.Context, query string) (statement, error) {
	if kept, found := c.idle.Peek(query); found {
		c.idle.Remove(query)
		return kept, nil
	}
	prepared, err := c.PrepareContext(ctx, query)
	if err != nil {
		return nil, err
	}
	return prepared.(statement), nil
}

// giveBack ignores the errors of closing, which repeat those of a statement's last use.
func (c *connection) giveBack(query string, s statement) {
	if twin, found := c.idle.Peek(query); found {
		_ = twin.Close()
	} else if c.idle.Len() == keptStatements {
		_, oldest, _ := c.idle.RemoveOldest()
		_ = oldest.Close()
	}
	c.idle.Add(query, s)
}

func (c *connection) ExecContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Result, error) {
	s, err := c.take(ctx, query)
	if err != nil {
		return nil, err
	}
	defer c.giveBack(query, s)
	return s.ExecContext(ctx, args)
}

func (c *connection) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	s, err := c.take(ctx, query)
	if err != nil {
		return nil, err
	}
	found, err := s.QueryContext(ctx, args)
	if err != nil {
		c.giveBack(query, s)
		return nil, err
	}
	return rows{found.(plainRows), func() { c.giveBack(query, s) }}, nil
}

func (c *connection) Close() error {
	for _, s := range c.idle.Values() {
		_ = s.Close()
	}
	c.idle.Purge()
	return c.plainConnection.Close()
}

type rows struct {
	plainRows
	closed func()
}

func (r rows) Close() error {
	defer r.closed()
	return r.plainRows.Close()
}
