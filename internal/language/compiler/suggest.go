package compiler

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/bridle/bridle/internal/language/value"
)

// suggest lists the valid names for a message about an unknown one, and points out a near miss.
func suggest(name string, valid []string) string {
	if len(valid) == 0 {
		return "there are none"
	}
	distance := func(to string) int { return levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(to)) }
	nearest := slices.MinFunc(valid, func(a, b string) int { return distance(a) - distance(b) })
	if len(valid) > 1 && distance(nearest) <= 1+len(name)/5 {
		return fmt.Sprintf("did you mean %q? The choices are %s", nearest, value.Choices(valid))
	}
	return "the choices are " + value.Choices(valid)
}
