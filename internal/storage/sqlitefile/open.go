// Package sqlitefile opens, copies and compacts SQLite databases.
package sqlitefile

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"net/url"

	"modernc.org/sqlite"
)

// Open does not touch the file yet. A transaction that may write takes the file's lock at once, and each connection keeps its statements prepared.
func Open(path string, pragmas ...string) *sql.DB {
	options := url.Values{"_txlock": {"immediate"}, "_pragma": pragmas}
	return sql.OpenDB(connector{address: "file:" + (&url.URL{Path: path}).EscapedPath() + "?" + options.Encode()})
}

type connector struct{ address string }

func (c connector) Driver() driver.Driver { return new(sqlite.Driver) }

func (c connector) Connect(context.Context) (driver.Conn, error) {
	opened, err := c.Driver().Open(c.address)
	if err != nil {
		return nil, err
	}
	return newConnection(opened.(plainConnection)), nil
}
