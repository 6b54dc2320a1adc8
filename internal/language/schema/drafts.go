package schema

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/bridle/bridle/internal/language/value"
)

var (
	// bookkeeping are the keywords that an adoption has no more use for.
	bookkeeping = []string{
		"$anchor", "$defs", "$dynamicAnchor", "$dynamicRef", "$id", "$recursiveAnchor", "$recursiveRef", "$schema", "$vocabulary",
		"additionalItems", "definitions", "dependencies", "id", "nullable", "x-nullable",
	}
	onlyInDraft3 = []string{"disallow", "divisibleBy", "extends"}
	// typeAliases has the names that programming languages have for JSON's types.
	typeAliases = map[string]string{
		"bool": "boolean", "dict": "object", "double": "number", "float": "number", "int": "integer", "list": "array", "long": "integer", "str": "string",
	}
)

func takesNull(keyword string) bool { return keyword == "default" || keyword == "const" }

// modern returns the keywords of one schema as draft 2020-12 spells them. It does not look into the schemas that they hold.
func modern(old value.Object) value.Object {
	s := value.Merge(old, nil)
	modernTypes(s)
	modernBound(s, "minimum", "exclusiveMinimum")
	modernBound(s, "maximum", "exclusiveMaximum")
	modernRequired(s)
	modernDependencies(s)
	if tuple, ok := s["items"].([]any); ok {
		s["prefixItems"], s["items"] = tuple, s["additionalItems"]
	}
	for _, keyword := range []string{"$dynamicRef", "$recursiveRef"} {
		if s[keyword] != nil {
			s["$ref"] = s[keyword]
		}
	}
	maps.DeleteFunc(s, func(keyword string, v any) bool {
		// Go writes an empty list or map as null, and PHP an empty map as [].
		list, isList := v.([]any)
		emptyMap := isList && len(list) == 0 && (slices.Contains(holdsNamed, keyword) || keyword == "prefixItems")
		return v == nil && !takesNull(keyword) || emptyMap || slices.Contains(bookkeeping, keyword)
	})
	return s
}

func modernTypes(s value.Object) {
	var names []string
	for _, name := range Schema(s).Types() {
		name = strings.ToLower(name)
		name = cmp.Or(typeAliases[name], name)
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if slices.Contains(names, "any") {
		delete(s, "type")
	} else if len(names) > 0 {
		s["type"] = typeKeyword(names)
	}
}

func typeKeyword(names []string) any {
	if len(names) == 1 {
		return names[0]
	}
	return listOf(names)
}

func listOf(names []string) []any {
	list := make([]any, len(names))
	for i, name := range names {
		list[i] = name
	}
	return list
}

// modernBound rewrites the flag that draft 4 and OpenAPI 3.0 put beside a bound.
func modernBound(s value.Object, inclusive, exclusive string) {
	switch s[exclusive] {
	case true:
		s[exclusive], s[inclusive] = s[inclusive], nil
	case false:
		s[exclusive] = nil
	}
}

// modernRequired gathers the flags that draft 3 puts into each property.
func modernRequired(s value.Object) {
	if _, isFlag := s["required"].(bool); isFlag {
		delete(s, "required")
	}
	var names []string
	seen := map[string]bool{}
	flagged := slices.DeleteFunc(Schema(s).Names(), func(name string) bool { return Schema(s).Property(name)["required"] != true })
	for _, name := range append(Schema(s).Required(), flagged...) {
		if !seen[name] {
			seen[name], names = true, append(names, name)
		}
	}
	if len(names) > 0 {
		s["required"] = listOf(names)
	}
}

func modernDependencies(s value.Object) {
	for name, needed := range Schema(s).child("dependencies") {
		keyword := "dependentSchemas"
		if _, isList := needed.([]any); isList {
			keyword = "dependentRequired"
		}
		s[keyword] = value.Merge(Schema(s).child(keyword), value.Object{name: needed})
	}
}

// foreignSyntax matches each escape, and the class with which JavaScript means any character.
var foreignSyntax = regexp.MustCompile(`\\u([[:xdigit:]]{4})|\\u\{([[:xdigit:]]+)\}|\\.|\[\^\]`)

// inRE2 rewrites a pattern of JavaScript or Python. It returns nil for one that RE2 cannot say, as with a lookahead.
func inRE2(v any) any {
	foreign, isText := v.(string)
	pattern := foreignSyntax.ReplaceAllStringFunc(foreign, func(match string) string {
		groups := foreignSyntax.FindStringSubmatch(match)
		switch code := groups[1] + groups[2]; {
		case code != "":
			return `\x{` + code + `}`
		case match == `[^]`:
			return `[\s\S]`
		case match == `\Z`:
			return `\z`
		default:
			return match
		}
	})
	if _, err := regexp.Compile(pattern); err != nil || !isText {
		return nil
	}
	return pattern
}
