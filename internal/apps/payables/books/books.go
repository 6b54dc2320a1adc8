// Package books is the accounting books: suppliers, orders, goods receipts, entered
// invoices, and our own open items. It owns their tables, in SQLite and in PostgreSQL.
//
// The SQL is the same for both databases, and only stores and finds. Numbers are compared
// and amounts added in Go, so that each rule exists once and nothing is rounded.
//
// Others write these tables too: runs of release 1 with the SQL that they carry, and
// users with their own. So a migration only adds, and no query relies on a column that
// such a writer leaves null.
package books

import (
	"context"
	"database/sql"
	"embed"
	"io/fs"
)

//go:embed migrations
var migrations embed.FS

// Migrations returns the numbered files that make the tables. A released one is never changed.
func Migrations() fs.FS {
	files, _ := fs.Sub(migrations, "migrations") // The name is a valid path.
	return files
}

// Books are the books as one transaction sees them.
type Books struct{ tx *sql.Tx }

// Reading is for a transaction that only reads.
func Reading(tx *sql.Tx) Books { return Books{tx} }

// Writing waits until no other transaction writes. What is read then stays true until this one ends.
func Writing(ctx context.Context, tx *sql.Tx) (Books, error) {
	b := Books{tx}
	return b, b.exec(ctx, "update write_lock set id = id")
}
