package schema_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/language/schema"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/testing/golden"
)

func TestValuesFitAsInRelease1(t *testing.T) {
	for _, row := range golden.Rows(t, "testdata/fit.tsv") {
		s, v := golden.Parse[schema.Schema](t, row[0]), golden.Parse[any](t, row[1])
		assert.Equal(t, row[2], golden.Cell(s.Fit(v)), "%s in %s", row[1], row[0])
		assert.Equal(t, golden.Parse[any](t, row[1]), v, "Fit must not change its argument")
	}
}

func payment(t *testing.T) schema.Schema {
	t.Helper()
	properties := golden.Parse[value.Object](t, `{
		"amount": {"type": "number"}, "due": {"type": "string", "format": "date"},
		"state": {"type": "string", "enum": ["open", "paid"]}, "urgent": {"type": "boolean", "default": false}}`)
	properties["papers"] = value.Object{"type": "array", "items": value.Object(schema.File())}
	return schema.Object(properties, "state", "amount")
}

func TestNoObjectCountsAsAnEmptyOne(t *testing.T) {
	fitted, err := payment(t).Without([]string{"amount", "state"}).FitObject(nil)
	require.NoError(t, err)
	assert.Equal(t, value.Object{"urgent": false}, fitted)

	_, err = payment(t).FitObject(nil)
	assert.EqualError(t, err, `missing field "state", "amount"`)
}

func TestAFieldThatIsTakenOutCannotBeGiven(t *testing.T) {
	_, err := payment(t).Without([]string{"amount"}).Fit(golden.Parse[any](t, `{"state": "open", "amount": 1}`))
	assert.EqualError(t, err, `unknown field "amount"`)
}

func TestASchemaCannotLoadAnother(t *testing.T) {
	path := filepath.Join(t.TempDir(), "other.json")
	require.NoError(t, os.WriteFile(path, []byte(`{"type": "string"}`), 0o600))
	assert.Error(t, schema.Schema{"$ref": "file://" + filepath.ToSlash(path)}.Check())
	assert.NoError(t, payment(t).Check())
}

func TestASketchHasTheRequiredFieldsFirst(t *testing.T) {
	assert.Equal(t, `{"state": "open"|"paid", "amount": NUMBER, "due": "YYYY-MM-DD", "papers": ["PATH"], "urgent": true|false}`, payment(t).Sketch())
}

func TestOnlyTextsThatStandForFilesAreMapped(t *testing.T) {
	given := golden.Parse[any](t, `{"state": "open", "papers": ["a.pdf", {"name": "b.pdf"}]}`)
	mapped, err := payment(t).MapPaths(given, func(path string) (any, error) { return value.Object{"name": path}, nil })
	require.NoError(t, err)
	assert.Equal(t, `{"papers":[{"name":"a.pdf"},{"name":"b.pdf"}],"state":"open"}`, value.JSON(mapped))

	missing := errors.New("no such file")
	_, err = payment(t).MapPaths(given, func(string) (any, error) { return nil, missing })
	assert.ErrorIs(t, err, missing)
}

func TestWhatApproveAndRejectCanAnswer(t *testing.T) {
	properties := golden.Parse[value.Object](t, `{"approved": {"type": "boolean"}, "reason": {"type": "string"}, "account": {"type": "string"}}`)
	assert.True(t, schema.Object(properties, "approved", "reason").IsYesOrNo())
	assert.False(t, schema.Object(properties, "approved", "account").IsYesOrNo())
	assert.False(t, payment(t).IsYesOrNo())
}
