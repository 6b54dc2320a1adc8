package sqltool

import (
	"context"
	"database/sql"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/jackc/pgx/v5/stdlib"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// prepareForPostgres asks the server for the type of each parameter and column. It sends each value as text.
func prepareForPostgres(ctx context.Context, conn *sql.Conn, query string, request wire.Request) (statement, error) {
	var args []any
	prepared := statement{text: plan.ReplaceParameters(query, func(p plan.Parameter) string {
		args = append(args, request.Args[p.Name])
		return fmt.Sprintf("$%d", len(args))
	})}
	err := conn.Raw(func(driverConn any) error {
		server := driverConn.(*stdlib.Conn).Conn()
		described, err := server.PgConn().Prepare(ctx, "", prepared.text, nil)
		if err != nil {
			return err
		}
		oids := slices.Clone(described.ParamOIDs)
		for _, field := range described.Fields {
			oids = append(oids, field.DataTypeOID)
		}
		types, err := postgresTypes(ctx, server, oids)
		if err != nil {
			return err
		}
		for i, arg := range args[:min(len(args), len(described.ParamOIDs))] {
			prepared.parameters = append(prepared.parameters, postgresParameter(arg, types[described.ParamOIDs[i]], request.Calendar))
		}
		for _, field := range described.Fields {
			prepared.columns = append(prepared.columns, column{field.Name, types[field.DataTypeOID]})
		}
		return nil
	})
	return prepared, err
}

// postgresTypes knows the common types. It asks about the others, which may be arrays of an enum or a domain.
func postgresTypes(ctx context.Context, server *pgx.Conn, oids []uint32) (map[uint32]sqlType, error) {
	types := map[uint32]sqlType{}
	var unknown []uint32
	for _, oid := range oids {
		if known, ok := server.TypeMap().TypeForOID(oid); ok {
			name, isArray := strings.CutPrefix(known.Name, "_")
			types[oid] = sqlType{strings.ToUpper(name), isArray && name != "box"} // Boxes are not parted by commas.
		} else {
			unknown = append(unknown, oid)
		}
	}
	if unknown == nil {
		return types, nil
	}
	rows, _ := server.Query(ctx, `
		select list.oid, upper(coalesce(base.typname, item.typname)::text)
		from pg_catalog.pg_type list
		join pg_catalog.pg_type item on item.typarray = list.oid
		left join pg_catalog.pg_type base on base.oid = item.typbasetype
		where list.oid = any($1) and item.typdelim = ','`, unknown) // The rows hold the error.
	var oid uint32
	var name string
	_, err := pgx.ForEachRow(rows, []any{&oid, &name}, func() error {
		types[oid] = sqlType{name, true}
		return nil
	})
	return types, err
}

func postgresParameter(v any, t sqlType, calendar expr.Calendar) any {
	if v == nil {
		return nil
	}
	if list, ok := v.([]any); ok && t.isArray {
		return arrayLiteral(list, t, calendar)
	}
	return postgresText(v, t, calendar)
}

func postgresText(v any, t sqlType, calendar expr.Calendar) string {
	text := value.Text(v)
	switch t.name {
	case "INT2", "INT4", "INT8":
		if n, ok := v.(json.Number); ok {
			return value.Text(value.Canonical(n))
		}
	case "TIMESTAMPTZ": // The server would take its own zone for a time that has none.
		if moment, ok := value.ParseTime(text, calendar.Location()); ok && calendar.Timezone != "" {
			return moment.UTC().Format(time.RFC3339Nano)
		}
	}
	return text
}

var arrayEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

func arrayLiteral(list []any, t sqlType, calendar expr.Calendar) string {
	items := make([]string, len(list))
	for i, item := range list {
		inner, isList := item.([]any)
		switch {
		case item == nil:
			items[i] = "NULL"
		case t.isJSON():
			items[i] = `"` + arrayEscapes.Replace(value.JSON(item)) + `"`
		case isList:
			items[i] = arrayLiteral(inner, t, calendar)
		default:
			items[i] = `"` + arrayEscapes.Replace(postgresText(item, t, calendar)) + `"`
		}
	}
	return "{" + strings.Join(items, ",") + "}"
}

// parseArray returns an array's items as the driver gives single values, in a list for each dimension.
func parseArray(typeMap *pgtype.Map, literal string, t sqlType) ([]any, error) {
	var array pgtype.Array[pgtype.Text]
	if err := typeMap.Scan(pgtype.TextArrayOID, pgtype.TextFormatCode, []byte(literal), &array); err != nil {
		return nil, err
	}
	items := make([]any, len(array.Elements))
	for i, element := range array.Elements {
		if element.Valid {
			items[i] = arrayItem(element.String, t)
		}
	}
	for i := len(array.Dims) - 1; i > 0; i-- {
		var outer []any
		for inner := range slices.Chunk(items, int(array.Dims[i].Length)) {
			outer = append(outer, inner)
		}
		items = outer
	}
	return items, nil
}

func arrayItem(text string, t sqlType) any {
	switch t.name {
	case "BOOL":
		return text == "t"
	case "INT2", "INT4", "INT8", "OID":
		return json.Number(text)
	case "FLOAT4", "FLOAT8":
		if f, err := strconv.ParseFloat(text, 64); err == nil {
			return f
		}
	case "JSON", "JSONB":
		return []byte(text)
	case "BYTEA":
		if data, err := hex.DecodeString(strings.TrimPrefix(text, hexPrefix)); err == nil {
			return data
		}
	case "TIMESTAMP", "TIMESTAMPTZ":
		if moment, ok := value.ParseTime(text, time.UTC); ok {
			return moment
		}
	}
	return text
}
