package sqltool

import (
	"context"
	"database/sql"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/schema"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/tools"
)

// A statement is ready for the driver.
type statement struct {
	text       string
	parameters []any
	// columns is set if it says more than the driver will.
	columns []column
}

type column struct {
	name    string
	sqlType sqlType
}

// An sqlType is named in capitals. That of an array has its items' name.
type sqlType struct {
	name    string
	isArray bool
}

func (t sqlType) isJSON() bool { return t.name == "JSON" || t.name == "JSONB" }

func repeatedName(columns []column) string {
	seen := map[string]bool{}
	for _, c := range columns {
		if seen[c.name] {
			return c.name
		}
		seen[c.name] = true
	}
	return ""
}

func (s statement) columnsOf(rows *sql.Rows) ([]column, error) {
	if s.columns != nil {
		return s.columns, nil
	}
	described, err := rows.ColumnTypes()
	var columns []column
	for _, c := range described {
		columns = append(columns, column{c.Name(), sqlType{name: c.DatabaseTypeName()}})
	}
	return columns, err
}

func rowSchema(tool *plan.Tool) schema.Schema {
	if tool.SQL.Rows == plan.OneRow {
		return tool.Returns
	}
	return tool.Returns.Items()
}

func collect(ctx context.Context, tx *sql.Tx, tool *plan.Tool, s statement) ([]any, error) {
	rows, err := tx.QueryContext(ctx, s.text, s.parameters...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	columns, err := s.columnsOf(rows)
	if err != nil {
		return nil, err
	}
	if name := repeatedName(columns); name != "" {
		return nil, wire.Fail(wire.Invalid, "duplicate_column", "{tool}: two columns are named {column:q}; rename one with as", tool.Name, name)
	}
	cells := make([]any, len(columns))
	for i := range cells {
		cells[i] = new(any)
	}
	var reader cellReader
	row, all, size := rowSchema(tool), []any{}, 0
	for rows.Next() {
		if err := rows.Scan(cells...); err != nil {
			return nil, err
		}
		object := value.Object{}
		for i, c := range columns {
			v, err := reader.read(*cells[i].(*any), c.sqlType, row.Property(c.name))
			if err != nil {
				return nil, err
			}
			object[c.name] = v
			size += len(c.name) + len(value.Text(v))
		}
		if len(all) == value.MaxObjects || len(all)*len(columns) > value.MaxValues {
			return nil, wire.Fail(wire.Limit, "too_many_rows_selected", "{tool}: it gives over {rows} rows or {values} values; select fewer", tool.Name, value.MaxObjects, value.MaxValues)
		} else if size > tools.MaxReply {
			return nil, wire.Fail(wire.Limit, "rows_too_large", "{tool}: its rows are over 32 MB; select fewer", tool.Name)
		}
		all = append(all, object)
	}
	return all, rows.Err()
}
