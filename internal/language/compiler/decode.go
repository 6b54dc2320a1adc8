package compiler

import (
	"encoding/json"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/schema"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/message"
)

// A key is a field of a plan struct as the YAML has it.
type key struct {
	name  string
	field reflect.StructField
}

func (k key) is(syntax string) bool {
	return slices.Contains(strings.Split(k.field.Tag.Get("syntax"), ","), syntax)
}

// takesLists reports whether a list can stand for a mapping that has only this key.
func (k key) takesLists() bool { return k.field.Type == reflect.TypeFor[expr.Template]() }

func (k key) choices() []string {
	return strings.FieldsFunc(k.field.Tag.Get("enum"), func(r rune) bool { return r == ',' })
}

var keysByType sync.Map

// keysOf lists the keys of a plan struct, with those of the structs that it embeds.
func keysOf(t reflect.Type) []key {
	if known, ok := keysByType.Load(t); ok {
		return known.([]key)
	}
	var keys []key
	for _, field := range reflect.VisibleFields(t) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if k := (key{name, field}); !field.Anonymous && !k.is("-") {
			keys = append(keys, k)
		}
	}
	keysByType.Store(t, keys)
	return keys
}

// decode fills a part of the plan from n, and records where each piece of it came from.
// It rewrites n's short forms to the long ones. What names the part in messages.
func (c *compilation) decode(n *node, into part, what string) {
	c.decodeValue(n, reflect.ValueOf(into).Elem(), what)
}

func (c *compilation) decodeValue(n *node, into reflect.Value, what string) {
	c.record(into, n)
	if into.Kind() == reflect.Pointer {
		into.Set(reflect.New(into.Type().Elem()))
		c.decodeValue(n, into.Elem(), what)
		return
	}
	if n.faulty {
		return
	}
	switch target := into.Addr().Interface().(type) {
	case *expr.Template:
		*target = n.json()
	case *schema.Schema:
		*target = c.schema(n)
	case *value.Object:
		if c.expect(n, mapping, what) {
			*target = n.json().(value.Object)
		}
	default:
		c.decodeByKind(n, into, what)
	}
}

func (c *compilation) decodeByKind(n *node, into reflect.Value, what string) {
	switch t := into.Type(); t.Kind() {
	case reflect.Struct:
		c.decodeStruct(n, into, what)
	case reflect.Slice:
		if n.shape == scalar && t.Elem().Kind() == reflect.String {
			n.wrap(list, "")
		}
		if c.expect(n, list, what) {
			into.Set(reflect.MakeSlice(t, len(n.children), len(n.children)))
			for i, child := range n.children {
				c.decodeValue(child, into.Index(i), "an entry of "+what)
			}
		}
	case reflect.Map:
		if c.expect(n, mapping, what) {
			into.Set(reflect.MakeMap(t))
			for name, child := range n.entries() {
				entry := reflect.New(t.Elem()).Elem()
				c.decodeValue(child, entry, strconv.Quote(name))
				into.SetMapIndex(reflect.ValueOf(name), entry)
			}
		}
	default:
		if c.expect(n, scalar, what) {
			c.decodeScalar(n, into, what)
		}
	}
}

// expect lets an empty value pass for an empty list or mapping.
func (c *compilation) expect(n *node, wanted shape, what string) bool {
	if n.shape == nothing && wanted != scalar {
		n.shape = wanted
	}
	if n.shape != wanted {
		c.refuse(n, wrongShape(n, wanted, what))
	}
	return !n.faulty
}

func wrongShape(n *node, wanted shape, what string) message.Message {
	if wanted == scalar && n.shape != nothing {
		return message.New("wrong_shape", "{what} takes {wanted}, but this is {found}; if it is an expression or text, quote it", what, wanted, n.shape)
	}
	return message.New("wrong_shape", "{what} takes {wanted}, but this is {found}", what, wanted, n.shape)
}

// refuse reports a node's fault, and keeps the later stages away from the node.
func (c *compilation) refuse(n *node, m message.Message) {
	c.faultIn(n, m)
	n.faulty = true
}

func (c *compilation) decodeScalar(n *node, into reflect.Value, what string) {
	switch target := into.Addr().Interface().(type) {
	case *value.Duration:
		if err := target.UnmarshalText([]byte(n.text)); err != nil {
			c.refuse(n, invalidDuration(err))
		}
	case *bool:
		flag, ok := n.json().(bool)
		*target = flag
		if !ok {
			c.refuse(n, message.New("invalid_value", "{what} takes true or false, not {value:q}", what, n.text))
		}
	case *int:
		count, err := strconv.Atoi(n.text)
		*target = count
		if err != nil || count < 1 {
			c.refuse(n, message.New("invalid_value", "{what} takes a whole number from 1, not {value:q}", what, n.text))
		}
	case *json.Number:
		number, ok := n.json().(json.Number)
		*target = number
		if !ok || strings.HasPrefix(n.text, "-") {
			c.refuse(n, message.New("invalid_value", "{what} takes a number such as 0.50, not {value:q}", what, n.text))
		}
	default:
		into.SetString(n.text)
	}
}

func invalidDuration(cause error) message.Message {
	return message.New("invalid_duration", "{cause}", cause)
}

func (c *compilation) decodeStruct(n *node, into reflect.Value, what string) {
	keys := keysOf(into.Type())
	if i := slices.IndexFunc(keys, func(k key) bool { return k.is("short") }); i >= 0 && (n.shape == scalar || n.shape == list && keys[i].takesLists()) {
		n.wrap(mapping, keys[i].name)
	}
	if !c.expect(n, mapping, what) {
		return
	}
	names := make([]string, len(keys))
	for i, k := range keys {
		names[i] = k.name
	}
	for name, child := range n.entries() {
		if i := slices.Index(names, name); i >= 0 {
			c.decodeKey(child, into.FieldByIndex(keys[i].field.Index), keys[i])
		} else {
			c.fault(child.key, unknownKey(name, what, names))
			n.hasUnknownKey = true
		}
	}
	for _, k := range keys {
		if k.is("required") && !n.has(k.name) && !n.hasUnknownKey {
			c.fault(n.at, missingKey(what, k.name, k.field.Tag.Get("doc")))
		}
	}
}

func unknownKey(name, what string, valid []string) message.Message {
	return message.New("unknown_key", "unknown key {key:q} in {what}; {choices}", name, what, suggest(name, valid))
}

func missingKey(what, name, purpose string) message.Message {
	return message.New("missing_key", "{what} needs {key:q}: {purpose}", what, name, purpose)
}

func (c *compilation) decodeKey(n *node, into reflect.Value, k key) {
	if k.is("fields") {
		into.Set(reflect.ValueOf(c.fields(n, k.name)))
		return
	}
	c.decodeValue(n, into, strconv.Quote(k.name))
	values := n.items()
	if k.field.Type.Kind() == reflect.Map {
		values = n.children
	}
	for _, given := range values {
		if choices := k.choices(); len(choices) > 0 && !slices.Contains(choices, given.text) {
			c.refuse(given, message.New("invalid_value", "{key:q} cannot be {value:q}; {choices}", k.name, given.text, suggest(given.text, choices)))
		}
	}
}
