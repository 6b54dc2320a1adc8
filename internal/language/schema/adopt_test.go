package schema_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/language/schema"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/testing/golden"
)

func TestEveryWritersSchemaMeansTheSame(t *testing.T) {
	order := golden.Parse[value.Object](t, `{"mail": "a@example.com", "cents": 2299.00, "note": null, "home": {"zip": "Ä1", "floor": 2.0}}`)
	with := func(changes string) value.Object { return value.Merge(order, golden.Parse[value.Object](t, changes)) }
	for _, row := range golden.Rows(t, "testdata/generated.tsv") {
		t.Run(row[0], func(t *testing.T) {
			s, unchecked := schema.Adopt(golden.Parse[schema.Schema](t, row[1]), schema.ForArguments)
			assert.Empty(t, unchecked)
			assert.Equal(t, []string{"cents", "counts", "home", "mail", "note", "pair", "work"}, s.Names())

			fitted, err := s.FitObject(with(`{"pair": ["a", 1e2], "work": {"zip": "2", "floor": -1.0}, "counts": {"a": 3.0}}`))
			require.NoError(t, err)
			assert.Equal(t, `{"cents":2299,"counts":{"a":3},"home":{"floor":2,"zip":"Ä1"},"mail":"a@example.com","note":null,"pair":["a",100],"work":{"floor":-1,"zip":"2"}}`,
				value.JSON(s.PlainIntegers(fitted)))
			assert.Equal(t, value.Hash(fitted), value.Hash(s.PlainIntegers(fitted)))

			_, err = s.Fit(with(`{"work": null}`))
			assert.NoError(t, err)
			_, err = s.Without([]string{"home"}).Fit(golden.Parse[any](t, `{"mail": "a@example.com", "cents": 1, "work": {"zip": "2"}}`))
			assert.NoError(t, err, "an argument that is fixed takes no definition with it")
			for _, wrong := range []string{`{"cents": 0}`, `{"mail": "a"}`, `{"home": {"zip": "1 2"}}`, `{"work": {}}`, `{"pair": ["a", true]}`, `{"counts": {"a": 0.5}}`} {
				_, err = s.Fit(with(wrong))
				assert.Error(t, err, wrong)
			}
		})
	}
}

func TestOneStrangeKeywordCostsOnlyItself(t *testing.T) {
	for _, c := range []struct{ schema, takes, refuses, unchecked string }{
		{`{"type": "string", "pattern": "^(?!\\.)", "minLength": 2}`, `".a"`, `"a"`, `"pattern" at the top`},
		{`{"pattern": "^\\u{e4}[^]\\\\u0041\\Z"}`, `"ä\n\\u0041"`, `"ä\nA"`, ``},
		{`{"properties": {"a": {"properties": {"b": {"type": "number", "minimum": "1"}}}}}`, `{"a": {"b": 0}}`, `{"a": {"b": "x"}}`, `"minimum" at a.b`},
		{`{"properties": {"a": {"type": "Decimal"}, "b": {"type": "INT"}, "c": {"type": "any"}}}`, `{"a": 1, "b": 1, "c": 1}`, `{"b": "1"}`, `"type" at a`},
		{`{"properties": {"a": "string", "b": {"type": "string"}}}`, `{"a": 1}`, `{"b": 1}`, `"properties" at a`},
		{`{"properties": {"a": {"type": "string", "required": true}}}`, `{"a": ""}`, `{}`, ``},
		{`{"type": "object", "properties": [], "required": null, "description": 1, "examples": {}}`, `{}`, `[]`, ``},
		{`{"required": ["a", "a"], "dependencies": {"b": ["c"], "d": {"required": ["e"]}}}`, `{"a": 1, "b": 1, "c": 1}`, `{"a": 1, "d": 1}`, ``},
		{`{"$schema": "https://example.com/mine", "id": "x", "type": "integer", "format": "int64"}`, `1`, `1.5`, ``},
		{`{"type": "number", "maximum": 5, "exclusiveMaximum": true, "minimum": 1, "exclusiveMinimum": false}`, `1`, `5`, ``},
		{`{"type": "number", "divisibleBy": 2}`, `3`, `"3"`, `"divisibleBy" at the top`},
		{`{"type": "string", "enum": ["a"], "nullable": true}`, `null`, `"b"`, ``},
		{`{"properties": {"a": {"anyOf": [true, {"type": "null"}]}}, "required": ["a"]}`, `{"a": 1}`, `{}`, ``},
		{`{"items": [{"type": "string"}], "additionalItems": {"$ref": "#/items/0"}}`, `["a", "b"]`, `["a", 1]`, ``},
		{`{"properties": {"a": {"$ref": "https://example.com/a.json"}, "b": {"type": "null"}}}`, `{"a": 1}`, `{"b": 1}`, `"$ref" at a`},
		{`{"properties": {"a": {"$ref": "#x"}, "b": {"$anchor": "x", "type": "null"}}}`, `{"a": null}`, `{"a": 1}`, ``},
		{`{"properties": {"a": {"$ref": "#/x/T"}, "b": {"$ref": "#/y/T"}}, "x": {"T": {"type": "string"}}, "y": {"T": {"type": "number"}}}`, `{"a": "", "b": 1}`, `{"b": ""}`, ``},
		{`{"properties": {"n": {"type": "number"}, "kids": {"items": {"$ref": "#"}}}}`, `{"kids": [{"n": 1}]}`, `{"kids": [{"kids": [{"n": ""}]}]}`, ``},
		{`{"properties": {"at": {"format": "date-time"}, "from": {"format": "time"}}}`, `{"at": "2026-03-31T08:00:00.5", "from": "08:00"}`, `{"at": "31.03.2026"}`, ``},
		{`{"$schema": "http://json-schema.org/draft-07/schema#", "format": "date-time"}`, `"2026-03-31T08:00:00Z"`, `"2026-03-31T08:00:00"`, ``},

		// What is left out must not make the rest stricter.
		{`{"type": "string", "not": {"pattern": "(?=a)"}}`, `"b"`, `1`, `"pattern" at the top`},
		{`{"oneOf": [{"type": "string", "pattern": "(?=a)"}, {"const": "b"}]}`, `"b"`, `1`, `"pattern" at the top`},
		{`{"type": "string", "if": {"pattern": "(?=a)"}, "then": {"minLength": 5}}`, `"b"`, `1`, `"pattern" at the top`},
		{`{"type": "object", "patternProperties": {"(?=a)": {}}, "additionalProperties": false}`, `{"a": 1}`, `1`, `"patternProperties" at the top`},
		{`{"type": "string", "allOf": [{"$ref": "#/$defs/a"}], "not": {"$ref": "#/$defs/a"}, "$defs": {"a": {"pattern": "(?=a)"}}}`, `"b"`, `1`, `"pattern" at the top`},
	} {
		s, unchecked := schema.Adopt(golden.Parse[schema.Schema](t, c.schema), schema.ForArguments)
		assert.Equal(t, c.unchecked, strings.Join(unchecked, ", "), c.schema)
		_, err := s.Fit(golden.Parse[any](t, c.takes))
		assert.NoError(t, err, c.schema)
		_, err = s.Fit(golden.Parse[any](t, c.refuses))
		assert.Error(t, err, c.schema)
	}
}

