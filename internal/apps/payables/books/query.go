package books

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// A query gives rows of one type.
type query[Row any] struct {
	sql string
	// cells returns the fields of a row that the columns go to, in their order.
	cells func(*Row) []any
}

func oneColumn[Cell any](statement string) query[Cell] {
	return query[Cell]{statement, func(cell *Cell) []any { return []any{cell} }}
}

// all returns a list that is empty, and not nil, if there are no rows.
func (q query[Row]) all(ctx context.Context, b Books, parameters ...any) ([]Row, error) {
	rows, err := b.tx.QueryContext(ctx, q.sql, parameters...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	all := []Row{}
	for rows.Next() {
		var row Row
		if err := rows.Scan(q.cells(&row)...); err != nil {
			return nil, err
		}
		all = append(all, row)
	}
	return all, rows.Err()
}

// first returns the error missing if there is no row.
func (q query[Row]) first(ctx context.Context, b Books, missing error, parameters ...any) (first Row, _ error) {
	rows, err := q.all(ctx, b, parameters...)
	switch {
	case err != nil:
		return first, err
	case len(rows) == 0:
		return first, missing
	default:
		return rows[0], nil
	}
}

// where returns the query with a condition added.
func (q query[Row]) where(condition string) query[Row] {
	return query[Row]{q.sql + " where " + condition, q.cells}
}

// parametersAtOnce is low because the time that SQLite's driver takes to bind grows with its square.
const parametersAtOnce = 200

// withAny returns the rows whose column has one of the values, however many these are.
func (q query[Row]) withAny(ctx context.Context, b Books, column string, values []string) ([]Row, error) {
	var all []Row
	for some := range slices.Chunk(slices.Compact(slices.Sorted(slices.Values(values))), parametersAtOnce) {
		parameters := each(some, func(v string) any { return v })
		rows, err := q.where(column+" in "+placeholders(0, len(some))).all(ctx, b, parameters...)
		if err != nil {
			return nil, err
		}
		all = append(all, rows...)
	}
	return all, nil
}

func (b Books) exec(ctx context.Context, statement string, parameters ...any) error {
	_, err := b.tx.ExecContext(ctx, statement, parameters...)
	return err
}

// insert writes many rows in few statements. The statement has %s where its values go.
func (b Books) insert(ctx context.Context, statement string, rows [][]any) error {
	if len(rows) == 0 {
		return nil
	}
	width := len(rows[0])
	for some := range slices.Chunk(rows, parametersAtOnce/width) {
		values := make([]string, len(some))
		for i := range some {
			values[i] = placeholders(i*width, width)
		}
		if err := b.exec(ctx, fmt.Sprintf(statement, strings.Join(values, ", ")), slices.Concat(some...)...); err != nil {
			return err
		}
	}
	return nil
}

// placeholders returns a list such as ($3, $4), for the parameters that follow the skipped ones.
func placeholders(skipped, count int) string {
	list := make([]string, count)
	for i := range list {
		list[i] = fmt.Sprintf("$%d", skipped+i+1)
	}
	return "(" + strings.Join(list, ", ") + ")"
}

// each maps a list. Its result is never nil.
func each[From, To any](all []From, convert func(From) To) []To {
	converted := make([]To, len(all))
	for i, item := range all {
		converted[i] = convert(item)
	}
	return converted
}

func indexBy[Row any, Key comparable](rows []Row, key func(Row) Key) map[Key]Row {
	index := make(map[Key]Row, len(rows))
	for _, row := range rows {
		index[key(row)] = row
	}
	return index
}
