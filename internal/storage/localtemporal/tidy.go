package localtemporal

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/bridle/bridle/internal/storage/sqlitefile"
)

// unusedIndexes are most of the sixty that Temporal keeps on its list of workflows, and the triggers of its full-text search.
// Keeping them up would take a sixth of a worker's time. Without them a search by another attribute scans, and one by a text or a list finds nothing.
const unusedIndexes = `select coalesce(group_concat('drop ' || type || ' ' || name, ';'), '') from sqlite_schema
	where tbl_name = 'executions_visibility' and type in ('index', 'trigger') and sql is not null and name not in ('default_idx', 'by_status', 'by_workflow_id')
		and name not in ('by_keyword_01', 'by_keyword_02', 'by_keyword_03')` // Bridle's search attributes

// tidy drops what Bridle never asks for, and gives back the space of the histories that Temporal has deleted.
func tidy(ctx context.Context, path string) (err error) {
	db := sqlitefile.Open(path, "busy_timeout(10000)")
	defer func() { err = errors.Join(err, db.Close()) }()
	var drops string
	err = db.QueryRowContext(ctx, unusedIndexes).Scan(&drops)
	if err == nil && drops != "" {
		_, err = db.ExecContext(ctx, strings.Join([]string{"begin", drops, "commit"}, ";"))
	}
	if err != nil {
		return fmt.Errorf("drop the unused indexes of %s: %w", path, err)
	}
	_ = sqlitefile.Compact(ctx, db) // On a full disk there is no room for it, and the server should start all the same.
	return nil
}
