package sqlitefile

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"os"
)

// Is reports whether the file is an SQLite database. The process must not have it open, since closing a file drops its locks.
func Is(path string) bool {
	const header = "SQLite format 3\x00"
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start := make([]byte, len(header))
	_, err = io.ReadFull(file, start)
	return err == nil && string(start) == header
}

// A Copy is a database and where its copy goes.
type Copy struct{ From, To string }

// CopyTogether copies databases that other processes are writing, all as they were at one moment.
//
// For that moment it locks all but the last, in their order. So a database comes before any that is written during its transactions.
func CopyTogether(ctx context.Context, copies []Copy) error {
	var locks, views transactions
	defer locks.end()
	defer views.end()
	for _, c := range copies[:max(len(copies)-1, 0)] {
		if err := locks.begin(ctx, c.From, "begin immediate"); err != nil {
			return err
		}
	}
	for _, c := range copies {
		if err := views.begin(ctx, c.From, "begin; select count(*) from sqlite_schema"); err != nil {
			return err
		}
	}
	locks.end()
	for i, c := range copies {
		if err := views[i].conn.Raw(func(raw any) error { return raw.(*connection).copyTo(c.To) }); err != nil {
			return fmt.Errorf("copy %s: %w", c.From, err)
		}
	}
	return nil
}

func (c *connection) copyTo(path string) error {
	const allPages = -1
	backup, err := c.NewBackup(path)
	if err != nil {
		return err
	}
	_, err = backup.Step(allPages)
	return errors.Join(err, backup.Finish())
}

type transaction struct {
	db   *sql.DB
	conn *sql.Conn
}

// transactions write nothing, so closing their connections is all it takes to end them.
type transactions []transaction

func (all *transactions) begin(ctx context.Context, path, statement string) error {
	db := Open(path, "busy_timeout(600000)")
	conn, err := db.Conn(ctx)
	if err != nil {
		return errors.Join(fmt.Errorf("open %s: %w", path, err), db.Close())
	}
	*all = append(*all, transaction{db, conn})
	if _, err := conn.ExecContext(ctx, statement); err != nil {
		return fmt.Errorf("wait for %s: %w", path, err)
	}
	return nil
}

func (all *transactions) end() {
	for _, t := range *all {
		_, _ = t.conn.Close(), t.db.Close()
	}
	*all = nil
}
