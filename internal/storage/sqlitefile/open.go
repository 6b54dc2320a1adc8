// Package sqlitefile opens, copies and compacts SQLite databases.
package sqlitefile

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"net/url"
	"os"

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

// Remove deletes a database with its log. The log goes first, since it would spoil a new database of the same name.
func Remove(path string) error {
	db := Open(path, "busy_timeout(10000)")
	_, err := db.ExecContext(context.Background(), "pragma wal_checkpoint(truncate)") // so that a crash in between leaves it whole
	err = errors.Join(err, db.Close())
	for _, ending := range []string{"-wal", "-shm", ""} {
		if err == nil {
			err = os.RemoveAll(path + ending)
		}
	}
	return err
}
