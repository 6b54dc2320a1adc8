package openapi

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/value"
)

// A tool is an operation in the words of the language.
type tool struct {
	operation
	name  string
	input fields
	// body is the schema of a body in JSON.
	body, returns value.Object
	http          fields
	// pathArguments are in the order of the path.
	pathArguments  []string
	takesKey       bool
	comments       []string
	query, headers fields
}

func (t *tool) isRead() bool { return t.method == "GET" || t.method == "HEAD" }

// argument declares an input, and returns its name and the expression that reads it.
func (t *tool) argument(theirName string, s value.Object, required bool) (name, read string) {
	name = unique(argumentName(theirName), func(name string) bool { return t.input.get(name) != nil })
	read = "args." + name
	if !required {
		s, read = value.Merge(s, value.Object{"optional": true}), "args.?"+name
	}
	t.input.add(name, schemaYAML(s))
	return name, read
}

func (c *converter) toolOf(o operation, name string) (*tool, error) {
	switch {
	case o.fault != nil:
		return nil, o.fault
	case o.method == "TRACE" || o.method == "QUERY":
		return nil, errors.New("a tool cannot have that method")
	case strings.ContainsAny(o.path, "?#"):
		return nil, errors.New("its path holds a query or a fragment")
	case strings.ContainsAny(placeholder.ReplaceAllString(o.path, ""), "{}"):
		return nil, errors.New("the braces in its path do not pair")
	}
	t := &tool{operation: o, name: name}
	parameters, err := c.parameters(o)
	if err != nil {
		return nil, err
	}
	t.http.add("method", o.method)
	t.http.add("path", c.pathOf(t, parameters))
	for _, p := range parameters {
		if err := c.addParameter(t, p); err != nil {
			return nil, err
		}
	}
	body, err := c.requestBody(o, parameters)
	if err != nil {
		return nil, err
	}
	replies, err := c.successes(o)
	if err != nil {
		return nil, err
	}
	t.http.addIfAny("query", t.query)
	c.addBody(t, body)
	c.addReturns(t, replies)
	t.http.addIfAny("headers", t.headers)
	return t, nil
}

var placeholder = regexp.MustCompile(`\$?\{[^{}]*}`)

// pathOf also takes a placeholder that the description forgets to declare.
func (c *converter) pathOf(t *tool, parameters []element) string {
	return placeholder.ReplaceAllStringFunc(t.path, func(found string) string {
		theirName, s := strings.Trim(found, "${}"), value.Object{"type": "string"}
		if i := slices.IndexFunc(parameters, func(p element) bool { return p["in"] == "path" && p["name"] == theirName }); i >= 0 {
			s = c.parameterSchema(parameters[i])
		}
		name, read := t.argument(theirName, s, true)
		t.pathArguments = append(t.pathArguments, name)
		return strings.Repeat("%24", strings.Count(found, "$")) + "${" + c.separated(read, s, ",") + "}"
	})
}

func (c *converter) parameterSchema(p element) value.Object {
	given := p // Swagger has the keywords in the parameter itself.
	if !c.isSwagger {
		given = p.child("schema")
	}
	if p["content"] != nil {
		given = payloadIn(p).schema
	}
	s := value.Merge(c.convert(given, sent, 0), nil)
	if summary := summaryOf(p.text("description")); summary != "" {
		s["description"] = summary
	}
	return s
}

// separated returns the expression that gives a list as one text. Anything else stays as it is.
func (c *converter) separated(read string, s value.Object, separator string) string {
	if c.expanded(s)["type"] != "array" || separator == "" {
		return read
	}
	sure := strings.Replace(read, ".?", ".", 1)
	joined := fmt.Sprintf("%s.map(item, string(item)).join('%s')", sure, separator)
	if sure == read {
		return joined
	}
	return fmt.Sprintf("has(%s) ? %s : null", sure, joined)
}

// separatorOf is empty for a list that repeats its parameter.
func (c *converter) separatorOf(p element) string {
	if c.isSwagger {
		return map[string]string{"": ",", "csv": ",", "ssv": " ", "tsv": `\t`, "pipes": "|"}[p.text("collectionFormat")]
	}
	style := cmp.Or(p.text("style"), map[string]string{"header": "simple", "query": "form"}[p.text("in")])
	if p["explode"] == true && style != "simple" || p["explode"] == nil && style == "form" {
		return ""
	}
	return map[string]string{"form": ",", "simple": ",", "spaceDelimited": " ", "pipeDelimited": "|"}[style]
}

func (c *converter) addParameter(t *tool, p element) error {
	name, place, required := p.text("name"), p.text("in"), p["required"] == true
	header := map[bool]string{true: strings.ToLower(name)}[place == "header"]
	switch {
	case place == "path" || place == "body" || place == "formData":
		return nil
	case header == "idempotency-key":
		t.takesKey = true
		return nil
	case header == "authorization" || header == "accept" || header == "content-type": // The connection and the body set these.
		return nil
	case place != "query" && place != "header" && required:
		return fmt.Errorf("it needs the %s %s, which a tool cannot send", place, name)
	case place != "query" && place != "header":
		c.report.leaveOut(fmt.Sprintf("the %s %s of %s", place, name, t.operation), "a tool cannot send it")
		return nil
	}
	s := c.parameterSchema(p)
	if c.expanded(s)["type"] == "object" && p["content"] == nil && p["style"] != "deepObject" {
		return c.addSpreadParameter(t, p, c.expanded(s))
	}
	_, read := t.argument(name, s, required)
	template := "${" + c.separated(read, s, c.separatorOf(p)) + "}"
	if place == "header" {
		t.headers.add(name, template)
		return nil
	}
	t.query.add(name, template)
	if p["style"] == "deepObject" {
		t.http.add("nesting", "brackets")
	}
	return nil
}

