package schema

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bridle/bridle/internal/language/value"
)

// Sketch shows a person what to type: {"paid": true|false, "note": "…"}.
func (s Schema) Sketch() string {
	switch {
	case s.IsFile():
		return `"PATH"`
	case len(s.Enum()) > 0:
		return strings.ReplaceAll(value.Choices(s.Enum()), `", "`, `"|"`)
	case s["format"] == FormatDate:
		return `"YYYY-MM-DD"`
	case s.Is("string"):
		return `"…"`
	case s.Is("boolean"):
		return "true|false"
	case s.Is("number") || s.Is("integer"):
		return "NUMBER"
	case s.Is("array"):
		return "[" + s.Items().Sketch() + "]"
	case s.Is("object"):
		var fields []string
		for _, name := range s.RequiredFirst() {
			fields = append(fields, value.JSON(name)+": "+s.Property(name).Sketch())
		}
		return "{" + strings.Join(fields, ", ") + "}"
	default:
		return cmp.Or(strings.Join(s.Types(), "|"), "…")
	}
}

// RequiredFirst lists the properties in the order in which to ask for them.
func (s Schema) RequiredFirst() []string {
	return append(s.Required(), slices.DeleteFunc(s.Names(), s.Requires)...)
}

// IsYesOrNo reports whether approve and reject can answer s: it has a boolean
// "approved", and requires nothing else but a string "reason".
func (s Schema) IsYesOrNo() bool {
	needsMore := slices.ContainsFunc(s.Required(), func(name string) bool {
		return name != "approved" && (name != "reason" || !s.Property(name).Is("string"))
	})
	return s.Property("approved").Is("boolean") && !needsMore
}
