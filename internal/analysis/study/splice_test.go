package study

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/language/plan"
)

func TestAShortcutIsSplicedInAndEveryLineStays(t *testing.T) {
	const (
		before   = "steps:\n  - id: a\n    ask:\n      # Why we ask.\n      title: |\n        Which?\n\n        # No comment.\n# An aside.\n      output: {a: string}\n"
		shortcut = "      shortcut:\n        mode: shadow\n"
		after    = "\n  # The next step.\n  - {id: b, set: 1}\n"
	)
	for name, c := range map[string][2]string{
		"before another step":  {before + after, before + shortcut + after},
		"without a last break": {strings.TrimSuffix(before, "\n"), before + shortcut},
		"saved on Windows":     {strings.ReplaceAll(before+after, "\n", "\r\n"), strings.ReplaceAll(before+shortcut+after, "\n", "\r\n")},
	} {
		spliced, err := Splice(c[0], plan.Place{Line: 5, Column: 7}, "shortcut:\n  mode: shadow")
		require.NoError(t, err, name)
		assert.Equal(t, c[1], spliced, name)
	}

	_, err := Splice("steps:\n  - id: a\n    ask: {title: a}\n", plan.Place{Line: 3, Column: 10}, "shortcut:")
	assert.ErrorContains(t, err, "in braces")
}
