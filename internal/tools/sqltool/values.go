package sqltool

import (
	"encoding/hex"
	"encoding/json"
	"math"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/jackc/pgx/v5/pgtype"

	"github.com/bridle/bridle/internal/language/schema"
	"github.com/bridle/bridle/internal/language/value"
)

// hexPrefix is how PostgreSQL marks bytes, and so it takes them back as they came.
const hexPrefix = `\x`

// A cellReader turns what the driver gives into users' JSON.
type cellReader struct {
	arrays *pgtype.Map // made when the first is met
}

func (r *cellReader) read(cell any, t sqlType, want schema.Schema) (_ any, err error) {
	if literal, ok := cell.(string); ok && t.isArray && (want.Is("array") || !want.Is("string")) {
		if r.arrays == nil {
			r.arrays = pgtype.NewMap()
		}
		cell, err = parseArray(r.arrays, literal, t)
		if err != nil {
			return nil, err
		}
	}
	items, isList := cell.([]any)
	if !isList {
		return coerce(fromDriver(cell, t, want), want), nil
	}
	for i := 0; i < len(items) && err == nil; i++ {
		items[i], err = r.read(items[i], sqlType{name: t.name}, want.Items())
	}
	return items, err
}

func fromDriver(cell any, t sqlType, want schema.Schema) any {
	switch v := cell.(type) {
	case int64:
		return json.Number(strconv.FormatInt(v, 10))
	case float64:
		return fromFloat(v, t)
	case string:
		if _, err := value.ParseNumber(v); t.name == "NUMERIC" && err == nil {
			return json.Number(v)
		}
		return textOrHex([]byte(v))
	case []byte:
		var parsed any
		switch {
		case t.isJSON() && value.Unmarshal(v, &parsed) == nil:
			return parsed
		case t.name == "XML" || len(want.Types()) > 0:
			return textOrHex(v)
		default:
			return hexPrefix + hex.EncodeToString(v)
		}
	case time.Time:
		return fromTime(v, t)
	default:
		return v
	}
}

// fromFloat spells what JSON has no number for as PostgreSQL does.
func fromFloat(f float64, t sqlType) any {
	switch {
	case math.IsNaN(f):
		return "NaN"
	case math.IsInf(f, 1):
		return "Infinity"
	case math.IsInf(f, -1):
		return "-Infinity"
	case t.name == "FLOAT4":
		return json.Number(strconv.FormatFloat(f, 'f', -1, 32))
	default:
		return json.Number(strconv.FormatFloat(f, 'f', -1, 64))
	}
}

func fromTime(moment time.Time, t sqlType) string {
	const withoutZone = "2006-01-02T15:04:05.999999999"
	switch t.name {
	case "DATE":
		return moment.Format(time.DateOnly)
	case "TIMESTAMP":
		return moment.UTC().Format(withoutZone)
	default:
		return moment.UTC().Format(time.RFC3339Nano)
	}
}

func textOrHex(data []byte) string {
	if utf8.Valid(data) {
		return string(data)
	}
	return hexPrefix + hex.EncodeToString(data)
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
		if len(want.Types()) > 0 && !want.Is("string") && value.Parse([]byte(v), &parsed) == nil {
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
