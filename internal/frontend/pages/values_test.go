package pages

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bridle/bridle/internal/language/value"
)

func TestFindingsAreATableWithoutTheirCodes(t *testing.T) {
	columns := func(field string, item value.Object) []string {
		return modelWords{}.show(value.Object{field: []any{item}}).Fields[0].Columns
	}
	finding := value.Object{
		"check": "price", "verdict": "mismatch", "line": "1", "expected": "100.00", "actual": "102.10",
		"text": "Line 1 is over the tolerance.", "code": "price_over_tolerance", "params": value.Object{"line": "1"},
	}
	assert.Equal(t, []string{"actual", "check", "expected", "line", "text", "verdict"}, columns("findings", finding))
	assert.Contains(t, finding, "code", "the run's own value stays as it is")

	assert.Equal(t, []string{"code", "text"}, columns("findings", value.Object{"code": "E7", "text": "A user's own."}))
	assert.Equal(t, []string{"code", "params", "text"}, columns("jobs", value.Object{"code": "pay", "params": "all", "text": "Not a finding."}))
}
