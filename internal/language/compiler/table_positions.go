package compiler

import (
	"fmt"
	"reflect"
)

// A part is a pointer into the plan: to a struct, to one of its fields, or to an item of a list.
type part any

// A positionTable knows the YAML that each part of the plan came from.
type positionTable map[part]origin

// An origin is a node, or for a field, a key of a mapping. That key may have been left out.
type origin struct {
	node  *node
	owner *node
	key   string
}

// record notes that v is decoded from n, and for a struct, that its fields are n's keys.
func (t positionTable) record(v reflect.Value, n *node) {
	if _, known := t[v.Addr().Interface()]; !known {
		t[v.Addr().Interface()] = origin{node: n}
	}
	if v.Kind() != reflect.Struct {
		return
	}
	for _, k := range keysOf(v.Type()) {
		t[v.FieldByIndex(k.field.Index).Addr().Interface()] = origin{owner: n, key: k.name}
	}
}

func (t positionTable) origin(p part) origin {
	if reflect.TypeOf(p).Kind() != reflect.Pointer {
		panic(fmt.Sprintf("a part of the plan is asked for by a pointer, not by a %T", p))
	}
	return t[p]
}

// node returns the YAML of a part, or nil if it has none.
func (t positionTable) node(p part) *node {
	o := t.origin(p)
	if o.owner != nil {
		return o.owner.get(o.key)
	}
	return o.node
}

// owner returns the mapping that has, or could have, a field's key.
func (t positionTable) owner(field part) *node { return t.origin(field).owner }

// keyOf returns the name that a field has in YAML.
func (t positionTable) keyOf(field part) string { return t.origin(field).key }

// place returns where a field's value is, or else where its mapping begins.
func (t positionTable) place(field part) position { return t.owner(field).place(t.keyOf(field)) }

// given reports whether the YAML has the part, be it faulty or empty.
func (t positionTable) given(p part) bool { return t.node(p) != nil }

// usable reports whether the part is given, has a value, and is not known to be faulty.
func (t positionTable) usable(p part) bool { return t.node(p).usable() }

// decoded reports whether a field is usable and has its value in the plan, which those of a faulty mapping have not.
func (t positionTable) decoded(field part) bool { return t.usable(field) && !t.owner(field).isFaulty() }

// omitted reports whether a field was surely left out, and not misspelt or lost to another fault.
func (t positionTable) omitted(field part) bool {
	owner := t.owner(field)
	return owner.usable() && !owner.hasUnknownKey && !t.given(field)
}
