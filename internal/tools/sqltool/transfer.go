package sqltool

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"strings"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/storage/pgcopy"
)

// File returns the path of the connection's database, if that is one of SQLite.
func (c *Connection) File() (path string, isFile bool) {
	path, isFile = strings.CutPrefix(c.folders.Keeper().Text(c.settings.URL, "connection "+c.name), "sqlite:")
	return c.folders.Path(path), isFile
}

// SuitsPostgres reports whether the connection's migrations can make its tables there.
func (c *Connection) SuitsPostgres() bool {
	return len(c.settings.MigrationSets) > 0 && !slices.ContainsFunc(c.settings.MigrationSets, func(set plan.MigrationSet) bool {
		return !slices.ContainsFunc(set.Files, func(file plan.SQLFile) bool { return file.Suits(plan.Postgres) })
	})
}

// CopyTo copies the connection's file into a target, which the address leads to. It first brings both up to date.
// A file that does not exist yet is made, so the target gets its seed.
func (c *Connection) CopyTo(ctx context.Context, target *pgcopy.Target, address string) error {
	path, _ := c.File()
	source, err := c.openOnce("sqlite:" + path)
	if err != nil {
		return err
	}
	there := New(c.name, c.settings, c.folders)
	_, err = there.openOnce(address)
	if err := errors.Join(err, there.Close()); err != nil {
		return err
	}
	tx, err := source.reader.BeginTx(ctx, &sql.TxOptions{ReadOnly: true})
	if err != nil {
		return err
	}
	defer tx.Rollback()
	return target.Copy(ctx, pgcopy.Source{Tx: tx, Skip: []string{historyTable}})
}
