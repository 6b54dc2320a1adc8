package value

import (
	"regexp"
	"strings"
)

var plainKey = regexp.MustCompile(`^[A-Za-z_]\w*$`)

// YAML writes users' JSON on one line, as a person would in a project's file.
func YAML(v any) string {
	var parts []string
	switch v := v.(type) {
	case []any:
		for _, item := range v {
			parts = append(parts, YAML(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case Object:
		for _, name := range Keys(v) {
			key := name
			if !plainKey.MatchString(name) {
				key = JSON(name)
			}
			parts = append(parts, key+": "+YAML(v[name]))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	default:
		return JSON(v)
	}
}
