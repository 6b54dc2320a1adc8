package schema

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bridle/bridle/internal/language/value"
)

// Use says which way the values of a schema travel.
type Use int

// The uses. A reply is not held to formats, since the work is done by the time that it comes.
const (
	ForArguments Use = iota
	ForReplies
)

// The keywords that hold one schema, a list of them, or one for each name.
var (
	holdsOne   = []string{"additionalProperties", "contains", "else", "if", "items", "not", "propertyNames", "then", "unevaluatedItems", "unevaluatedProperties"}
	holdsList  = []string{"allOf", "anyOf", "oneOf", "prefixItems"}
	holdsNamed = []string{"dependentSchemas", "patternProperties", "properties"}
)

// remarks are the keywords that no value is held to.
var remarks = []string{"$comment", "contentEncoding", "contentMediaType", "contentSchema", "deprecated", "description", "examples", "readOnly", "title", "writeOnly"}

// Adopt turns a schema that another program has written, in any draft or as OpenAPI has it, into one of
// draft 2020-12. What cannot be checked is left out, and listed as in `"pattern" at lines.mail`.
// The result never refuses a value because something was left out.
func Adopt(foreign Schema, use Use) (adopted Schema, unchecked []string) {
	adopted, unchecked = adopt(foreign, use, false)
	if adopted.Check() != nil {
		return adopt(foreign, use, true)
	}
	return adopted, unchecked
}

// An adoption rewrites one document.
type adoption struct {
	document value.Object
	use      Use
	// wary is set to test each keyword by itself, which is slow.
	wary bool

	definitions
	withDefault []value.Object
	unchecked   []string
	// losses counts the constraints that were left out.
	losses int
}

func adopt(foreign Schema, use Use, wary bool) (Schema, []string) {
	a := &adoption{document: foreign, use: use, wary: wary, definitions: definitions{byRef: map[string]*definition{}, byName: value.Object{}}}
	adopted := a.object(a.top(), "")
	if len(a.byName) > 0 {
		adopted["$defs"] = a.byName
	}
	// Python writes `tags: list = None`. Filled in, such a default would make every call unfit.
	for _, s := range a.withDefault {
		if _, err := Schema(value.Merge(s, value.Object{"$defs": a.byName})).Fit(s["default"]); err != nil {
			delete(s, "default")
		}
	}
	return adopted, a.unchecked
}

func (a *adoption) leaveOut(keyword, place string) {
	if !slices.Contains(remarks, keyword) {
		a.losses++
		a.unchecked = append(a.unchecked, fmt.Sprintf("%q at %s", keyword, cmp.Or(place, "the top")))
	}
}

// schema adopts what stands where a schema belongs. The place is that of its value, for messages.
func (a *adoption) schema(v any, keyword, place string) any {
	switch v := v.(type) {
	case bool:
		return v
	case value.Object:
		return a.object(v, place)
	default:
		a.leaveOut(keyword, place)
		return value.Object{}
	}
}

func (a *adoption) object(foreign value.Object, place string) value.Object {
	given, s := modern(foreign), value.Object{}
	var loosened []string
	for _, keyword := range value.Keys(given) {
		before := a.losses
		if v, kept := a.keyword(keyword, given[keyword], place); kept {
			s[keyword] = v
		}
		if a.losses > before {
			loosened = append(loosened, keyword)
		}
	}
	for _, keyword := range loosened {
		forgive(s, keyword)
	}
	if Schema(s).Is("array") && s["items"] == nil {
		s["items"] = value.Object{} // Models' APIs demand it.
	}
	if foreign["nullable"] == true || foreign["x-nullable"] == true {
		s = orNull(s)
	}
	s = Schema(s).statingNull(Schema{"$defs": a.byName})
	if _, ok := s["default"]; ok {
		a.withDefault = append(a.withDefault, s)
	}
	return s
}

func (a *adoption) keyword(keyword string, v any, place string) (_ any, kept bool) {
	list, isList := v.([]any)
	named, isNamed := v.(value.Object)
	switch {
	case slices.Contains(holdsOne, keyword):
		return a.schema(v, keyword, place), true
	case slices.Contains(holdsList, keyword) && isList && len(list) > 0:
		adopted := make([]any, len(list))
		for i, item := range list {
			adopted[i] = a.schema(item, keyword, place)
		}
		return adopted, true
	case slices.Contains(holdsNamed, keyword) && isNamed:
		return a.named(keyword, named, place), true
	case keyword == "format" && a.use == ForReplies:
		a.losses++
		return nil, false
	case keyword == "format" && !a.assertsFormats():
		v = zoneOptional(v)
	case keyword == "$ref":
		v = a.reference(v, place)
	case keyword == "pattern":
		v = inRE2(v)
	case slices.Contains(onlyInDraft3, keyword):
		v = nil
	}
	if v == nil && !takesNull(keyword) || a.wary && keyword != "$ref" && (Schema{keyword: v}).Check() != nil {
		a.leaveOut(keyword, place)
		return nil, false
	}
	return v, true
}

func (a *adoption) named(keyword string, schemas value.Object, place string) value.Object {
	adopted := value.Object{}
	for _, name := range value.Keys(schemas) {
		inner := strings.TrimPrefix(place+"."+name, ".")
		if keyword != "patternProperties" {
			adopted[name] = a.schema(schemas[name], keyword, inner)
		} else if pattern, ok := inRE2(name).(string); ok {
			adopted[pattern] = a.schema(schemas[name], keyword, inner)
		} else {
			a.leaveOut(keyword, place)
		}
	}
	return adopted
}

// assertsFormats reports whether the document names a draft from before formats became remarks.
func (a *adoption) assertsFormats() bool {
	draft, _ := a.document["$schema"].(string)
	return strings.Contains(draft, "/draft-0")
}

// forgive takes out of s what would refuse more, now that a keyword allows more than it did.
func forgive(s value.Object, keyword string) {
	switch keyword {
	case "not":
		delete(s, "not")
	case "if":
		delete(s, "if")
		delete(s, "then")
		delete(s, "else")
	case "contains":
		delete(s, "maxContains")
	case "patternProperties":
		delete(s, "additionalProperties")
		delete(s, "unevaluatedProperties")
	case "oneOf":
		if s["anyOf"] == nil && s["oneOf"] != nil {
			s["anyOf"] = s["oneOf"]
		}
		delete(s, "oneOf")
	}
}
