package sqltool

import (
	"context"
	"database/sql"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
)

const (
	historyTable  = "bridle_migrations"
	createHistory = `create table if not exists bridle_migrations (
		owner text not null, number bigint not null, name text not null, hash text not null, applied_at text not null, primary key (owner, number))`
)

// A step is a file that is still to be run. A file of the seed has no owner, and leaves no record.
type step struct {
	plan.SQLFile
	owner string
}

// migrate runs what the database lacks in one transaction, so that a failure or a crash leaves it as it was.
func (d *database) migrate(ctx context.Context, settings *plan.SQLConnection) error {
	if len(settings.MigrationSets) == 0 && len(settings.SeedFiles) == 0 {
		return nil
	}
	steps, err := d.lookForPending(ctx, settings)
	if err != nil || len(steps) == 0 {
		return err
	}

	tx, err := d.migrator.BeginTx(ctx, nil)
	if err != nil {
		return d.failure(err)
	}
	defer tx.Rollback()
	if _, err := tx.ExecContext(ctx, d.lockMigrations); err != nil {
		return d.failure(err)
	}
	// Another worker may have done the work meanwhile.
	steps, err = d.pending(ctx, tx, settings)
	if err != nil {
		return err
	}
	if _, err := tx.ExecContext(ctx, createHistory); err != nil {
		return d.failure(err)
	}
	for _, s := range steps {
		if err := s.run(ctx, tx); err != nil {
			return fmt.Errorf("%s failed, and the database stays as it was: %w", s, d.failure(err))
		}
	}
	if err := tx.Commit(); err != nil {
		return d.failure(err)
	}
	return nil
}

func (s step) String() string {
	if s.owner == "" || s.owner == plan.ProjectOwner {
		return s.Path
	}
	return fmt.Sprintf("the migration %s of %s", s.Path, s.owner)
}

// hash ignores spacing and line ends, which editors and git change.
func (s step) hash() string { return value.Hash(strings.Fields(s.Text)) }

// An appliedFile is the record of a step.
type appliedFile struct{ name, hash string }

func (s step) run(ctx context.Context, tx *sql.Tx) error {
	_, err := tx.ExecContext(ctx, s.Text)
	if err != nil || s.owner == "" {
		return err
	}
	_, err = tx.ExecContext(ctx, "insert into bridle_migrations values ($1, $2, $3, $4, $5)",
		s.owner, s.Number, path.Base(s.Path), s.hash(), time.Now().UTC().Format(time.RFC3339))
	return err
}

// lookForPending takes no lock, and needs no right to change tables.
func (d *database) lookForPending(ctx context.Context, settings *plan.SQLConnection) ([]step, error) {
	look, err := d.reader.BeginTx(ctx, &sql.TxOptions{ReadOnly: true, Isolation: d.snapshot})
	if err != nil {
		return nil, d.failure(err)
	}
	defer look.Rollback()
	return d.pending(ctx, look, settings)
}

// pending lists the migrations that the database lacks and, if it has no tables at all, the seed.
func (d *database) pending(ctx context.Context, tx *sql.Tx, settings *plan.SQLConnection) ([]step, error) {
	tables, err := d.tables(ctx, tx)
	if err != nil {
		return nil, d.failure(err)
	}
	var steps []step
	for _, set := range settings.MigrationSets {
		var applied map[int]appliedFile
		if slices.Contains(tables, historyTable) {
			applied, err = appliedOf(ctx, tx, set.Owner)
			if err != nil {
				return nil, d.failure(err)
			}
		}
		lacking, err := d.lacking(set, applied)
		if err != nil {
			return nil, err
		}
		steps = append(steps, lacking...)
	}
	if len(tables) == 0 {
		steps = append(steps, d.stepsOf(settings.SeedFiles, "")...)
	}
	return steps, nil
}

func (d *database) stepsOf(files []plan.SQLFile, owner string) (steps []step) {
	for _, file := range files {
		if file.Suits(d.name) {
			steps = append(steps, step{file, owner})
		}
	}
	return steps
}

// lacking requires that what was applied is how the set begins, and returns the rest.
func (d *database) lacking(set plan.MigrationSet, applied map[int]appliedFile) ([]step, error) {
	steps := d.stepsOf(set.Files, set.Owner)
	if len(steps) == 0 && len(set.Files) > 0 {
		return nil, fmt.Errorf("the migrations of %s have no file for %s; add them in a folder of that name", ownerName(set.Owner), d.name)
	}
	for i, number := range slices.Sorted(maps.Keys(applied)) {
		name := applied[number].name
		switch {
		case i >= len(steps) && set.Owner == plan.ProjectOwner:
			return nil, fmt.Errorf("the database is newer than the project, which lacks its migration %s; bring the project up to date", name)
		case i >= len(steps):
			return nil, fmt.Errorf("the database is newer than this worker, which lacks the migration %s of %s; run a newer worker", name, set.Owner)
		case steps[i].Number < number:
			return nil, fmt.Errorf("%s was never applied, but the later %s was; give it the next free number", steps[i], name)
		case path.Base(steps[i].Path) != name:
			return nil, fmt.Errorf("the database has had the migration %s, in whose place %s now has %s; put it back", name, ownerName(set.Owner), steps[i].Path)
		case steps[i].hash() != applied[number].hash:
			return nil, fmt.Errorf("%s was edited after it was applied; put it back as it was, and make the change in a new file", steps[i])
		}
	}
	return steps[len(applied):], nil
}

func ownerName(owner string) string {
	if owner == plan.ProjectOwner {
		return "the project"
	}
	return owner
}

func (d *database) tables(ctx context.Context, tx *sql.Tx) ([]string, error) {
	var names []string
	var name string
	err := eachRow(ctx, tx, d.listTables, nil, []any{&name}, func() { names = append(names, name) })
	return names, err
}

// appliedOf returns an owner's applied migrations, by their numbers.
func appliedOf(ctx context.Context, tx *sql.Tx, owner string) (map[int]appliedFile, error) {
	applied := map[int]appliedFile{}
	var number int
	var file appliedFile
	const query = "select number, name, hash from bridle_migrations where owner = $1"
	err := eachRow(ctx, tx, query, []any{owner}, []any{&number, &file.name, &file.hash}, func() { applied[number] = file })
	return applied, err
}

func eachRow(ctx context.Context, tx *sql.Tx, query string, parameters, cells []any, take func()) error {
	rows, err := tx.QueryContext(ctx, query, parameters...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(cells...); err != nil {
			return err
		}
		take()
	}
	return rows.Err()
}
