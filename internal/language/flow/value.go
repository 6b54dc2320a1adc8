// Package flow finds the ways by which untrusted text can get into a value.
//
// A [Value] says what a value of a run may be made of. Values form a graph, with cycles where a
// workflow loops. [Trace] walks it backwards, and keeps track of the field that it is after.
// Only what is copied or computed is followed, and not what is chosen: the result of
// c ? a : b is made of a and b.
package flow

import (
	"slices"
	"strings"

	"github.com/bridle/bridle/internal/language/schema"
)

// A Value is what a value of a run may be made of. Nil holds nothing untrusted.
type Value struct {
	form  form
	parts []*Value

	fields map[string]*Value // of an object
	names  []string          // of those, in the order in which they were set
	key    *Value            // of a table
	step   path              // of a selection
	schema schema.Schema     // of a fitted value
	hop    *Hop              // of a source or a passage
}

type form int

const (
	source form = iota
	passage
	either
	mixture
	object
	list
	table
	selection
	fitted
)

// A Hop is a place on a value's way.
type Hop struct {
	Kind  Kind
	Place string
	Text  string
}

// Kind names the rule by which a hop is on a way.
type Kind string

// Source is untrusted in every part.
func Source(hop Hop) *Value { return &Value{form: source, hop: &hop} }

// Via is v, with a hop on its way.
func (v *Value) Via(hop Hop) *Value {
	if v == nil {
		return nil
	}
	return &Value{form: passage, parts: []*Value{v}, hop: &hop}
}

// Either is one of the values, or is a list that has the items of several.
func Either(values ...*Value) *Value { return madeOf(either, values...) }

// Mix is computed from the values, so that any part of it may hold any part of them.
func Mix(values ...*Value) *Value { return madeOf(mixture, values...) }

// List has such items.
func List(item *Value) *Value { return madeOf(list, item) }

func madeOf(f form, values ...*Value) *Value {
	parts := slices.DeleteFunc(slices.Clone(values), func(v *Value) bool { return v == nil })
	switch {
	case len(parts) == 0:
		return nil
	case len(parts) == 1 && f == either:
		return parts[0]
	default:
		return &Value{form: f, parts: parts}
	}
}

// Open is any of the values that are added to it, also after it was used.
func Open() *Value { return &Value{form: either} }

// Add adds to an open value.
func (v *Value) Add(part *Value) { v.parts = append(v.parts, part) }

// Object has the fields that are set on it, and those of base that are not.
func Object(base *Value) *Value {
	return &Value{form: object, parts: []*Value{base}, fields: map[string]*Value{}}
}

// Set gives an object a field, and returns the object.
func (v *Value) Set(name string, field *Value) *Value {
	if _, known := v.fields[name]; !known {
		v.names = append(v.names, name)
	}
	v.fields[name] = field
	return v
}

// Table is an object whose keys are computed.
func Table(key, entry *Value) *Value { return &Value{form: table, key: key, parts: []*Value{entry}} }

// Fit is v once a run has held it to a schema. What that limits to a closed set is clean.
func (v *Value) Fit(s schema.Schema) *Value {
	if v == nil || s == nil {
		return v
	}
	return &Value{form: fitted, parts: []*Value{v}, schema: s}
}

// Field is a field of v.
func (v *Value) Field(name string) *Value {
	if v == nil || v.form != object {
		return v.selecting(fieldStep(name))
	}
	if field, known := v.fields[name]; known {
		return field
	}
	return v.parts[0].Field(name)
}

// Item is any item of the list v.
func (v *Value) Item() *Value { return v.selecting(itemStep) }

func (v *Value) selecting(step path) *Value {
	if v == nil {
		return nil
	}
	return &Value{form: selection, parts: []*Value{v}, step: step}
}

// A path is steps into a value, each with stepEnd after it. It stands for all that lies at and below its end.
type path string

const (
	stepEnd = "\x00"

	itemStep  path = "#" + stepEnd // an item of a list
	entryStep path = "*" + stepEnd // that, or any field of an object
	loopStep  path = "@" + stepEnd // what a macro goes through: an item of a list, or a key of an object
)

func fieldStep(name string) path {
	if strings.Contains(name, stepEnd) {
		return entryStep
	}
	return path("." + name + stepEnd)
}

// cut returns the first step and the others. The empty path has neither.
func (p path) cut() (first, rest path) {
	end := strings.Index(string(p), stepEnd) + 1
	return p[:end], p[end:]
}

// field returns the name in a step, if it has one.
func (p path) field() (string, bool) {
	return strings.CutPrefix(strings.TrimSuffix(string(p), stepEnd), ".")
}
