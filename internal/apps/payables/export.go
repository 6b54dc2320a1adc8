package payables

import (
	"bytes"
	"context"
	"encoding/csv"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/bridle/bridle/activities"
	"github.com/bridle/bridle/internal/apps/payables/invoice"
	"github.com/bridle/bridle/internal/language/value"
)

// Posted is an invoice as the books hold it.
type Posted struct {
	Entry        int             `json:"entry"`
	Supplier     string          `json:"supplier"`
	SupplierName string          `json:"supplier_name"`
	Order        string          `json:"order_number"`
	Account      string          `json:"account"`
	CostCentre   string          `json:"cost_centre"`
	Note         string          `json:"note"`
	Run          string          `json:"run"`
	Stated       invoice.Invoice `json:"stated"`
}

// Batch is what is handed over to accounting at once.
type Batch struct {
	Invoices []Posted  `json:"invoices"`
	Name     string    `json:"batch"`
	Created  time.Time `json:"created"`
	DATEV    *DATEV    `json:"datev"`
}

// Handover is a batch's files.
type Handover struct {
	Files []activities.File `json:"files"`
	// Warnings is what the accountant must complete.
	Warnings []string `json:"warnings"`
}

var notInFileNames = regexp.MustCompile(`[^\w-]`)

func export(ctx context.Context, call activities.Call, batch Batch) (Handover, error) {
	batch.Name = notInFileNames.ReplaceAllString(batch.Name, "_")
	files, warnings := batch.datev()
	files[batch.Name+".csv"] = batch.csv()

	handover := Handover{Warnings: warnings}
	for _, name := range value.Keys(files) {
		file, err := call.WriteFile(ctx, name, files[name])
		if err != nil {
			return Handover{}, err
		}
		handover.Files = append(handover.Files, file)
	}
	return handover, nil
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
		amount := func(n number) string {
			if n == "" {
				return ""
			}
			return string(money(i.Signed(n)))
		}
		var payee, account string
		if hasOtherPayee(i) {
			payee, account = value.Cell(string(i.Payee)), strings.Join(i.IBANs, " ")
		}
		rows = append(rows, []string{
			strconv.Itoa(p.Entry), value.Cell(p.Supplier), value.Cell(p.SupplierName), value.Cell(string(i.Number)), string(i.IssueDate), string(i.DueDate),
			value.Cell(p.Order), value.Cell(string(i.Currency)), amount(i.NetTotal), amount(i.TaxTotal), amount(i.GrossTotal), amount(i.Payable),
			strconv.FormatBool(i.DirectDebit), value.Cell(p.Account), value.Cell(p.CostCentre), value.Cell(p.Note), value.Cell(p.Run), payee, account,
		})
	}
	_ = table.WriteAll(rows) // a Buffer takes everything
	return content.Bytes()
}
