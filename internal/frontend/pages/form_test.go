package pages

import (
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/language/schema"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

func TestAFormChangesOnlyWhatWasTouched(t *testing.T) {
	var s schema.Schema
	require.NoError(t, value.Unmarshal([]byte(`{"type": "object", "required": ["total"], "properties": {
		"total": {"type": "number"}, "account": {"type": "string"}, "paid": {"type": "boolean"},
		"lines": {"type": "array", "items": {"type": "object", "properties": {"net": {"type": "number"}}}}}}`), &s))
	const before = `{"account":" 0047\r\n","total":1.50}`

	for sent, want := range map[string]string{
		"f.total=1.50&f.account=+0047%0D%0A": before,
		"f.total=2.10&f.account=":            `{"account":null,"total":2.10}`,
		"f.account=007&f.paid=false":         `{"account":"007","paid":false,"total":1.50}`,
		"f.account=1&f.lines.3.net=5":        `{"account":"1","lines":[{"net":5}],"total":1.50}`,
	} {
		var now any
		require.NoError(t, value.Unmarshal([]byte(before), &now))
		form, err := url.ParseQuery(sent)
		require.NoError(t, err)
		got, err := new(formOf("f", "", s, now, true)).fill(form)
		require.NoError(t, err)
		assert.JSONEq(t, want, value.JSON(got), sent)
	}

	in := formOf("f", "", s, nil, true)
	_, err := in.fill(url.Values{"f.total": {"1,5"}})
	require.ErrorContains(t, err, "Total")
	assert.Equal(t, "1,5", in.Inputs[0].Value, "what was typed is kept")
}

func FuzzForm(f *testing.F) {
	var s schema.Schema
	require.NoError(f, value.Unmarshal([]byte(`{"type": "object", "properties": {"total": {"type": "number"}, "paid": {"type": "boolean"}, "more": {},
		"tags": {"type": "array", "items": {"type": "string"}}, "lines": {"type": "array", "items": {"type": "object", "properties": {"net": {"type": "number"}}}}}}`), &s))
	f.Add("f.total=1.50&f.paid=true&f.tags=a%0Ab&f.lines.3.net=5&f.more=%5B1%5D")
	f.Add("f.total=1e999999&f.more=%7B")
	f.Fuzz(func(t *testing.T, sent string) {
		form, _ := url.ParseQuery(sent)
		got, err := new(formOf("f", "", s, nil, true)).fill(form)
		if err != nil {
			assert.ErrorAs(t, err, new(*wire.Failure), "a person is told what is wrong")
		} else {
			assert.NoError(t, value.Unmarshal([]byte(value.JSON(got)), new(value.Object)))
		}
	})
}
