package compiler

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/bridle/bridle/internal/language/value"
)

// Of more names than maxChoices, only the nearest are shown.
const maxChoices, nearestShown = 40, 5

// suggest lists the valid names for a message about an unknown one, and points out a near miss.
func suggest(name string, valid []string) string {
	if len(valid) == 0 {
		return "there are none"
	}
	distance := func(to string) int { return levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(to)) }
	nearest := slices.SortedStableFunc(slices.Values(valid), func(a, b string) int { return distance(a) - distance(b) })
	choices := value.Choices(valid)
	if len(valid) > maxChoices {
		choices = fmt.Sprintf("%s and %d others", value.Choices(nearest[:nearestShown]), len(valid)-nearestShown)
	}
	if len(valid) > 1 && distance(nearest[0]) <= 1+len(name)/5 {
		return fmt.Sprintf("did you mean %q? The choices are %s", nearest[0], choices)
	}
	return "the choices are " + choices
}
