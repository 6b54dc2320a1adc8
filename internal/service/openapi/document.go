// Package openapi turns the description of a web API, in OpenAPI 3 or Swagger 2, into a project's tools.
//
// It writes YAML for people to read and edit. What a tool sends is typed as strictly as the description says.
// What it gets back is typed by its fields alone, since servers differ from their descriptions.
package openapi

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"

	"github.com/bridle/bridle/internal/formats/charset"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/language/yamltree"
)

// MaxSize bounds a description.
const MaxSize = 100 << 20

// An element is an object of the description. Asked for what it lacks, or has in another shape, it gives nothing.
type element value.Object

func elementOf(v any) element {
	object, _ := v.(value.Object)
	return object
}

func (e element) child(key string) element { return elementOf(e[key]) }

func (e element) text(key string) string {
	text, _ := e[key].(string)
	return text
}

func (e element) list(key string) []any {
	list, _ := e[key].([]any)
	return list
}

func (e element) texts(key string) (texts []string) {
	for _, item := range e.list(key) {
		texts = append(texts, value.Text(item))
	}
	return texts
}

type document struct {
	element
	isSwagger bool
}

func parse(content []byte) (document, error) {
	text, err := charset.Decode(content, "")
	content = []byte(text)
	if err == nil && !bytes.HasPrefix(bytes.TrimSpace(content), []byte("{")) {
		content, err = jsonOf(text)
	}
	var root any
	if err == nil {
		err = value.Parse(content, &root)
	}
	if errors.Is(err, value.ErrTooLarge) {
		return document{}, fmt.Errorf("it is %w; split it", err)
	} else if err != nil {
		return document{}, fmt.Errorf("it is neither JSON nor YAML: %w", err)
	}
	d := document{element: elementOf(root)}
	d.isSwagger = strings.HasPrefix(value.Text(d.element["swagger"]), "2")
	if !d.isSwagger && !strings.HasPrefix(value.Text(d.element["openapi"]), "3") {
		return d, errors.New(`it has neither "openapi: 3" nor "swagger: 2"; ask the API's maker for such a description`)
	}
	return d, nil
}

// resolve follows $ref. The name is that of the last one.
func (d document) resolve(e element) (_ element, name string, _ error) {
	const longestChain = 20
	for range longestChain {
		ref := e.text("$ref")
		if ref == "" {
			return e, name, nil
		}
		pointer, isLocal := strings.CutPrefix(ref, "#/")
		if !isLocal {
			return nil, "", fmt.Errorf("%s is in another file; bundle the description into one", ref)
		}
		var at any = value.Object(d.element)
		for token := range strings.SplitSeq(pointer, "/") {
			name, _ = url.PathUnescape(token)
			name = strings.NewReplacer("~1", "/", "~0", "~").Replace(name)
			at = inside(at, name)
		}
		if at == nil {
			return nil, "", fmt.Errorf("%s is not in the description", ref)
		}
		e = elementOf(at)
	}
	return nil, "", fmt.Errorf("%s refers to itself", e.text("$ref"))
}

func inside(v any, token string) any {
	list, _ := v.([]any)
	if i, err := strconv.Atoi(token); err == nil && i >= 0 && i < len(list) {
		return list[i]
	}
	return elementOf(v)[token]
}

// An operation is a method on a path.
type operation struct {
	element
	method, path string
	// shared are the parameters of all methods on the path.
	shared []any
	// fault is why the path cannot be read.
	fault error
}

func (o operation) String() string { return strings.TrimSpace(o.method + " " + o.path) }

func (d document) operations() (all []operation) {
	paths := d.child("paths")
	for _, path := range value.Keys(paths) {
		item, _, err := d.resolve(paths.child(path))
		if err != nil {
			all = append(all, operation{path: path, fault: err})
		}
		for _, method := range []string{"get", "head", "post", "put", "patch", "delete", "options", "trace", "query"} {
			if item[method] != nil {
				all = append(all, operation{element: item.child(method), method: strings.ToUpper(method), path: path, shared: item.list("parameters")})
			}
		}
	}
	return all
}

