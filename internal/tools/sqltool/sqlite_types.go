package sqltool

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"modernc.org/sqlite"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

func prepareForSQLite(_ context.Context, conn *sql.Conn, query string, request wire.Request) (statement, error) {
	prepared := bindForSQLite(query, request.Args)
	earlier, last := lastStatement(prepared.text)
	err := conn.Raw(func(driverConn any) error {
		// A statement that cannot be described is faulty, which running it will show, or needs an earlier one to have run.
		described, _ := driverConn.(describer).ColumnInfo(last)
		var columns []column
		for _, info := range described {
			columns = append(columns, column{info.Name, sqlType{name: strings.ToUpper(info.DeclType)}})
		}
		if slices.ContainsFunc(columns, isRewritten) && repeatedName(columns) == "" {
			prepared.text, prepared.columns = earlier+asStored(last, columns), columns
		}
		return nil
	})
	return prepared, err
}

type describer interface {
	ColumnInfo(query string) ([]sqlite.ColumnInfo, error)
}

var (
	orderingBefore = regexp.MustCompile(`(^|[^-<>])[<>]=?\s*$`)
	orderingAfter  = regexp.MustCompile(`^\s*(>|<[^>])`)
)

// bindForSQLite casts a number that is compared by size. As text, which keeps its digits, 9.5 would be more than 10.
func bindForSQLite(query string, args value.Object) statement {
	var parameters []any
	bound := map[string]bool{}
	text := plan.ReplaceParameters(query, func(p plan.Parameter) string {
		if !bound[p.Name] {
			bound[p.Name] = true
			parameters = append(parameters, sql.Named(p.Name, sqliteParameter(args[p.Name])))
		}
		_, isNumber := args[p.Name].(json.Number)
		if isNumber && (orderingBefore.MatchString(query[:p.Offset]) || orderingAfter.MatchString(query[p.End():])) {
			return "cast(:" + p.Name + " as numeric)"
		}
		return ":" + p.Name
	})
	return statement{text: text, parameters: parameters}
}

// sqliteParameter converts an argument. A fraction goes as text, which keeps its digits.
func sqliteParameter(v any) any {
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

// isRewritten reports whether the driver would parse the column's text as a time, and so lose its spelling.
func isRewritten(c column) bool {
	return slices.Contains([]string{"DATE", "DATETIME", "TIMESTAMP"}, c.sqlType.name)
}

// lastStatement splits a query before its last statement, and leaves out the semicolon after that.
func lastStatement(query string) (earlier, last string) {
	start, code := 0, plan.SQLCode(query)
	for i, c := range []byte(code) {
		if c != ';' {
			continue
		}
		if strings.Trim(code[i:], "; \t\r\n") == "" {
			return query[:start], query[start:i]
		}
		start = i + 1
	}
	return query[:start], query[start:]
}

var returning = regexp.MustCompile(`(?i)\breturning\b`)

// asStored puts a plus before each column that the driver would rewrite. That changes
// no value, and makes the column an expression, which has no declared type.
func asStored(query string, columns []column) string {
	if clause := returning.FindStringIndex(plan.SQLCode(query)); clause != nil {
		return query[:clause[1]] + " " + returnedAsStored(splitAtCommas(query[clause[1]:]), columns)
	}
	names := make([]string, len(columns))
	for i := range columns {
		names[i] = fmt.Sprintf("c%d", i)
	}
	declared := strings.Join(names, ", ")
	return fmt.Sprintf("with bridle_rows (%s) as (%s\n) select %s from bridle_rows", declared, query, withPluses(names, columns))
}

func returnedAsStored(items []string, columns []column) string {
	isStar := func(item string) bool { return strings.TrimSpace(plan.SQLCode(item)) == "*" }
	var written []string
	for _, item := range items {
		if !isStar(item) {
			written = append(written, item)
			continue
		}
		// Two stars would give each column twice, and such a statement is not rewritten.
		for _, c := range columns[len(written):][:len(columns)-len(items)+1] {
			written = append(written, `"`+strings.ReplaceAll(c.name, `"`, `""`)+`"`)
		}
	}
	return withPluses(written, columns)
}

func withPluses(items []string, columns []column) string {
	for i := range min(len(items), len(columns)) {
		if isRewritten(columns[i]) {
			items[i] = "+" + items[i]
		}
	}
	return strings.Join(items, ", ")
}

// splitAtCommas passes over the commas in brackets, strings and comments.
func splitAtCommas(text string) (items []string) {
	start, depth := 0, 0
	for i, c := range []byte(plan.SQLCode(text)) {
		switch {
		case c == '(':
			depth++
		case c == ')':
			depth--
		case c == ',' && depth == 0:
			items, start = append(items, text[start:i]), i+1
		}
	}
	return append(items, text[start:])
}
