package company_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bridle/bridle/internal/testing/company"
)

func TestASeedGivesOneYear(t *testing.T) {
	year := company.Year(7, 30)
	assert.Equal(t, year, company.Year(7, 30))
	assert.NotEqual(t, year, company.Year(8, 30))
}

func TestTheFewestDealsHaveEveryKind(t *testing.T) {
	seen := map[company.Kind]bool{}
	for _, week := range company.Year(1, company.FewestDeals) {
		for _, invoice := range week.Invoices {
			if invoice.Error != "" {
				assert.Empty(t, invoice.Owed)
				seen[invoice.Error] = true
				continue
			}
			for _, kind := range invoice.Kinds {
				seen[kind] = true
			}
		}
	}
	for _, kind := range slices.Concat(company.Kinds, company.Errors) {
		assert.True(t, seen[kind], kind)
	}
}