// addSpreadParameter is for an object, each of whose fields is a parameter of the query.
func (c *converter) addSpreadParameter(t *tool, p, s element) error {
	if p["in"] == "query" && p["explode"] != false && s["properties"] != nil {
		t.query = append(t.query, c.spread(t, s, p["required"] == true, nil)...)
		return nil
	}
	if p["required"] == true {
		return fmt.Errorf("its parameter %s is an object, in a style that a tool cannot send", p.text("name"))
	}
	c.report.leaveOut(fmt.Sprintf("the parameter %s of %s", p.text("name"), t.operation), "it is an object, in a style that a tool cannot send")
	return nil
}

// spread makes an argument of each field of an object.
func (c *converter) spread(t *tool, s element, required bool, files map[string]value.Object) (templates fields) {
	for _, name := range value.Keys(s.child("properties")) {
		field := value.Object(s.child("properties").child(name))
		if files[name] != nil {
			field = files[name]
		}
		_, read := t.argument(name, field, required && slices.Contains(s.texts("required"), name))
		templates.add(name, "${"+read+"}")
	}
	return templates
}

func isBinary(e element) bool {
	return e["type"] == "file" || e["format"] == "binary" || e["contentMediaType"] != nil && e["contentEncoding"] == nil
}

func isText(mediaType string) bool {
	return strings.HasPrefix(mediaType, "text/") || strings.Contains(mediaType, "xml") && !strings.Contains(mediaType, "openxml")
}

func (c *converter) addBody(t *tool, body payload) {
	given, _, _ := c.resolve(body.schema) // convert reports one that is not found
	switch kind, _, _ := strings.Cut(body.mediaType, ";"); {
	case kind == "":
		return
	case kind == formType || kind == multipartType:
		c.addForm(t, kind, body.schema, given)
		return
	case isJSON(kind) && !isBinary(given):
		s := c.convert(body.schema, sent, 0)
		// Descriptions often forget to say that a body with required fields is required itself.
		name, read := t.argument("body", s, body.required || c.expanded(s)["required"] != nil)
		if strings.Contains(read, "?") {
			read = fmt.Sprintf("has(args.%[1]s) ? dyn(args.%[1]s) : {}", name)
		}
		t.body = s
		t.http.add("body", "${"+read+"}")
	case isText(kind) && !isBinary(given):
		_, read := t.argument("text", value.Object{"type": "string"}, true)
		t.http.add("text", "${"+read+"}")
	default:
		_, read := t.argument("file", value.Object{"type": "file"}, true)
		t.http.add("file", "${"+read+"}")
	}
	if body.mediaType != "application/json" && !strings.Contains(body.mediaType, "*") {
		t.headers.add("Content-Type", expr.Literal(body.mediaType))
	}
}

func (c *converter) addForm(t *tool, kind string, named, given element) {
	s := element(c.expanded(c.convert(named, sent, 0)))
	if s["anyOf"] != nil {
		s = c.joined(s, nil)
	}
	files := map[string]value.Object{}
	for name, field := range given.child("properties") {
		if field := elementOf(field); isBinary(field) {
			files[name] = value.Object{"type": "file"}
		} else if isBinary(field.child("items")) {
			files[name] = value.Object{"type": "array", "items": value.Object{"type": "file"}}
		}
	}
	if s["properties"] == nil && len(given) > 0 && given["additionalProperties"] != false {
		c.report.leaveOut("the form of "+t.String(), "the description does not name its fields")
	}
	if kind == multipartType {
		t.http.addIfAny("multipart", c.spread(t, s, true, files))
		return
	}
	t.http.addIfAny("form", c.spread(t, s, true, nil))
	if strings.Contains(value.JSON(s["properties"]), `"object"`) || strings.Contains(value.JSON(s["properties"]), `"$ref"`) {
		t.http.add("nesting", "brackets")
	}
}

// addReturns types the result only as far as every success agrees, or a write that has worked would look as if it had not.
func (c *converter) addReturns(t *tool, replies []payload) {
	bodies := slices.DeleteFunc(slices.Clone(replies), func(p payload) bool { return p.mediaType == "" })
	if len(bodies) == 0 || t.method == "HEAD" {
		return
	}
	first := bodies[0]
	given, _, _ := c.resolve(first.schema)
	switch {
	case isBinary(given) || !isJSON(first.mediaType) && !isText(first.mediaType):
		t.returns = value.Object{"type": "file"}
	case !isJSON(first.mediaType):
		t.returns = value.Object{"type": "string"}
		t.headers.add("Accept", expr.Literal(first.mediaType))
	default:
		var branches []any
		for _, body := range bodies {
			branches = append(branches, value.Object(body.schema))
		}
		t.returns = c.withinSize(c.either(value.Object{}, branches, received, 0))
		// Servers in Go send an empty list as null.
		if len(bodies) < len(replies) || t.returns["type"] == "array" {
			t.returns = c.orNull(t.returns)
		}
	}
}

func (t *tool) yaml(connection string) fields {
	var f fields
	description := summaryOf(cmp.Or(t.text("summary"), t.text("description")))
	if t.element["deprecated"] == true {
		description = strings.TrimSpace("Deprecated. " + description)
	}
	if description != "" {
		f.add("description", description)
	}
	f.add("effect", map[bool]string{true: "read", false: "write"}[t.isRead()])
	f.add("connection", connection)
	f.addIfAny("input", t.input)
	if len(t.returns) > 0 {
		f.add("returns", schemaYAML(t.returns))
	}
	f.add("http", t.http)
	return f
}
