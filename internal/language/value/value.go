// Package value handles users' JSON. In memory that is nil, bool, string,
// json.Number, []any or map[string]any, and is never changed once made.
package value

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// Object is a JSON object.
type Object = map[string]any

// Unmarshal is json.Unmarshal, but numbers keep their digits.
//
//workflowcheck:ignore
func Unmarshal(data []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if err := decoder.Decode(into); err != nil {
		return err
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return errors.New("more text follows the JSON value")
	}
	return nil
}

// Marshal is json.Marshal without the escapes meant for HTML. It sorts a map's keys.
//
//workflowcheck:ignore
func Marshal(v any) ([]byte, error) {
	var buf bytes.Buffer
	encoder := json.NewEncoder(&buf)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(v)
	return bytes.TrimSuffix(buf.Bytes(), []byte("\n")), err
}

// Convert copies from into another Go type by way of JSON.
func Convert(from, into any) error {
	data, err := Marshal(from)
	if err != nil {
		return err
	}
	return Unmarshal(data, into)
}

// JSON writes users' JSON on one line, with keys in order.
func JSON(v any) string {
	data, err := Marshal(v)
	if err != nil {
		panic(fmt.Sprintf("%T is not JSON: %v", v, err))
	}
	return string(data)
}

// Text returns a string as it is, and anything else as JSON.
func Text(v any) string {
	if s, ok := v.(string); ok {
		return s
	}
	return JSON(v)
}

// Canonical spells every number in v in one way, so that 1.50 equals 1.5.
func Canonical(v any) any {
	return MapLeaves(v, func(leaf any) any {
		if n, ok := leaf.(json.Number); ok {
			if d, err := ParseNumber(string(n)); err == nil {
				return json.Number(d.String())
			}
		}
		return leaf
	})
}

// MapLeaves returns a copy of v with change applied to each scalar.
func MapLeaves(v any, change func(leaf any) any) any {
	switch v := v.(type) {
	case []any:
		list := make([]any, len(v))
		for i, item := range v {
			list[i] = MapLeaves(item, change)
		}
		return list
	case Object:
		object := make(Object, len(v))
		for _, key := range Keys(v) {
			object[key] = MapLeaves(v[key], change)
		}
		return object
	default:
		return change(v)
	}
}

// VisitLeaves calls visit with each scalar, in the order of MapLeaves.
func VisitLeaves(v any, visit func(leaf any)) {
	switch v := v.(type) {
	case []any:
		for _, item := range v {
			VisitLeaves(item, visit)
		}
	case Object:
		for _, key := range Keys(v) {
			VisitLeaves(v[key], visit)
		}
	default:
		visit(v)
	}
}

// Hash identifies values by meaning, whatever their key order or trailing zeros.
func Hash(values ...any) string {
	sum := sha256.Sum256([]byte(JSON(Canonical(values))))
	return hex.EncodeToString(sum[:])
}

// Equal reports whether a and b mean the same.
func Equal(a, b any) bool {
	return JSON(Canonical(a)) == JSON(Canonical(b))
}

// Keys returns the keys of m in order.
//
//workflowcheck:ignore
func Keys[V any](m map[string]V) []string {
	return slices.Sorted(maps.Keys(m))
}

// Shorten cuts text to at most limit bytes and marks the cut.
func Shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}

// Cell is NoFormula for text that should be on one line.
func Cell(text string) string {
	return NoFormula(strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " "))
}

// NoFormula puts an apostrophe wherever a spreadsheet could see a formula begin, whichever separator it assumes.
func NoFormula(text string) string { return formula.ReplaceAllString(text, "$1'$2") }

var formula = regexp.MustCompile(`((?:^|[;,\t\r\n]) *)("*[=+@-])`)

// Choices lists names for an error message.
func Choices(names []string) string {
	if len(names) == 0 {
		return "none"
	}
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = fmt.Sprintf("%q", name)
	}
	return strings.Join(quoted, ", ")
}

// Merge returns base with the fields of changes laid over it.
//
//workflowcheck:ignore
func Merge(base, changes Object) Object {
	merged := make(Object, len(base)+len(changes))
	maps.Copy(merged, base)
	maps.Copy(merged, changes)
	return merged
}
