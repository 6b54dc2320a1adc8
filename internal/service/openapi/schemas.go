package openapi

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"

	"github.com/bridle/bridle/internal/language/schema"
	"github.com/bridle/bridle/internal/language/value"
)

const (
	// maxSchemaSize bounds a schema's JSON with every $ref written out, which each run that uses it carries.
	maxSchemaSize = 16 << 10
	maxDepth      = 24
)

// A direction is whether a value is sent or received.
type direction bool

const sent, received direction = true, false

// A shape is a schema of the language. Its size counts the schemas that it names.
type shape struct {
	schema value.Object
	size   int
}

// A converter makes schemas of the language from those of a description.
type converter struct {
	document
	prefix string
	// named has the shared schemas, by their names in the project.
	named map[string]shape
	names map[reference]string
	// open has those that are being converted. One that is met again contains itself.
	open   map[string]bool
	report *report
}

type reference struct {
	pointer string
	direction
}

func (c *converter) convert(e element, dir direction, depth int) value.Object {
	switch {
	case depth > maxDepth:
		c.report.untyped("it is nested too deeply", "a schema")
		return value.Object{}
	case e.text("$ref") != "":
		return c.convertNamed(e, dir, depth)
	}
	s := c.ownKeywords(e, dir)
	c.addParts(s, e, dir, depth+1)
	for _, part := range e.list("allOf") {
		s = c.both(s, c.convert(elementOf(part), dir, depth+1))
	}
	if branches := slices.Concat(e.list("oneOf"), e.list("anyOf")); len(branches) > 0 {
		s = c.either(s, branches, dir, depth+1)
	}
	if e["nullable"] == true || e["x-nullable"] == true {
		s = c.orNull(s)
	}
	return c.withinSize(s)
}

func (c *converter) convertNamed(e element, dir direction, depth int) value.Object {
	target, theirName, err := c.resolve(e)
	if err != nil {
		c.report.untyped("the description lacks it; if it has several files, bundle them into one", e.text("$ref"))
		return value.Object{}
	}
	name := c.nameOf(reference{e.text("$ref"), dir}, theirName)
	if c.open[name] {
		c.report.untyped("it contains itself there", theirName)
		return value.Object{}
	}
	if _, done := c.named[name]; !done {
		c.open[name] = true
		s := c.convert(target, dir, depth/2) // A chain of names is no deeper in the YAML, but must end too.
		c.named[name] = shape{s, c.sizeOf(s)}
		delete(c.open, name)
	}
	if s := c.named[name].schema; s["properties"] == nil && s["anyOf"] == nil {
		return s // It is clearer in place.
	}
	return value.Object{"$ref": name}
}

var notInAName = regexp.MustCompile(`[^\w.-]+`)

func (c *converter) nameOf(ref reference, theirName string) string {
	if c.names[ref] == "" {
		wanted := c.prefix + "." + notInAName.ReplaceAllString(theirName, "_") + map[direction]string{sent: ".input"}[ref.direction]
		c.names[ref] = unique(wanted, func(name string) bool { return c.named[name].schema != nil || c.open[name] })
	}
	return c.names[ref]
}

// unique numbers a name that is taken.
func unique(wanted string, isTaken func(string) bool) string {
	name := wanted
	for i := 2; isTaken(name); i++ {
		name = wanted + "_" + strconv.Itoa(i)
	}
	return name
}

// expanded returns a schema with its own $ref written out.
func (c *converter) expanded(s value.Object) value.Object {
	name, _ := s["$ref"].(string)
	if name == "" {
		return s
	}
	s = value.Merge(c.named[name].schema, s)
	delete(s, "$ref")
	return s
}

var (
	jsonTypes = []string{"string", "number", "integer", "boolean", "array", "object", "null"}
	bounds    = []string{"minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems"}
	unchecked = []string{"not", "if", "patternProperties", "propertyNames", "prefixItems", "contains", "dependentRequired", "dependentSchemas", "multipleOf", "uniqueItems"}
)

