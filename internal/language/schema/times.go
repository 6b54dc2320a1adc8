package schema

import (
	"errors"
	"slices"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/bridle/bridle/internal/language/value"
)

// These formats take a time in any spelling that timestamp() reads, with or without a zone.
const (
	formatISODateTime = "iso-date-time"
	formatISOTime     = "iso-time"
)

// isoFormat makes a format whose texts are times once the prefix is put before them.
func isoFormat(name, prefix string) *jsonschema.Format {
	return &jsonschema.Format{Name: name, Validate: func(v any) error {
		text, isText := v.(string)
		if _, ok := value.ParseTime(prefix+text, time.UTC); isText && !ok {
			return errors.New("not as ISO 8601 spells it")
		}
		return nil
	}}
}

// zoneOptional widens a format of RFC 3339, which demands a zone.
func zoneOptional(format any) any {
	switch format {
	case "date-time":
		return formatISODateTime
	case "time":
		return formatISOTime
	default:
		return format
	}
}

// TakingISOTimes returns s with each date-time and time widened to all their ISO spellings.
func (s Schema) TakingISOTimes() Schema {
	if s == nil {
		return nil
	}
	widened := value.Merge(s, nil)
	for keyword, v := range s {
		switch {
		case keyword == "format":
			widened[keyword] = zoneOptional(v)
		case slices.Contains(holdsOne, keyword), slices.Contains(holdsList, keyword):
			widened[keyword] = takingISOTimes(v)
		case slices.Contains(holdsNamed, keyword):
			named := value.Object{}
			for name, inner := range s.child(keyword) {
				named[name] = takingISOTimes(inner)
			}
			widened[keyword] = named
		}
	}
	return widened
}

// takingISOTimes widens a schema or a list of them.
func takingISOTimes(v any) any {
	switch v := v.(type) {
	case value.Object:
		return value.Object(Schema(v).TakingISOTimes())
	case []any:
		list := make([]any, len(v))
		for i, item := range v {
			list[i] = takingISOTimes(item)
		}
		return list
	default:
		return v
	}
}
