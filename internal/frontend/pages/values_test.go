package pages

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/frontend/locale"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
)

var (
	english = display{Locale: locale.New(locale.English, &plan.Project{})}
	german  = display{Locale: locale.New(locale.German, &plan.Project{Translations: map[string]plan.Translation{"de": {
		"message.too_dear": "{price:number} ist zu teuer", "It is late": "Es ist spät",
	}}})}
)

func parse[T any](tb testing.TB, text string) (v T) {
	tb.Helper()
	require.NoError(tb, value.Unmarshal([]byte(text), &v))
	return v
}

func TestValuesAreWrittenAsTheLanguageHasThem(t *testing.T) {
	for text, want := range map[string]string{
		`{"price": {"amount": 1190.5, "currency": "EUR"}}`: "1.190,50\u00a0EUR",
		`{"weight": 1190.125}`:                             "1.190,125",
		`{"year": 2026}`:                                   "2026",
		`{"due": "2026-03-31"}`:                            "31.03.2026",
		`{"invoice_number": "2026-03-31"}`:                 "2026-03-31",
		`{"paid": false}`:                                  "Nein",
		`{"note": "It is late"}`:                           "Es ist spät",
		`{"finding": {"text": "Too dear.", "code": "too_dear", "params": {"price": "9.50"}}}`: "9,50 ist zu teuer.",
	} {
		assert.Equal(t, want, german.translating().show(parse[any](t, text)).Fields[0].Text, text)
	}
	assert.Equal(t, "It is late", german.show(value.Object{"note": "It is late"}).Fields[0].Text, "what will be written reads as it is")
}

func TestRowsThatLackFieldsStillMakeATable(t *testing.T) {
	d := english
	d.order = order{{"item", "note", "net"}}
	table := d.show(parse[any](t, `[{"item": "Oak", "net": 5, "tax": null}, {"item": "Ash", "net": 7, "note": "wet", "tax": null}]`))
	assert.Equal(t, []header{{"Item", false}, {"Note", false}, {"Net", true}}, table.Headers())
	assert.Equal(t, "wet", table.Rows[1][1].Text)
}

func TestFieldsComeInTheOrderOfTheYAML(t *testing.T) {
	o := order{{"total"}, {"description", "title", "total", "show", "type", "number", "total", "description"}}
	assert.Equal(t, []string{"number", "total", "description", "other"}, o.sorted([]string{"description", "number", "other", "total"}))
}

func TestAnApproverCanUnfoldTheRestOfALongList(t *testing.T) {
	list := english.show(slices.Repeat([]any{value.Object{"iban": "DE46"}}, 250))
	assert.Len(t, list.Rows, 200)
	assert.Len(t, list.More.Rows, 50)
}
