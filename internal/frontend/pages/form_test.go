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

const invoiceSchema = `{"type": "object", "required": ["total"], "properties": {
	"total": {"type": "number"}, "account": {"type": "string", "pattern": "^\\d+$"}, "paid": {"type": "boolean"}, "more": {},
	"tags": {"type": "array", "items": {"type": "string"}},
	"lines": {"type": "array", "items": {"type": "object", "required": ["net"], "properties": {"net": {"type": "number"}, "name": {"type": "string"}}}}}}`

func TestAFormChangesOnlyWhatWasTouched(t *testing.T) {
	const before = `{"account":" 0047\r\n","total":1.50}`
	for sent, want := range map[string]string{
		"f.total=1.50&f.account=+0047%0D%0A":   before,
		"f.total=2.10&f.account=":              `{"account":null,"total":2.10}`,
		"f.account=007&f.paid=false":           `{"account":"007","paid":false,"total":1.50}`,
		"f.account=1&f.lines.3.net=5":          `{"account":"1","lines":[{"net":5}],"total":1.50}`,
		"f.account=1&f.tags=a+%0D%0A%0D%0Ab,c": `{"account":"1","tags":["a","b,c"],"total":1.50}`,
	} {
		form, err := url.ParseQuery(sent)
		require.NoError(t, err)
		got, err := english.fill(new(english.form("f", "", parse[schema.Schema](t, invoiceSchema), parse[any](t, before), true)), form)
		require.NoError(t, err)
		assert.JSONEq(t, want, value.JSON(got), sent)
	}
}

func TestANumberIsReadAsItIsTypedOrRefused(t *testing.T) {
	for _, d := range []display{english, german} {
		read := func(typed string) (string, input) {
			in := d.form("f", "total", schema.Schema{"type": "number"}, nil, true)
			got, _ := d.fill(&in, url.Values{"f": {typed}})
			return value.Text(got), in
		}
		for typed, want := range map[string]string{
			"59,50": "59.5", "59.50": "59.5", "1.190,50": "1190.5", "1,190.50": "1190.5", "1 190,50 €": "1190.5", "1'190.50": "1190.5",
			"0,125": "0.125", "1.000.000": "1000000", "-7": "-7", "12,00-": "-12", d.Typed("1.165"): "1.165",
		} {
			got, in := read(typed)
			assert.Equal(t, want, got, typed)
			assert.Empty(t, in.Problems, typed)
		}
		for _, typed := range []string{"1.190", "1,190", "1,2,3", "12,50,", "59,5O", "12€50"} {
			_, in := read(typed)
			assert.Len(t, in.Problems, 1, typed)
			assert.Equal(t, typed, in.Value, "what was typed is kept")
		}
	}
}

func TestEachSlipStandsBesideItsField(t *testing.T) {
	in := english.form("f", "", parse[schema.Schema](t, invoiceSchema), nil, true)
	_, err := english.fill(&in, url.Values{"f.total": {"1.190"}, "f.account": {"rent"}, "f.lines.0.name": {"Oak"}})
	require.Error(t, err)
	problems := func(field string) (all []string) {
		in.each(field, func(in *input) { all = append(all, in.Problems...) })
		return all
	}
	assert.Equal(t, []string{"This can be read in two ways. Write 1190 or 1.1900."}, problems("total"))
	assert.Equal(t, []string{"This does not have the form that is needed here."}, problems("account"))
	assert.Equal(t, []string{"Fill this in."}, problems("net"), "only in the row that was begun")

	missed := &wire.Failure{Misses: []wire.Miss{{Field: "paid", Text: "It is not."}, {Text: "It is late."}}}
	assert.Equal(t, error(missed), english.place(&in, missed), "the second has no field")
	assert.Equal(t, []string{"It is not."}, problems("paid"))
}

func FuzzForm(f *testing.F) {
	s := parse[schema.Schema](f, invoiceSchema)
	f.Add("f.total=1.50&f.paid=true&f.tags=a%0Ab&f.lines.3.net=5&f.more=%5B1%5D")
	f.Add("f.total=1e999999&f.more=%7B")
	f.Fuzz(func(t *testing.T, sent string) {
		form, _ := url.ParseQuery(sent)
		got, err := english.fill(new(english.form("f", "", s, nil, true)), form)
		if err != nil {
			assert.ErrorAs(t, err, new(*wire.Failure), "a person is told what is wrong")
		} else {
			assert.NoError(t, value.Unmarshal([]byte(value.JSON(got)), new(value.Object)))
		}
	})
}