func typesOf(e element) []string {
	types := slices.DeleteFunc(schema.Schema(e).Types(), func(name string) bool { return !slices.Contains(jsonTypes, name) })
	switch {
	case len(types) > 0:
		return types
	case e["properties"] != nil:
		return []string{"object"}
	case e["items"] != nil:
		return []string{"array"}
	default:
		return nil
	}
}

func setTypes(s value.Object, types []string) {
	list := []any{}
	for _, name := range types {
		if !slices.Contains(list, any(name)) {
			list = append(list, name)
		}
	}
	switch len(list) {
	case 0:
		delete(s, "type")
	case 1:
		s["type"] = list[0]
	default:
		s["type"] = list
	}
}

// ownKeywords leaves out defaults, which are the server's to fill in. Sent with a change, they would overwrite.
func (c *converter) ownKeywords(e element, dir direction) value.Object {
	s := value.Object{}
	setTypes(s, typesOf(e))
	if dir == received {
		return s
	}
	if summary := summaryOf(e.text("description")); summary != "" {
		s["description"] = summary
	}
	for _, key := range bounds {
		if number, isNumber := e[key].(json.Number); isNumber && (schema.Schema{key: number}).Check() == nil {
			s[key] = number
		}
	}
	if e["format"] == schema.FormatDate && s["type"] == "string" {
		s["format"] = schema.FormatDate
	}
	if _, err := regexp.Compile(e.text("pattern")); err != nil {
		c.report.uncheckedKeyword("pattern")
	} else if e.text("pattern") != "" {
		s["pattern"] = e["pattern"]
	}
	c.addChoices(s, e)
	for _, key := range unchecked {
		if e[key] != nil {
			c.report.uncheckedKeyword(key)
		}
	}
	return s
}

// addChoices takes an enum unless it contradicts its own type, as many do.
func (c *converter) addChoices(s value.Object, e element) {
	choices := e.list("enum")
	if e["const"] != nil {
		choices = []any{e["const"]}
	}
	misfits := func(choice any) bool {
		_, err := schema.Schema(s).Fit(choice)
		return err != nil
	}
	choices = slices.DeleteFunc(slices.Clone(choices), func(choice any) bool { return choice == nil && misfits(nil) })
	if slices.ContainsFunc(choices, misfits) {
		c.report.uncheckedKeyword("enum")
	} else if len(choices) > 0 {
		s["enum"] = choices
	}
}

func (c *converter) addParts(s value.Object, e element, dir direction, depth int) {
	if items := e.child("items"); items != nil {
		s["items"] = c.convert(items, dir, depth)
	}
	properties, given := value.Object{}, e.child("properties")
	for _, name := range value.Keys(given) {
		if given.child(name)[map[direction]string{sent: "readOnly", received: "writeOnly"}[dir]] != true {
			properties[name] = c.convert(given.child(name), dir, depth)
		}
	}
	if len(properties) > 0 {
		s["properties"] = properties
	}
	others := e["additionalProperties"]
	if rest := elementOf(others); len(rest) > 0 {
		s["additionalProperties"] = c.convert(rest, dir, depth)
	}
	if dir == received {
		return
	}
	if len(properties) > 0 && (others == nil || others == false) && e["patternProperties"] == nil {
		s["additionalProperties"] = false // A server ignores a field that is misspelt, and check should not.
	}
	required := slices.DeleteFunc(slices.Clone(e.list("required")), func(name any) bool { return given[value.Text(name)] != nil && properties[value.Text(name)] == nil })
	if len(required) > 0 {
		s["required"] = distinct(required)
	}
}

func distinct(list []any) (once []any) {
	for _, item := range list {
		if !slices.ContainsFunc(once, func(other any) bool { return value.Equal(item, other) }) {
			once = append(once, item)
		}
	}
	return once
}
