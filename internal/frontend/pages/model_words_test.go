package pages

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

func TestEveryKindOfValueThatAModelGaveIsMarked(t *testing.T) {
	const reason = "The surcharge was agreed in October."
	said := modelWordsOf([]wire.Entry{
		{Kind: wire.EntryDone, Doer: wire.ByModel, Result: value.Object{
			"total": json.Number("1190.50"), "approved": true, "reason": reason, "lines": []any{value.Object{"name": "Oak"}},
		}},
		{Kind: wire.EntryWritten, Caller: wire.ByAgent, Args: value.Object{"iban": "DE46"}},
		{Kind: wire.EntryDone, Doer: wire.ByModel, Shortened: true, Result: `{"first": 7, "second": "cut o…`},
		{Kind: wire.EntryTurn, Text: "Done."},
		{Kind: wire.EntryDone, Result: value.Object{"limit": json.Number("10000")}},
		{Kind: wire.EntryWritten, Caller: wire.ByStep, Args: value.Object{"account": "3400"}},
	})
	for _, c := range []struct {
		field  string
		value  any
		marked bool
	}{
		{"amount", json.Number("1190.5"), true},
		{"approved", true, true},
		{"article", "Oak", true},
		{"iban", "DE46", true},
		{"count", json.Number("7"), true},
		{"text", "Done.", true},
		{"summary", "Refused R-1: " + reason, true},
		{"goods_returned", true, false},
		{"approved", false, false},
		{"check", "total", false}, // the name of a field is not a value
		{"limit", json.Number("10000"), false},
		{"account", "3400", false},
		{"note", "", false},
	} {
		assert.Equal(t, c.marked, display{Locale: english.Locale, said: said}.show(value.Object{c.field: c.value}).Fields[0].ByModel, "%s: %v", c.field, c.value)
	}
}

func FuzzModelWords(f *testing.F) {
	for _, seed := range []string{`{"a": [1, {"b": true}], "c": null}`, `[[[`, `{"a" 1}`, `}`, `{"a": "b…`, "prose"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		said := modelWordsOf([]wire.Entry{{Kind: wire.EntryTurn, Text: text}})
		var object map[string]string
		if json.Unmarshal([]byte(text), &object) != nil {
			return
		}
		for field, given := range object {
			assert.Equal(t, given != "", said.gave(field, given))
		}
	})
}
