package sqlitefile

import (
	"context"
	"database/sql"
)

// Compact gives the space of deleted rows back to the disk, if that is a tenth of the file.
// The first time, it rewrites the database, which needs as much free space and stops other writers. From then on it works in short steps.
func Compact(ctx context.Context, db *sql.DB) error {
	const incremental, leastPages = 2, 256
	for isFirst := true; ; isFirst = false {
		var free, all, mode int
		err := db.QueryRowContext(ctx, `select * from pragma_freelist_count, pragma_page_count, pragma_auto_vacuum`).Scan(&free, &all, &mode)
		switch {
		case err != nil || isFirst && free < max(all/10, leastPages):
			return err
		case free == 0:
			_, err = db.ExecContext(ctx, `pragma wal_checkpoint(truncate)`)
			return err
		case mode == incremental:
			_, err = db.ExecContext(ctx, `pragma incremental_vacuum(1000)`)
		default:
			_, err = db.ExecContext(ctx, `pragma auto_vacuum = incremental; vacuum`)
		}
		if err != nil {
			return err
		}
	}
}
