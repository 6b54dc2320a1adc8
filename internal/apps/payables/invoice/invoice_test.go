package invoice_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bridle/bridle/definitions"
	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/apps/payables/invoice"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/testing/testkit"
)

// stated is a line of expected.jsonl.
type stated struct {
	File      string       `json:"file"`
	Syntax    field.Text   `json:"syntax"`
	TypeCode  field.Text   `json:"type_code"`
	Number    field.Text   `json:"number"`
	IssueDate field.Text   `json:"issue_date"`
	Currency  field.Text   `json:"currency"`
	Seller    field.Text   `json:"seller_name"`
	VATID     field.Text   `json:"seller_vat_id"`
	Order     field.Text   `json:"order_reference"`
	Lines     int          `json:"line_count"`
	Net       field.Number `json:"net_total"`
	Tax       field.Number `json:"tax_total"`
	Gross     field.Number `json:"gross_total"`
	Payable   field.Number `json:"payable"`
	IBAN      string       `json:"iban"`
}

func statedBy(t *testing.T, file string, content []byte) stated {
	t.Helper()
	i, _, err := invoice.Read(t.Context(), content)
	require.NoError(t, err, file)
	return stated{
		file, i.Syntax, i.TypeCode, i.Number, i.IssueDate, i.Currency, i.Seller.Name, i.Seller.VATID, i.OrderReference,
		len(i.Lines), i.NetTotal, i.TaxTotal, i.GrossTotal, i.Payable, append(i.IBANs, "")[0],
	}
}

func TestSampleInvoices(t *testing.T) {
	for _, want := range []stated{
		{
			"1-clean.xml", "ubl", "380", "NR-2026-0412", "2026-11-03", "EUR", "Nordrohr Stahl GmbH", "DE999000101", "PO-1001",
			2, "3300.00", "627.00", "3927.00", "3927.00", "DE46999900010000004100",
		},
		{
			"2-clean-part-delivery.xml", "cii", "380", "88231", "2026-11-05", "EUR", "Polsterstoffe Elbtal KG", "DE999000202", "PO-1002",
			1, "1840.00", "349.60", "2189.60", "2189.60", "DE63999900020000005200",
		},
		{
			"3-within-tolerance.xml", "ubl", "380", "R/26/7730", "2026-11-06", "EUR", "Rollen & Beschläge Südwest GmbH", "DE999000303", "PO-1003",
			1, "1955.00", "371.45", "2326.45", "2326.45", "DE80999900030000006300",
		},
	} {
		content, err := fs.ReadFile(definitions.BuiltIn(), "samples/"+want.File)
		require.NoError(t, err)
		assert.Equal(t, want, statedBy(t, want.File, content))
	}
}

func TestAnAccountIsNeverDropped(t *testing.T) {
	content, err := os.ReadFile("testdata/cii.xml")
	require.NoError(t, err)
	iban := regexp.MustCompile(`<(\w+:)?IBANID>.*IBANID>`)
	for account, want := range map[string][]string{
		"<IBANID>DE46 9999</IBANID>":                                                 {"DE46 9999"},
		"<ProprietaryID>4100</ProprietaryID>":                                        {"4100"},
		"<IBANID>DE46999900010000004100</IBANID><ProprietaryID>4100</ProprietaryID>": {},
	} {
		assert.Equal(t, want, read(t, iban.ReplaceAllString(string(content), account)).OtherAccounts, account)
	}
}

func TestPublicInvoices(t *testing.T) {
	needPDF(t)
	dir := testkit.Shared(t, "data/invoices")
	expected, err := os.ReadFile(filepath.Join(dir, "expected.jsonl"))
	require.NoError(t, err)
	count := 0
	for line := range strings.Lines(string(expected)) {
		var want stated
		require.NoError(t, value.Unmarshal([]byte(line), &want))
		if want.Syntax == invoice.Unread {
			continue
		}
		count++
		content, err := os.ReadFile(filepath.Join(dir, want.File))
		require.NoError(t, err)
		assert.Equal(t, want, statedBy(t, want.File, content))
		for _, unhandled := range read(t, string(content)).Unhandled {
			assert.NotContains(t, unhandled.Name, "<", "%s has an element that the terms lack", want.File)
		}
	}
	assert.Equal(t, 66, count)
}
