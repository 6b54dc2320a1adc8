package schema

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/bridle/bridle/internal/language/value"
)

const maxMisfitsShown = 5

var (
	validators, _ = lru.New[string, *jsonschema.Schema](1024)
	english       = message.NewPrinter(language.English)
)

// Fit returns v with defaults filled in and optional nulls left out, or says
// how v misses the schema. The same input always gives the same message.
//
//workflowcheck:ignore
func (s Schema) Fit(v any) (any, error) {
	if s == nil {
		return v, nil
	}
	validator, err := s.validator()
	if err != nil {
		return nil, err
	}
	if err := checkNumbers(v); err != nil {
		return nil, err
	}
	v, _ = s.complete(v)
	if err := validator.Validate(v); err != nil {
		return nil, describe(err)
	}
	return v, nil
}

// FitObject is Fit for the schema of an object. Nil counts as empty.
func (s Schema) FitObject(object value.Object) (value.Object, error) {
	fitted, err := s.Fit(value.Merge(object, nil))
	object, _ = fitted.(value.Object)
	return object, err
}

// Check reports whether s is a valid JSON Schema.
func (s Schema) Check() error {
	_, err := s.validator()
	return err
}

func (s Schema) validator() (*jsonschema.Schema, error) {
	const url = "bridle:schema"
	key := value.JSON(s)
	if validator, ok := validators.Get(key); ok {
		return validator, nil
	}
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	compiler.RegisterFormat(isoFormat(formatISODateTime, ""))
	compiler.RegisterFormat(isoFormat(formatISOTime, "2000-01-01T"))
	compiler.UseLoader(jsonschema.SchemeURLLoader{})
	if err := compiler.AddResource(url, value.Object(s)); err != nil {
		return nil, err
	}
	validator, err := compiler.Compile(url)
	if invalid, ok := errors.AsType[*jsonschema.SchemaValidationError](err); ok {
		return nil, describe(invalid.Err)
	} else if err != nil {
		return nil, err
	}
	validators.Add(key, validator)
	return validator, nil
}

// checkNumbers spares the validator numbers that would take it minutes.
func checkNumbers(v any) (err error) {
	value.VisitLeaves(v, func(leaf any) {
		if n, ok := leaf.(json.Number); ok && err == nil && (len(n) > shortNumber || strings.ContainsAny(string(n), "eE")) {
			_, err = value.ParseNumber(string(n))
		}
	})
	return err
}

// shortNumber is a length at which a number without an exponent is surely within the limits.
const shortNumber = 40

// complete copies only what it changes.
func (s Schema) complete(v any) (_ any, changed bool) {
	list, isList := v.([]any)
	object, isObject := v.(value.Object)
	switch {
	case s != nil && isList && list == nil:
		return []any{}, true
	case s != nil && isList:
		return s.Items().completeEach(list)
	case s != nil && isObject:
		return s.completeFields(object)
	default:
		return v, false
	}
}

func (s Schema) completeEach(list []any) (_ []any, changed bool) {
	for i, item := range list {
		if completed, differs := s.complete(item); differs {
			if !changed {
				list, changed = slices.Clone(list), true
			}
			list[i] = completed
		}
	}
	return list, changed
}

func (s Schema) completeFields(object value.Object) (_ value.Object, changed bool) {
	own := func() value.Object {
		if !changed {
			object, changed = value.Merge(object, nil), true
		}
		return object
	}
	for _, name := range s.Names() {
		property := s.Property(name)
		field, present := object[name]
		if present && (field != nil || s.Requires(name) || property.Is("null")) {
			if completed, differs := property.complete(field); differs {
				own()[name] = completed
			}
		} else if fallback, ok := property["default"]; ok {
			own()[name], _ = property.complete(fallback)
		} else if present {
			delete(own(), name)
		}
	}
	return object, changed
}

func describe(err error) error {
	invalid, ok := errors.AsType[*jsonschema.ValidationError](err)
	if !ok {
		return err
	}
	lines := misfits(invalid)
	slices.Sort(lines)
	lines = slices.Compact(lines)
	if extra := len(lines) - maxMisfitsShown; extra > 0 {
		lines = append(lines[:maxMisfitsShown], fmt.Sprintf("and %d more", extra))
	}
	return errors.New(strings.Join(lines, "; "))
}

func misfits(err *jsonschema.ValidationError) []string {
	var lines []string
	for _, cause := range err.Causes {
		lines = append(lines, misfits(cause)...)
	}
	if len(lines) > 0 {
		return lines
	}
	var line string
	switch fault := err.ErrorKind.(type) {
	case *kind.AdditionalProperties:
		line = "unknown field " + value.Choices(slices.Sorted(slices.Values(fault.Properties)))
	case *kind.Format:
		line = fmt.Sprintf("%s is not a %s", value.Shorten(value.JSON(fault.Got), 60), fault.Want)
		if fault.Want == FormatDate {
			line += " like 2026-03-31"
		}
	case *kind.Required:
		line = "missing field " + value.Choices(fault.Missing)
	default:
		line = value.Shorten(fault.LocalizedString(english), 300)
	}
	if len(err.InstanceLocation) > 0 {
		line = strings.Join(err.InstanceLocation, ".") + ": " + line
	}
	return []string{line}
}
