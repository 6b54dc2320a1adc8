package invoice_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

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
		i, _, err := invoice.Read(t.Context(), content)
		require.NoError(t, err, want.File)
		assert.Equal(t, want, stated{
			want.File, i.Syntax, i.TypeCode, i.Number, i.IssueDate, i.Currency, i.Seller.Name, i.Seller.VATID, i.OrderReference,
			len(i.Lines), i.NetTotal, i.TaxTotal, i.GrossTotal, i.Payable, append(i.IBANs, "")[0],
		})
	}
	assert.Equal(t, 66, count)
}
