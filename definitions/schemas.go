package definitions

import (
	"slices"

	"github.com/bridle/bridle/internal/language/schema"
	"github.com/bridle/bridle/internal/language/value"
)

var (
	typeNames = []string{"string", "number", "integer", "boolean", "array", "object", "null", "date", "file"}
	keywords  = []string{
		"$ref", "type", "description", "title", "default", "examples", "enum", "const", "format", "pattern",
		"minLength", "maxLength", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf",
		"items", "minItems", "maxItems", "uniqueItems", "properties", "required", "additionalProperties",
		"minProperties", "maxProperties", "anyOf", "oneOf", "allOf", "not",
	}
)

// maxSchemaSize bounds a schema's JSON once every $ref is written out.
const maxSchemaSize = 256 << 10

// optional marks a field that may be left out.
const optional = "optional"

type namedSchema struct {
	node             *node
	schema           schema.Schema
	started, settled bool
}

func (l *loader) declareSchemas(n *node) {
	for name, declaration := range n.entries() {
		if earlier := l.schemas[name]; earlier != nil {
			l.fault(declaration.key, "schema %q is already defined at %s; rename one", name, earlier.node.at)
		} else {
			l.schemas[name] = &namedSchema{node: declaration}
		}
	}
}

// fields reads a map of field names to schemas as the schema of an object.
func (l *loader) fields(n *node, what string) schema.Schema {
	if n.bad || !l.expect(n, mapping, what) {
		return nil
	}
	properties, required := value.Object{}, []string{}
	for name, field := range n.entries() {
		var isOptional bool
		if flag := field.get(optional); flag != nil {
			field.children = slices.DeleteFunc(field.children, func(child *node) bool { return child == flag })
			l.decode(flag, &isOptional, optional)
		}
		property := l.schema(field)
		if _, hasDefault := property["default"]; !hasDefault && !isOptional {
			required = append(required, name)
		}
		properties[name] = value.Merge(property, nil)
	}
	return schema.Object(properties, required...)
}

// schema reads a JSON Schema. A faulty one accepts anything.
func (l *loader) schema(n *node) schema.Schema {
	if n.shape == scalar {
		n.wrap(mapping, "type")
	}
	if n.bad || !l.expect(n, mapping, "a schema") {
		return nil
	}
	faults := len(l.diagnostics)
	s := schema.Schema{}
	for name, child := range n.entries() {
		if name != "$ref" {
			s = value.Merge(s, l.keyword(name, child))
		}
	}
	if named := n.get("$ref"); named != nil {
		s = extended(l.reference(named), s)
	}
	if len(l.diagnostics) > faults || n.get("$ref").broken() || n.get("type").broken() {
		return nil
	}
	if err := s.Check(); err != nil {
		l.refuse(n, "not a valid JSON Schema: %v", err)
	} else if len(value.JSON(s)) > maxSchemaSize {
		l.refuse(n, "this schema is over 256 KB with every $ref written out; simplify it")
	} else if fallback := n.get("default"); fallback != nil {
		if _, err := s.Fit(fallback.json()); err != nil {
			l.fault(fallback.at, "the default does not fit its schema: %v", err)
		}
	}
	if n.bad {
		return nil
	}
	if choices := n.get("enum"); choices != nil {
		for _, choice := range choices.children {
			if _, err := s.Fit(choice.json()); err != nil && choice.shape == scalar {
				l.fault(choice.at, "this choice does not fit its own schema: %v", err)
			}
		}
	}
	return s
}

// extended lays keywords over a named schema. Properties, and which are required, add to its own.
func extended(base, more schema.Schema) schema.Schema {
	s := value.Merge(base, more)
	if added, ok := more["properties"].(value.Object); ok {
		own, _ := base["properties"].(value.Object)
		s["properties"] = value.Merge(own, added)
	}
	if required, ok := more["required"].([]any); ok {
		for _, name := range base.Required() {
			if !more.Requires(name) {
				required = append(required, name)
			}
		}
		s["required"] = required
	}
	return s
}

func (l *loader) keyword(name string, n *node) value.Object {
	nested := func(n *node) any { return value.Merge(l.schema(n), nil) }
	v := n.json()
	switch {
	case name == "type":
		return l.typeKeyword(n)
	case name == "items" || name == "not" || name == "additionalProperties" && v != true && v != false:
		v = nested(n)
	case name == "properties" && l.expect(n, mapping, name):
		for property, child := range n.entries() {
			v.(value.Object)[property] = nested(child)
		}
	case slices.Contains([]string{"anyOf", "oneOf", "allOf"}, name) && l.expect(n, list, name):
		for i, child := range n.children {
			v.([]any)[i] = nested(child)
		}
	case name == optional:
		l.fault(n.key, `"optional" is for the fields of input and output; here, list the others under "required"`)
	case !slices.Contains(keywords, name):
		l.fault(n.key, "unknown key %q in a schema%s", name, suggest(name, keywords))
	}
	return value.Object{name: v}
}

func (l *loader) typeKeyword(n *node) value.Object {
	s, types := value.Object{}, []any{}
	for _, name := range n.items() {
		switch {
		case name.shape == nothing:
			types = append(types, "null")
		case name.text == "file":
			s, types = value.Merge(s, schema.File()), append(types, "object")
		case name.text == "date":
			s["format"], types = schema.FormatDate, append(types, "string")
		case slices.Contains(typeNames, name.text):
			types = append(types, name.text)
		case l.schemas[name.text] != nil:
			l.refuse(name, "%q is a schema, not a type; write {$ref: %s}", name.text, name.text)
		default:
			l.refuse(name, "unknown type %q%s", name.text, suggest(name.text, typeNames))
		}
	}
	if s["type"] = types; len(types) == 1 {
		s["type"] = types[0]
	}
	return s
}

func (l *loader) reference(n *node) schema.Schema {
	named := l.schemas[n.text]
	switch {
	case named == nil && l.incomplete:
		n.bad = true
	case named == nil:
		l.refuse(n, "unknown schema %q%s", n.text, suggest(n.text, value.Keys(l.schemas)))
	case named.started && !named.settled:
		l.refuse(n, "schema %q contains itself, which is not supported; use type object for the inner one", n.text)
	default:
		if !named.started {
			named.started = true
			named.schema, named.settled = l.schema(named.node), true
		}
		return named.schema
	}
	return nil
}
