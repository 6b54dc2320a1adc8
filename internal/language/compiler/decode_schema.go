package compiler

import (
	"slices"

	"github.com/bridle/bridle/internal/language/schema"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/message"
)

var (
	typeNames = []string{"string", "number", "integer", "boolean", "array", "object", "null", "date", "file", "mail"}
	keywords  = []string{
		"$ref", "type", "description", "title", "default", "examples", "enum", "const", "format", "pattern",
		"minLength", "maxLength", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf",
		"items", "minItems", "maxItems", "uniqueItems", "properties", "required", "additionalProperties",
		"minProperties", "maxProperties", "anyOf", "oneOf", "allOf", "not", schema.Sensitive,
	}
)

// maxSchemaSize bounds a schema's JSON once every $ref is written out.
const maxSchemaSize = 256 << 10

// optional marks a field that may be left out.
const optional = "optional"

type namedSchema struct {
	node   *node
	schema schema.Schema
	// A schema that is started but not done when a $ref names it contains itself.
	started, done bool
}

func (c *compilation) declareSchemas(n *node) {
	for name, declaration := range n.entries() {
		if earlier := c.schemas[name]; earlier != nil {
			c.fault(declaration.key, message.New("duplicate_name", "schema {name:q} is already defined at {earlier}; rename one", name, earlier.node.at))
		} else {
			c.schemas[name] = &namedSchema{node: declaration}
		}
	}
}

// fields reads a map of field names to schemas as the schema of an object.
func (c *compilation) fields(n *node, what string) schema.Schema {
	if n.faulty || !c.expect(n, mapping, what) {
		return nil
	}
	properties, required := value.Object{}, []string{}
	for name, field := range n.entries() {
		var isOptional bool
		if flag := field.get(optional); flag != nil {
			field.children = slices.DeleteFunc(field.children, func(child *node) bool { return child == flag })
			c.decode(flag, &isOptional, optional)
		}
		property := c.schema(field)
		if _, hasDefault := property["default"]; !hasDefault && !isOptional {
			required = append(required, name)
		}
		properties[name] = value.Merge(property, nil)
	}
	return schema.Object(properties, required...)
}

// schema reads a JSON Schema. A faulty one accepts anything.
func (c *compilation) schema(n *node) schema.Schema {
	if n.shape == scalar {
		n.wrap(mapping, "type")
	}
	if n.faulty || !c.expect(n, mapping, "a schema") {
		return nil
	}
	faults := len(c.diagnostics)
	s := schema.Schema{}
	for name, child := range n.entries() {
		if name != "$ref" {
			s = value.Merge(s, c.keyword(name, child))
		}
	}
	if named := n.get("$ref"); named != nil {
		s = extended(c.reference(named), s)
	}
	if len(c.diagnostics) > faults || n.get("$ref").isFaulty() || n.get("type").isFaulty() {
		return nil
	}
	s = s.StatingNull()
	if err := s.Check(); err != nil {
		c.refuse(n, message.New("invalid_schema", "not a valid JSON Schema: {cause}", err))
	} else if len(value.JSON(s)) > maxSchemaSize {
		c.refuse(n, message.New("too_large", "this schema is over 256 KB with every $ref written out; simplify it"))
	} else if fallback := n.get("default"); fallback != nil {
		if _, err := s.Fit(fallback.json()); err != nil {
			c.fault(fallback.at, message.New("schema_mismatch", "the default does not fit its schema: {cause}", err))
		}
	}
	if n.faulty {
		return nil
	}
	if choices := n.get("enum"); choices != nil {
		for _, choice := range choices.children {
			if _, err := s.Fit(choice.json()); err != nil && choice.shape == scalar {
				c.fault(choice.at, message.New("schema_mismatch", "this choice does not fit its own schema: {cause}", err))
			}
		}
	}
	return s
}

// extended lays keywords over a named schema. Only properties and required add to the schema's own; the others replace them.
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

func (c *compilation) keyword(name string, n *node) value.Object {
	nested := func(n *node) any { return value.Merge(c.schema(n), nil) }
	v := n.json()
	switch {
	case name == "type":
		return c.typeKeyword(n)
	case name == "items" || name == "not" || name == "additionalProperties" && v != true && v != false:
		v = nested(n)
	case name == "properties" && c.expect(n, mapping, name):
		for property, child := range n.entries() {
			v.(value.Object)[property] = nested(child)
		}
	case slices.Contains([]string{"anyOf", "oneOf", "allOf"}, name) && c.expect(n, list, name):
		for i, child := range n.children {
			v.([]any)[i] = nested(child)
		}
	case name == schema.Sensitive:
		v = c.sensitiveKeyword(n)
	case name == optional:
		c.fault(n.key, message.New("misplaced_key", `"optional" is for the fields of input and output; here, list the others under "required"`))
	case !slices.Contains(keywords, name):
		c.fault(n.key, unknownKey(name, "a schema", keywords))
	}
	return value.Object{name: v}
}

func (c *compilation) sensitiveKeyword(n *node) []any {
	roles := []any{}
	for _, item := range n.items() {
		if role, ok := item.json().(string); ok && role != "" {
			roles = append(roles, role)
		}
	}
	if len(roles) == 0 || len(roles) < len(n.items()) {
		c.refuse(n, message.New("roles_needed", `"sensitive" names the roles that may see the field, as in sensitive: [payroll]`))
	}
	return roles
}

func (c *compilation) typeKeyword(n *node) value.Object {
	s, types := value.Object{}, []any{}
	for _, name := range n.items() {
		switch {
		case name.shape == nothing:
			types = append(types, "null")
		case name.text == "file":
			s, types = value.Merge(s, schema.File()), append(types, "object")
		case name.text == "mail":
			s, types = value.Merge(s, schema.Mail()), append(types, "object")
		case name.text == "date":
			s["format"], types = schema.FormatDate, append(types, "string")
		case slices.Contains(typeNames, name.text):
			types = append(types, name.text)
		case c.schemas[name.text] != nil:
			c.refuse(name, message.New("unknown_type", "{type:q} is a schema, not a type; write {$ref: {type}}", name.text))
		default:
			c.refuse(name, message.New("unknown_type", "unknown type {type:q}; {choices}", name.text, suggest(name.text, typeNames)))
		}
	}
	s["type"] = types
	if len(types) == 1 {
		s["type"] = types[0]
	}
	return s
}

func (c *compilation) reference(n *node) schema.Schema {
	named := c.schemas[n.text]
	switch {
	case named == nil && c.incomplete:
		n.faulty = true
	case named == nil:
		c.refuse(n, message.New("unknown_schema", "unknown schema {schema:q}; {choices}", n.text, suggest(n.text, value.Keys(c.schemas))))
	case named.started && !named.done:
		c.refuse(n, message.New("recursive_schema", "schema {schema:q} contains itself, which is not supported; use type object for the inner one", n.text))
	default:
		if !named.started {
			named.started = true
			named.schema, named.done = c.schema(named.node), true
		}
		return named.schema
	}
	return nil
}