// parameters returns an operation's own, and those of its path that it does not replace.
func (d document) parameters(o operation) (all []element, _ error) {
	for _, given := range slices.Concat(o.shared, o.list("parameters")) {
		p, _, err := d.resolve(elementOf(given))
		if err != nil {
			return nil, err
		}
		all = append(slices.DeleteFunc(all, func(other element) bool { return other["name"] == p.text("name") && other["in"] == p.text("in") }), p)
	}
	return all, nil
}

// A payload is a body, as both versions can describe it.
type payload struct {
	mediaType string
	schema    element
	required  bool
}

func isJSON(mediaType string) bool { return strings.Contains(mediaType, "json") || mediaType == "*/*" }

const (
	formType      = "application/x-www-form-urlencoded"
	multipartType = "multipart/form-data"
)

// preferred chooses the type that keeps most of a value's structure.
func preferred(mediaTypes []string) string {
	for _, fits := range []func(string) bool{
		func(t string) bool { return t == "application/json" }, isJSON,
		func(t string) bool { return strings.HasPrefix(t, formType) }, func(t string) bool { return strings.HasPrefix(t, multipartType) },
	} {
		if i := slices.IndexFunc(mediaTypes, fits); i >= 0 {
			return mediaTypes[i]
		}
	}
	return cmp.Or(mediaTypes...)
}

func payloadIn(e element) payload {
	mediaType := preferred(value.Keys(e.child("content")))
	return payload{mediaType, e.child("content").child(mediaType).child("schema"), e["required"] == true}
}

// swaggerType returns the preferred of what an operation consumes or produces.
func (d document) swaggerType(o operation, key string) string {
	return cmp.Or(preferred(o.texts(key)), preferred(d.texts(key)), "application/json")
}

// requestBody has no media type if there is none.
func (d document) requestBody(o operation, parameters []element) (payload, error) {
	if !d.isSwagger {
		body, _, err := d.resolve(o.child("requestBody"))
		return payloadIn(body), err
	}
	form, fields, required := payload{}, value.Object{}, []any{}
	for _, p := range parameters {
		if p["in"] == "body" {
			return payload{d.swaggerType(o, "consumes"), p.child("schema"), p["required"] == true}, nil
		}
		if p["in"] != "formData" {
			continue
		}
		fields[p.text("name")], form.mediaType = value.Object(p), cmp.Or(form.mediaType, formType)
		if p["type"] == "file" || slices.Equal(o.texts("consumes"), []string{multipartType}) {
			form.mediaType = multipartType
		}
		if p["required"] == true {
			required = append(required, p["name"])
		}
	}
	form.schema = element{"properties": fields, "required": required}
	return form, nil
}

// successes returns what an operation can answer when it works. A reply without a body has no media type.
func (d document) successes(o operation) (all []payload, _ error) {
	for _, status := range value.Keys(o.child("responses")) {
		if !strings.HasPrefix(status, "2") {
			continue
		}
		response, _, err := d.resolve(o.child("responses").child(status))
		switch mediaType := d.swaggerType(o, "produces"); {
		case err != nil:
			return nil, err
		case !d.isSwagger:
			all = append(all, payloadIn(response))
		case response["schema"] == nil && (isJSON(mediaType) || status == "204"):
			all = append(all, payload{})
		default:
			all = append(all, payload{mediaType: mediaType, schema: response.child("schema")})
		}
	}
	return all, nil
}

func jsonOf(text string) ([]byte, error) {
	file, err := yamltree.Parse(lexer.Tokenize(text))
	if err != nil {
		return nil, err
	}
	var v any
	for _, document := range file.Docs {
		if _, isDirective := document.Body.(*ast.DirectiveNode); v == nil && err == nil && document.Body != nil && !isDirective {
			err = yaml.NodeToValue(document.Body, &v)
		}
	}
	if err := cmp.Or(err, value.Check(v)); err != nil { // Aliases can make a small file huge.
		return nil, err
	}
	return value.Marshal(v)
}
