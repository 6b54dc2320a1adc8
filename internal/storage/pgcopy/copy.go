package pgcopy

import (
	"bufio"
	"cmp"
	"context"
	"database/sql"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// A Source is an SQLite database.
type Source struct {
	*sql.Tx
	// Skip has the tables that each database keeps for itself.
	Skip []string
	// Convert, if set, may change a value on its way.
	Convert func(table string, v any) (any, error)
}

// Copy puts the source's rows in place of the target's, all or none. The target must have each of its tables and columns.
func (t *Target) Copy(ctx context.Context, from Source) error {
	return pgx.BeginFunc(ctx, t.conn, func(tx pgx.Tx) error {
		var finished bool
		if err := tx.QueryRow(ctx, "select finished from "+ClaimTable+" for update").Scan(&finished); err != nil {
			return err
		} else if finished {
			return errors.New("another copy of this data folder has been transferred there already")
		}
		tables, err := from.names(ctx, `select name from sqlite_schema where type = 'table' and name not like 'sqlite\_%' escape '\' order by name`)
		if err != nil {
			return err
		}
		tables = slices.DeleteFunc(tables, func(name string) bool { return slices.Contains(from.Skip, name) })
		restore, err := makeRoom(ctx, tx, tables)
		for i := 0; i < len(tables) && err == nil; i++ {
			err = from.copyTable(ctx, tx, tables[i])
		}
		if err == nil {
			_, err = tx.Exec(ctx, restore)
		}
		return err
	})
}

// makeRoom empties the tables, and takes away what would mind the order of the rows. It returns the statements that bring
// that back, which checks the foreign keys, and that set each counter past its column's values.
func makeRoom(ctx context.Context, tx pgx.Tx, tables []string) (restore string, _ error) {
	present, err := tablesOf(ctx, tx)
	if err != nil {
		return "", err
	}
	for _, table := range tables {
		if !slices.Contains(present, table) {
			return "", fmt.Errorf("PostgreSQL has no table %s, since no migration makes it there", table)
		}
	}
	const statements = `with copied as (select quote_ident(name)::regclass as it from unnest($1::text[]) as name)
		select string_agg(before, ';' order by turn), string_agg(after, ';' order by turn) from (
			select 1, format('alter table %s drop constraint %I', it, conname), format('alter table %s add constraint %I %s', it, conname, pg_get_constraintdef(oid))
			from copied join pg_constraint on conrelid = it and contype = 'f'
			union all
			select 2, format('alter table %1$s disable trigger user; delete from %1$s', it), format('alter table %s enable trigger user', it) from copied
			union all
			select 3, null, format('select setval(%L, max(%I)) from %s having count(*) > 0', counter, attname, it)
			from copied join pg_attribute on attrelid = it and attnum > 0 and not attisdropped, pg_get_serial_sequence(it::text, attname) as counter
			where counter is not null
		) as steps (turn, before, after)`
	var prepare string
	if err := tx.QueryRow(ctx, statements, tables).Scan(&prepare, &restore); err != nil {
		return "", err
	}
	_, err = tx.Exec(ctx, prepare)
	return restore, err
}

func (s Source) names(ctx context.Context, query string, args ...any) (names []string, _ error) {
	err := s.eachRow(ctx, query, args, func(row []any) error {
		names = append(names, row[0].(string))
		return nil
	})
	return names, err
}

func (s Source) eachRow(ctx context.Context, query string, args []any, take func([]any) error) error {
	rows, err := s.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	columns, err := rows.Columns()
	row, cells := make([]any, len(columns)), make([]any, len(columns))
	for i := range cells {
		cells[i] = &row[i]
	}
	for err == nil && rows.Next() {
		err = rows.Scan(cells...)
		if err == nil {
			err = take(row)
		}
	}
	return errors.Join(err, rows.Err())
}

func (s Source) copyTable(ctx context.Context, tx pgx.Tx, table string) error {
	columns, err := s.names(ctx, `select name from pragma_table_info($1)`, table) // which leaves out those that are computed
	if err != nil {
		return err
	}
	for i, name := range columns {
		columns[i] = quoted(name)
	}
	// The plus keeps the driver from reading a text as a time.
	query := "select +" + strings.Join(columns, ", +") + " from " + quoted(table)
	lines, sink := io.Pipe()
	var writing sync.WaitGroup
	writing.Go(func() {
		out := bufio.NewWriter(sink)
		err := s.eachRow(ctx, query, nil, func(row []any) error { return s.writeRow(out, table, row) })
		sink.CloseWithError(errors.Join(err, out.Flush()))
	})
	_, err = tx.Conn().PgConn().CopyFrom(ctx, lines, fmt.Sprintf("copy %s (%s) from stdin", quoted(table), strings.Join(columns, ", ")))
	lines.CloseWithError(err)
	writing.Wait()
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		return fmt.Errorf("PostgreSQL does not take table %s: %s (%s)", table, refusal.Message, cmp.Or(refusal.Where, refusal.Detail))
	}
	return err
}

var escaped = strings.NewReplacer(`\`, `\\`, "\t", `\t`, "\n", `\n`, "\r", `\r`)

// writeRow writes COPY's text format, so that PostgreSQL reads each value as its column's type.
func (s Source) writeRow(out io.Writer, table string, row []any) (err error) {
	cells := make([]string, len(row))
	for i, v := range row {
		if s.Convert != nil && err == nil {
			v, err = s.Convert(table, v)
		}
		switch v := v.(type) {
		case nil:
			cells[i] = `\N`
		case []byte:
			cells[i] = `\\x` + hex.EncodeToString(v)
		case float64:
			cells[i] = strconv.FormatFloat(v, 'f', -1, 64)
		default:
			cells[i] = escaped.Replace(fmt.Sprint(v))
		}
	}
	if err == nil {
		_, err = fmt.Fprintln(out, strings.Join(cells, "\t"))
	}
	return err
}
