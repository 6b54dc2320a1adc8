package schema

import (
	"cmp"
	"net/url"
	"path"
	"regexp"
	"strconv"
	"strings"

	"github.com/bridle/bridle/internal/language/value"
)

// definitions has what the references of a document lead to. Each target moves to $defs, since
// the place where it stood may be renamed, or be taken out with an argument that a step fixes.
type definitions struct {
	byRef  map[string]*definition
	byName value.Object
}

type definition struct {
	name     string
	loosened bool
}

var notInAName = regexp.MustCompile(`[^\w.-]+`)

// reference returns a $ref to the adopted target, or nil if the document has no such target.
func (a *adoption) reference(v any, place string) any {
	ref, _ := v.(string)
	d := a.byRef[ref]
	if d == nil {
		target := a.target(ref)
		if target == nil {
			return nil
		}
		d = &definition{name: cmp.Or(notInAName.ReplaceAllString(path.Base(ref), ""), "top")}
		if a.byName[d.name] != nil {
			d.name += "~" + strconv.Itoa(len(a.byRef))
		}
		a.byRef[ref], a.byName[d.name] = d, value.Object{} // The target may refer to itself.
		before := a.losses
		a.byName[d.name] = a.schema(target, "$ref", place)
		d.loosened = a.losses > before
	}
	if d.loosened {
		a.losses++
	}
	return "#/$defs/" + strings.ReplaceAll(d.name, "~", "~0")
}

// top returns the document with a $ref at its top written out, so that the names of its properties show.
func (a *adoption) top() value.Object {
	ref, _ := a.document["$ref"].(string)
	target, ok := a.target(ref).(value.Object)
	if !ok {
		return a.document
	}
	beside := value.Merge(a.document, nil)
	delete(beside, "$ref")
	return value.Merge(target, beside)
}

func (a *adoption) target(ref string) any {
	if ref == "" {
		return nil
	}
	if id, ok := a.document["$id"].(string); ok && strings.HasPrefix(ref, id+"#") {
		ref = strings.TrimPrefix(ref, id)
	}
	if target := Schema(a.document).pointedTo(ref); target != nil {
		return target
	}
	return labelled(a.document, ref)
}

// pointedTo returns the part of s that a reference such as #/$defs/Address names, or nil.
func (s Schema) pointedTo(ref string) any {
	pointer, err := url.PathUnescape(ref)
	tokens := strings.Split(pointer, "/")
	if err != nil || tokens[0] != "#" {
		return nil
	}
	var at any = value.Object(s)
	for _, token := range tokens[1:] {
		object, _ := at.(value.Object)
		list, _ := at.([]any)
		at = object[unescapeToken.Replace(token)]
		if i, err := strconv.Atoi(token); err == nil && 0 <= i && i < len(list) {
			at = list[i]
		}
	}
	return at
}

var unescapeToken = strings.NewReplacer("~1", "/", "~0", "~")

// labelled finds the schema that has the reference as its id or its anchor.
func labelled(v any, ref string) any {
	inside, _ := v.([]any)
	if object, ok := v.(value.Object); ok {
		anchor, isAnchor := strings.CutPrefix(ref, "#")
		if object["$id"] == ref || object["id"] == ref || isAnchor && (object["$anchor"] == anchor || object["$dynamicAnchor"] == anchor) {
			return object
		}
		for _, key := range value.Keys(object) {
			inside = append(inside, object[key])
		}
	}
	for _, inner := range inside {
		if found := labelled(inner, ref); found != nil {
			return found
		}
	}
	return nil
}

// forms lists s and all that it refers to or is combined from. A value of s may be held to any of them.
func (s Schema) forms(document Schema) []Schema {
	if s == nil {
		return nil
	}
	var forms []Schema
	pending, followed := []Schema{s}, map[string]bool{}
	add := func(v any) {
		if form, ok := v.(value.Object); ok {
			pending = append(pending, form)
		} else if v == true {
			pending = append(pending, Schema{})
		}
	}
	for len(pending) > 0 {
		form := pending[0]
		forms, pending = append(forms, form), pending[1:]
		if ref, ok := form["$ref"].(string); ok && !followed[ref] {
			followed[ref] = true
			add(document.pointedTo(ref))
		}
		for _, keyword := range []string{"allOf", "anyOf", "oneOf"} {
			branches, _ := form[keyword].([]any)
			for _, branch := range branches {
				add(branch)
			}
		}
		add(form["then"])
		add(form["else"])
	}
	return forms
}
