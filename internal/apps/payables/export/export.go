// Package export writes posted invoices as the files that accounting takes: plain CSV, and DATEV batches.
package export

import (
	"bytes"
	"encoding/csv"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/bridle/bridle/internal/apps/payables/books"
	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/apps/payables/invoice"
	"github.com/bridle/bridle/internal/language/value"
)

// Posted is an invoice as the books hand it over.
type Posted struct {
	books.Posting
	Stated invoice.Invoice `json:"stated"`
}

// Batch is what is handed over to accounting at once.
type Batch struct {
	Invoices []Posted  `json:"invoices"`
	Name     string    `json:"batch"`
	Created  time.Time `json:"created"`
	DATEV    *DATEV    `json:"datev,omitempty" schema:"open"`
}

var notInFileNames = regexp.MustCompile(`[^\w-]`)

// Files returns the batch's files by name, and what the accountant must complete.
func (b Batch) Files() (files map[string][]byte, warnings []string) {
	b.Name = notInFileNames.ReplaceAllString(b.Name, "_")
	files, warnings = b.datev()
	files[b.Name+".csv"] = b.csv()
	return files, warnings
}

// csv has a row per invoice, with a credit's amounts negative. The byte-order mark tells Excel the encoding.
func (b Batch) csv() []byte {
	content := bytes.NewBufferString("\uFEFF")
	table := csv.NewWriter(content)
	rows := [][]string{{
		"entry", "supplier", "supplier_name", "number", "issue_date", "due_date", "order", "currency",
		"net", "tax", "gross", "payable", "direct_debit", "account", "cost_centre", "note", "run", "payee", "payee_iban",
	}}
	for _, p := range b.Invoices {
		i := p.Stated
		amount := func(n field.Number) string {
			if n == "" {
				return ""
			}
			return string(field.Money(i.Signed(n)))
		}
		var payee, account string
		if i.HasOtherPayee() {
			payee, account = value.Cell(string(i.Payee)), strings.Join(i.IBANs, " ")
		}
		rows = append(rows, []string{
			strconv.Itoa(p.Entry), value.Cell(p.Supplier), value.Cell(p.SupplierName), value.Cell(string(i.Number)), string(i.IssueDate), string(i.DueDate),
			value.Cell(string(p.Order)), value.Cell(string(i.Currency)), amount(i.NetTotal), amount(i.TaxTotal), amount(i.GrossTotal), amount(i.Payable),
			strconv.FormatBool(i.DirectDebit), value.Cell(p.Account), value.Cell(string(p.CostCentre)), value.Cell(string(p.Note)), value.Cell(p.Run), payee, account,
		})
	}
	_ = table.WriteAll(rows) // Writing to a Buffer cannot fail.
	return content.Bytes()
}