func TestAReplyIsNotHeldToFormats(t *testing.T) {
	foreign := golden.Parse[schema.Schema](t, `{"items": {"oneOf": [{"type": "string", "format": "email"}, {"type": "string", "format": "uri"}]}}`)
	s, unchecked := schema.Adopt(foreign, schema.ForReplies)
	assert.Empty(t, unchecked)
	_, err := s.Fit([]any{"", "a@example.com"})
	assert.NoError(t, err)
	_, err = s.Fit([]any{true})
	assert.Error(t, err)
}

func TestAClosedSchemaKeepsThePropertiesOfItsBranches(t *testing.T) {
	s := golden.Parse[schema.Schema](t, `{"properties": {"amount": {}}, "anyOf": [{"properties": {"iban": {}}}], "additionalProperties": true}`).Closing()
	_, err := s.Fit(value.Object{"amount": "1", "iban": "a"})
	assert.NoError(t, err)
	_, err = s.Fit(value.Object{"Amount": "1"})
	assert.Error(t, err)
}

func TestOnlyIntegersLoseTheirDecimals(t *testing.T) {
	s := golden.Parse[schema.Schema](t, `{"properties": {"price": {"type": "number"}, "id": {"type": "number", "format": "int64"}, "either": {"type": ["integer", "number"]}},
		"patternProperties": {"^n_": {"type": "integer"}}}`)
	given := golden.Parse[value.Object](t, `{"price": 12.00, "id": 12345678901234567890.0, "either": 1.50, "n_a": -0.0, "other": [1.0]}`)
	assert.Equal(t, `{"either":1.50,"id":12345678901234567890,"n_a":0,"other":[1.0],"price":12.00}`, value.JSON(s.PlainIntegers(given)))
}

func FuzzAdopt(f *testing.F) {
	for _, row := range golden.Rows(f, "testdata/generated.tsv") {
		f.Add(row[1])
	}
	f.Add(`{"$ref": "#", "anyOf": [], "type": [], "enum": [{}], "nullable": true, "exclusiveMinimum": {}, "format": []}`)
	f.Fuzz(func(t *testing.T, text string) {
		var foreign schema.Schema
		if value.Unmarshal([]byte(text), &foreign) != nil {
			t.Skip()
		}
		before := value.JSON(foreign)
		s, _ := schema.Adopt(foreign, schema.ForArguments)
		require.NoError(t, s.Check())
		require.Equal(t, before, value.JSON(foreign))
	})
}
