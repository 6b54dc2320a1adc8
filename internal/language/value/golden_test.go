package value_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/testing/golden"
)

func TestValuesAreWrittenAndHashedAsInRelease1(t *testing.T) {
	for _, row := range golden.Rows(t, "testdata/values.tsv") {
		v := golden.Parse[any](t, row[0])
		got := []string{row[0], value.JSON(v), value.JSON(value.Canonical(v)), value.JSON(value.Text(v)), value.YAML(v), value.Hash(v)}
		assert.Equal(t, row, got)
	}
	assert.Equal(t, "4f53cda18c2baa0c0354bb5f9a3ecbe5ed12ab4d8e11ba873c2f11161202b945", value.Hash())
	assert.Equal(t, "1afb7eab050978b6258dc462624295a00637ab962931e76f06c98e46601b9f9d", value.Hash("bank.pay", golden.Parse[any](t, `{"amount":1.50}`), nil))
}

func TestNumbersAreReadAsInRelease1(t *testing.T) {
	for _, row := range golden.Rows(t, "testdata/numbers.tsv") {
		d, err := value.ParseNumber(golden.Parse[string](t, row[0]))
		assert.Equal(t, row[1], golden.Cell(value.Number(d), err), row[0])
	}
}

func TestDurationsAreReadAsInRelease1(t *testing.T) {
	for _, row := range golden.Rows(t, "testdata/durations.tsv") {
		text := golden.Parse[string](t, row[0])
		d, err := value.ParseDuration(text)
		assert.Equal(t, row[1], golden.Cell(int64(d), err), row[0])
		assert.Equal(t, row[2], golden.Cell(value.ParseSignedDuration(text)), row[0])
	}
}
