package definitions

import (
	"encoding/json"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/schema"
	"github.com/bridle/bridle/internal/language/value"
)

// A key is a field of a plan struct as the YAML has it.
type key struct {
	name  string
	field reflect.StructField
}

func (k key) is(syntax string) bool {
	return slices.Contains(strings.Split(k.field.Tag.Get("syntax"), ","), syntax)
}

func (k key) choices() []string {
	return strings.FieldsFunc(k.field.Tag.Get("enum"), func(r rune) bool { return r == ',' })
}

func keysOf(t reflect.Type) []key {
	var keys []key
	for _, field := range reflect.VisibleFields(t) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if k := (key{name, field}); !field.Anonymous && !k.is("-") {
			keys = append(keys, k)
		}
	}
	return keys
}

// decode fills a plan struct from n, and rewrites n's short forms to the long ones.
func (l *loader) decode(n *node, into any, what string) {
	l.decodeValue(n, reflect.ValueOf(into).Elem(), what)
}

func (l *loader) decodeValue(n *node, into reflect.Value, what string) {
	if into.Kind() == reflect.Pointer {
		into.Set(reflect.New(into.Type().Elem()))
		into = into.Elem()
	}
	if n.bad {
		return
	}
	switch target := into.Addr().Interface().(type) {
	case *expr.Template:
		*target = n.json()
	case *schema.Schema:
		*target = l.schema(n)
	case *value.Object:
		if l.expect(n, mapping, what) {
			*target = n.json().(value.Object)
		}
	default:
		l.decodeByKind(n, into, what)
	}
}

func (l *loader) decodeByKind(n *node, into reflect.Value, what string) {
	switch t := into.Type(); t.Kind() {
	case reflect.Struct:
		l.decodeStruct(n, into, what)
	case reflect.Slice:
		if n.shape == scalar && t.Elem().Kind() == reflect.String {
			n.wrap(list, "")
		}
		if l.expect(n, list, what) {
			into.Set(reflect.MakeSlice(t, len(n.children), len(n.children)))
			for i, child := range n.children {
				l.decodeValue(child, into.Index(i), "an entry of "+what)
			}
		}
	case reflect.Map:
		if l.expect(n, mapping, what) {
			into.Set(reflect.MakeMap(t))
			for name, child := range n.entries() {
				entry := reflect.New(t.Elem()).Elem()
				l.decodeValue(child, entry, strconv.Quote(name))
				into.SetMapIndex(reflect.ValueOf(name), entry)
			}
		}
	default:
		if l.expect(n, scalar, what) {
			l.decodeScalar(n, into, what)
		}
	}
}

// expect lets an empty value pass for an empty list or mapping.
func (l *loader) expect(n *node, wanted shape, what string) bool {
	if n.shape == nothing && wanted != scalar {
		n.shape = wanted
	}
	if n.shape != wanted {
		advice := ""
		if wanted == scalar && n.shape != nothing {
			advice = "; if it is an expression or text, quote it"
		}
		l.refuse(n, "%s takes %s, but this is %s%s", what, wanted, n.shape, advice)
	}
	return !n.bad
}

func (l *loader) refuse(n *node, format string, args ...any) {
	if !n.bad {
		l.fault(n.at, format, args...)
	}
	n.bad = true
}

func (l *loader) decodeScalar(n *node, into reflect.Value, what string) {
	var ok bool
	switch target := into.Addr().Interface().(type) {
	case *value.Duration:
		if err := target.UnmarshalText([]byte(n.text)); err != nil {
			l.refuse(n, "%v", err)
		}
	case *bool:
		if *target, ok = n.json().(bool); !ok {
			l.refuse(n, "%s takes true or false, not %q", what, n.text)
		}
	case *int:
		var err error
		if *target, err = strconv.Atoi(n.text); err != nil || *target < 1 {
			l.refuse(n, "%s takes a whole number from 1, not %q", what, n.text)
		}
	case *json.Number:
		if *target, ok = n.json().(json.Number); !ok || strings.HasPrefix(n.text, "-") {
			l.refuse(n, "%s takes a number such as 0.50, not %q", what, n.text)
		}
	default:
		into.SetString(n.text)
	}
}

func (l *loader) decodeStruct(n *node, into reflect.Value, what string) {
	keys := keysOf(into.Type())
	if i := slices.IndexFunc(keys, func(k key) bool { return k.is("short") }); i >= 0 && n.shape == scalar {
		n.wrap(mapping, keys[i].name)
	}
	if !l.expect(n, mapping, what) {
		return
	}
	names := make([]string, len(keys))
	for i, k := range keys {
		names[i] = k.name
	}
	for name, child := range n.entries() {
		if i := slices.Index(names, name); i >= 0 {
			l.decodeKey(child, into.FieldByIndex(keys[i].field.Index), keys[i])
		} else {
			l.fault(child.key, "unknown key %q in %s%s", name, what, suggest(name, names))
			n.unknown = true
		}
	}
	for _, k := range keys {
		if k.is("required") && !n.has(k.name) && !n.unknown {
			l.fault(n.at, "%s needs %q: %s", what, k.name, k.field.Tag.Get("doc"))
		}
	}
}

func (l *loader) decodeKey(n *node, into reflect.Value, k key) {
	if k.is("fields") {
		into.Set(reflect.ValueOf(l.fields(n, k.name)))
		return
	}
	l.decodeValue(n, into, strconv.Quote(k.name))
	for _, given := range n.items() {
		if choices := k.choices(); len(choices) > 0 && !slices.Contains(choices, given.text) {
			l.refuse(given, "%q cannot be %q%s", k.name, given.text, suggest(given.text, choices))
		}
	}
}
