package export

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/internal/apps/payables/books"
	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/apps/payables/invoice"
)

func batch() Batch {
	return Batch{
		Name: "march", Created: time.Date(2026, 4, 1, 8, 0, 0, 0, time.UTC),
		DATEV: &DATEV{Adviser: 1001, Client: 1, AccountLength: 4, FirstMonth: 1, Currency: "EUR", TaxKeys: map[string]string{"19": "9", "7": "8"}, Automatic: map[string]field.Number{"3400": "19"}},
		Invoices: []Posted{
			{Posting: books.Posting{Entry: 1, Supplier: "70001", SupplierName: `=Müller "Stahl"`, Account: "4900", Note: "a;@b\nc"}, Stated: invoice.Invoice{
				Number: "-RE 1.5/a", TypeCode: "380", IssueDate: "2026-03-04", Currency: "EUR", GrossTotal: "1297.01",
				Taxes: []invoice.Tax{{Rate: "19.00", Base: "1000", Amount: "190"}, {Rate: "7", Base: "100", Amount: "7"}},
			}},
			{Posting: books.Posting{Entry: 2, Supplier: "70002", SupplierName: "Elbtal", Account: "3400"}, Stated: invoice.Invoice{
				Number: "G-2", TypeCode: "381", IssueDate: "2025-12-31", Currency: "EUR", GrossTotal: "10.7", Taxes: []invoice.Tax{{Rate: "7", Base: "10", Amount: "0.7"}},
			}},
		},
	}
}

func TestDATEV(t *testing.T) {
	files, warnings := batch().datev()
	require.Len(t, files, 2, "one for each fiscal year")

	lines := strings.Split(string(files["EXTF_march_2026.csv"]), "\r\n")
	assert.Equal(t, `"EXTF";700;21;"Buchungsstapel";13;20260401080000000;;"RE";"Bridle";"";1001;1;20260101;4;20260304;20260304;"march";"";1;0;0;"EUR";;"";;;"";;;"";""`, lines[0])
	assert.Regexp(t, `^1190,00;"S";"EUR";;;"";4900;70001;"9";0403;"RE15/a";"";;"'=M.ller ""Stahl""";;"";`, lines[2])
	assert.Contains(t, lines[2], "M\xfcller")
	assert.Regexp(t, `^107,01;"S";.*;70001;"8";`, lines[3])
	for _, line := range lines[1:4] {
		assert.Len(t, strings.Split(line, ";"), 125)
	}

	assert.Contains(t, string(files["EXTF_march_2025.csv"]), `10,70;"H";"EUR";;;"";3400;70002;"";3112;"G-2"`)
	assert.Equal(t, []string{"For -10.70 of the invoice G-2 from Elbtal, the tax (7) has no key that fits account 3400."}, warnings)

	fromJuly := batch()
	fromJuly.DATEV.FirstMonth = 7
	files, _ = fromJuly.datev()
	require.Len(t, files, 1)
	assert.Contains(t, string(files["EXTF_march_2025.csv"]), ";20250701;4;20251231;20260304;")
}

func TestNoCellOfTheCSVIsAFormula(t *testing.T) {
	assert.Equal(t, []string{
		`1,70001,"'=Müller ""Stahl""",'-RE 1.5/a,2026-03-04,,,EUR,,,1297.01,,false,4900,,a;'@b c,,,`,
		`2,70002,Elbtal,G-2,2025-12-31,,,EUR,,,-10.70,,false,3400,,,,,`,
	}, strings.Split(string(batch().csv()), "\n")[1:3])
}

func TestAnotherPayeeIsHandedOver(t *testing.T) {
	b := batch()
	b.Invoices[0].Stated.Payee, b.Invoices[0].Stated.IBANs = "Factor AG", []string{"DE63999900020000005200"}
	assert.Contains(t, string(b.csv()), ",Factor AG,DE63999900020000005200\n")
	_, warnings := b.datev()
	assert.Contains(t, strings.Join(warnings, " "), "is to be paid to Factor AG")
}
