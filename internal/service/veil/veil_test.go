package veil_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bridle/bridle/internal/language/schema"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
	"github.com/bridle/bridle/internal/service/veil"
	"github.com/bridle/bridle/internal/testing/golden"
)

func knowing(t *testing.T, data string) *veil.Veil {
	t.Helper()
	v := veil.New([]string{"salary", "iban", "code", "slip"})
	v.Learn(golden.Parse[value.Object](t, data))
	return v
}

func TestAValueIsHiddenHoweverATextSpellsIt(t *testing.T) {
	v := knowing(t, `{"who": "Erika", "pay": [{"salary": 87654.50}], "iban": "DE02 1203 0000", "code": "B7"}`)
	for text, seen := range map[string]string{
		"Erika gets 87654.5":              "Erika gets •••",
		"87,654.50 or 87.654,50 EUR":      "••• or ••• EUR",
		"-87654.500":                      "-•••",
		"[1,87654.5]":                     "[•••]",
		"187654.5 and 87654.55":           "187654.5 and 87654.55",
		"to DE0212030000, de02 1203 0000": "to •••, •••",
		"/pay?to=DE02+1203+0000":          "/pay?to=•••",
		"cut at DE02 12…":                 "cut at •••…",
		"grade B7, not B77":               "grade •••, not B77",
	} {
		assert.Equal(t, seen, veil.Over(v, text))
	}
}

func TestEveryPartOfATaskIsCoveredAndTheOriginalKept(t *testing.T) {
	v := knowing(t, `{"salary": 87654}`)
	copied := func() value.Object { return value.Object{"amount": value.Whole(87654), "who": "Erika"} }
	task := wire.Task{
		ID: "t-1", Kind: wire.ApprovalTask, Title: "Pay 87654", Args: copied(), Show: []any{copied()}, Prefill: copied(),
		About:    wire.About{Title: "Raise to 87654", Labels: map[string]string{"pay": "87654", "salary": "about 88k"}},
		Sources:  []wire.Source{{Tool: "hr.pay", Args: copied()}},
		Error:    &wire.Failure{Message: "87654 is much", Misses: []wire.Miss{{Field: "amount", Text: "not 87654"}}},
		Schema:   schema.Object(value.Object{"amount": value.Object{"type": "number", "default": value.Whole(87654)}}, "amount"),
		Decision: &wire.Decision{By: "anna", Reason: "87654 is fair", Input: copied()},
	}
	before := value.JSON(task)

	seen := veil.Over(v, task)
	assert.NotContains(t, value.JSON(seen), "87654")
	assert.Equal(t, value.Object{"amount": veil.Hidden, "who": "Erika"}, seen.Args)
	assert.Equal(t, map[string]string{"pay": veil.Hidden, "salary": veil.Hidden}, seen.About.Labels)
	assert.Equal(t, []string{"amount"}, seen.Schema.Required())
	assert.Equal(t, before, value.JSON(task))
}

func TestASensitiveFileIsHiddenWhereverItStands(t *testing.T) {
	slip := value.File{Name: "slip.pdf", Size: 3, SHA256: strings.Repeat("a", 64)}
	other := value.File{Name: "form.pdf", Size: 3, SHA256: strings.Repeat("b", 64)}
	v := knowing(t, value.JSON(value.Object{"slip": slip.Value()}))
	assert.Equal(t, []any{veil.Hidden, other.Value()}, veil.Over(v, []any{slip.Value(), other.Value()}))
	assert.True(t, v.HidesFile(slip.SHA256))
	assert.False(t, v.HidesFile(other.SHA256))
}

func TestAVeilThatLacksSomeValuesHidesEveryOne(t *testing.T) {
	v := knowing(t, `{}`)
	v.HideAll()
	seen := veil.Over(v, wire.Run{ID: "r", Workflow: "raise", Status: wire.Completed, Input: value.Object{"who": "Erika"}, Result: true})
	assert.Equal(t, wire.Run{ID: "r", Workflow: "raise", Status: wire.Completed, Input: value.Object{"who": veil.Hidden}, Result: veil.Hidden}, seen)
}

func TestWithoutFieldsNothingIsHidden(t *testing.T) {
	assert.Equal(t, "87654", veil.Over(veil.New(nil), "87654"))
}
