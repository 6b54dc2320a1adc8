// Package export writes posted invoices as the files that accounting takes: plain CSV, and DATEV batches.
package export

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"github.com/bridle/bridle/internal/apps/payables/booking"
	"github.com/bridle/bridle/internal/apps/payables/books"
	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/apps/payables/invoice"
	"github.com/bridle/bridle/internal/language/value"
)

// Posted is an invoice as the books hand it over.
type Posted struct {
	books.Posting
	Stated invoice.Invoice `json:"stated"`
	// Replaces is the invoice that a correction has reversed.
	Replaces *invoice.Invoice `json:"replaces,omitempty"`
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
	if slices.ContainsFunc(b.Invoices, func(p Posted) bool { return p.Bookings != nil }) {
		files[b.Name+"-bookings.csv"] = b.bookingsCSV()
	}
	return files, warnings
}

// csv has a row per invoice, with a credit's amounts negative. A correction has one more, which takes its original back.
func (b Batch) csv() []byte {
	rows := [][]string{{
		"entry", "supplier", "supplier_name", "number", "issue_date", "due_date", "order", "currency",
		"net", "tax", "gross", "payable", "direct_debit", "account", "cost_centre", "note", "run", "payee", "payee_iban",
	}}
	for _, p := range b.Invoices {
		if p.Replaces != nil {
			reversal := p
			reversal.Stated, reversal.Note = *p.Replaces, "reversed by "+p.Stated.Number
			rows = append(rows, reversal.csvRow(decimal.NewFromInt(-1)))
		}
		rows = append(rows, p.csvRow(decimal.NewFromInt(1)))
	}
	return writeCSV(rows)
}

func (p Posted) csvRow(sign decimal.Decimal) []string {
	i := p.Stated
	amount := func(n field.Number) string {
		if n == "" {
			return ""
		}
		return string(field.Money(i.Signed(n).Mul(sign)))
	}
	var payee, account string
	if i.HasOtherPayee() {
		payee, account = cell(i.Payee), strings.Join(i.IBANs, " ")
	}
	return []string{
		strconv.Itoa(p.Entry), cell(p.Supplier), cell(p.SupplierName), cell(i.Number), string(i.IssueDate), string(i.Due()),
		cell(p.Order), cell(i.Currency), amount(i.NetTotal), amount(i.TaxTotal), amount(i.GrossTotal), amount(i.Payable),
		strconv.FormatBool(i.DirectDebit), cell(p.Account), cell(p.CostCentre), cell(p.Note), cell(p.Run), payee, account,
	}
}

// bookingsCSV has what the DATEV batches have, for any other program.
func (b Batch) bookingsCSV() []byte {
	rows := [][]string{{
		"entry", "supplier", "number", "issue_date", "part", "takes_back", "amount", "currency", "exchange_rate",
		"account", "cost_centre", "tax", "tax_key", "collected", "payment_reference",
	}}
	settings := cmp.Or(b.DATEV, &DATEV{}).Settings
	for _, p := range b.Invoices {
		i := p.Stated
		bookings, _ := p.bookings(settings)
		for _, booked := range bookings {
			rows = append(rows, []string{
				strconv.Itoa(p.Entry), cell(p.Supplier), cell(i.Number), string(i.IssueDate), cell(booked.Part), cell(booked.Of),
				string(field.Money(booked.Amount.Decimal())), cell(i.Currency), string(booked.Rate), cell(booked.Account), cell(booked.CostCentre),
				cell(booked.Name), cell(booked.Key), strconv.FormatBool(i.IsCollected()), cell(i.PaymentReference),
			})
		}
	}
	return writeCSV(rows)
}

// bookings has gaps only for a posting that has left them to the export.
func (p Posted) bookings(settings booking.Settings) ([]booking.Booking, []booking.Gap) {
	if p.Bookings != nil {
		return p.Bookings, nil
	}
	return settings.Afterwards(p.Stated, field.Text(p.Account), p.CostCentre)
}

func cell[S ~string](text S) string { return value.Cell(string(text)) }

// writeCSV begins with a byte-order mark, which tells Excel the encoding.
func writeCSV(rows [][]string) []byte {
	content := bytes.NewBufferString("\uFEFF")
	_ = csv.NewWriter(content).WriteAll(rows) // Writing to a Buffer cannot fail.
	return content.Bytes()
}
