package sqltool

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/schema"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/tools"
)

// parameter converts an argument. A fraction goes as text, which keeps its digits.
func parameter(v any) any {
	switch v := v.(type) {
	case json.Number:
		if whole, err := v.Int64(); err == nil {
			return whole
		}
		return string(v)
	case []any, value.Object:
		return value.JSON(v)
	default:
		return v
	}
}

func rowSchema(tool *plan.Tool) schema.Schema {
	if tool.SQL.Rows == plan.OneRow {
		return tool.Returns
	}
	return tool.Returns.Items()
}

func collect(ctx context.Context, tx *sql.Tx, tool *plan.Tool, statement string, parameters []any) ([]any, error) {
	rows, err := tx.QueryContext(ctx, statement, parameters...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	columns, err := rows.ColumnTypes()
	if err != nil {
		return nil, err
	}
	cells, named := make([]any, len(columns)), map[string]bool{}
	for i, column := range columns {
		if named[column.Name()] {
			return nil, wire.Fail(wire.Invalid, "duplicate_column", "{tool}: two columns are named {column:q}; rename one with as", tool.Name, column.Name())
		}
		cells[i], named[column.Name()] = new(any), true
	}
	row, all, size := rowSchema(tool), []any{}, 0
	for rows.Next() {
		if err := rows.Scan(cells...); err != nil {
			return nil, err
		}
		object := value.Object{}
		for i, column := range columns {
			v := fromDriver(*cells[i].(*any), column.DatabaseTypeName())
			object[column.Name()] = coerce(v, row.Property(column.Name()))
			size += len(column.Name()) + len(value.Text(v))
		}
		if size > tools.MaxReply {
			return nil, wire.Fail(wire.Limit, "rows_too_large", "{tool}: its rows are over 32 MB; select fewer", tool.Name)
		}
		all = append(all, object)
	}
	return all, rows.Err()
}

func fromDriver(cell any, sqlType string) any {
	switch v := cell.(type) {
	case int64:
		return json.Number(strconv.FormatInt(v, 10))
	case float64:
		if math.IsInf(v, 0) || math.IsNaN(v) {
			return nil
		}
		if sqlType == "FLOAT4" {
			return json.Number(strconv.FormatFloat(v, 'f', -1, 32))
		}
		return json.Number(strconv.FormatFloat(v, 'f', -1, 64))
	case string:
		if _, err := value.ParseNumber(v); sqlType == "NUMERIC" && err == nil {
			return json.Number(v)
		}
		return v
	case []byte:
		var parsed any
		if strings.HasPrefix(sqlType, "JSON") && value.Unmarshal(v, &parsed) == nil {
			return parsed
		}
		if !utf8.Valid(v) {
			return fmt.Sprintf(`\x%x`, v)
		}
		return string(v)
	case time.Time:
		if sqlType == "DATE" {
			return v.Format(time.DateOnly)
		}
		return v.UTC().Format(time.RFC3339Nano)
	default:
		return v
	}
}

// coerce gives a cell the type that the tool promises, where SQL has no such type.
func coerce(v any, want schema.Schema) any {
	switch v := v.(type) {
	case json.Number:
		if want.Is("boolean") {
			return v != "0"
		} else if want.Is("string") && !want.Is("number") {
			return string(v)
		}
	case string:
		var parsed any
		if len(want.Types()) > 0 && !want.Is("string") && value.Unmarshal([]byte(v), &parsed) == nil {
			return coerce(parsed, want)
		}
	case []any:
		for i, item := range v {
			v[i] = coerce(item, want.Items())
		}
	case value.Object:
		for name, field := range v {
			v[name] = coerce(field, want.Property(name))
		}
	}
	return v
}
