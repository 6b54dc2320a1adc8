package workflows_test

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"

	"modernc.org/sqlite"
)

// openQuickly opens a store's file so that it waits for no disk and parses each statement once, which is much of what a history costs.
func openQuickly(file string) *sql.DB {
	db := sql.OpenDB(quickFile(file))
	db.SetMaxOpenConns(1)
	return db
}

type quickFile string

func (quickFile) Driver() driver.Driver { return &sqlite.Driver{} }

func (f quickFile) Connect(context.Context) (driver.Conn, error) {
	conn, err := f.Driver().Open("file:" + string(f) + "?_pragma=synchronous(off)&_pragma=journal_mode(wal)")
	if err != nil {
		return nil, err
	}
	return &quickConn{conn.(sqliteConn), map[string]sqliteStmt{}}, nil
}

type sqliteConn interface {
	driver.Conn
	driver.ConnBeginTx
}

type sqliteStmt interface {
	driver.Stmt
	driver.StmtExecContext
	driver.StmtQueryContext
}

type quickConn struct {
	sqliteConn
	statements map[string]sqliteStmt
}

func (c *quickConn) Prepare(query string) (driver.Stmt, error) {
	if c.statements[query] == nil {
		statement, err := c.sqliteConn.Prepare(query)
		if err != nil {
			return nil, err
		}
		c.statements[query] = statement.(sqliteStmt)
	}
	return keptStmt{c.statements[query]}, nil
}

func (c *quickConn) Close() (err error) {
	for _, statement := range c.statements {
		err = errors.Join(err, statement.Close())
	}
	return errors.Join(err, c.sqliteConn.Close())
}

type keptStmt struct{ sqliteStmt }

func (keptStmt) Close() error { return nil }
