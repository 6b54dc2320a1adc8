// Package export writes posted invoices as the files that accounting takes: plain CSV, and DATEV batches.
package export

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"fmt"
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
	// SupplyDates fills DATEV's Leistungsdatum, which decides there in which month an expense falls.
	SupplyDates bool `json:"supply_dates,omitempty"`
	// Preview leaves out the DATEV batches, so that none is imported by mistake.
	Preview bool `json:"preview,omitempty"`
}

// ownDay is that of the invoice, or of the payment that has earned the discount.
func (p Posted) ownDay() field.Text {
	if p.Discount != nil {
		return p.Discount.Day
	}
	return p.Stated.IssueDate
}

// day is the one on which it is booked.
func (p Posted) day() field.Text { return max(p.ownDay(), p.OpenFrom) }

func (p Posted) isLate() bool { return p.ownDay() < p.OpenFrom }

func (p Posted) warning(text string) string {
	return fmt.Sprintf("Invoice %s from %s: %s", p.Stated.Number, p.SupplierName, text)
}

var notInFileNames = regexp.MustCompile(`[^\w-]`)

// Files returns the batch's files by name, and what the accountant must complete.
func (b Batch) Files() (files map[string][]byte, warnings []string) {
	b.Name = b.fileName()
	files, warnings = b.datev()
	if b.Preview {
		clear(files)
	}
	files[b.Name+".csv"] = b.csv()
	if slices.ContainsFunc(b.Invoices, func(p Posted) bool { return p.Bookings != nil }) || b.hasMoreDays() {
		files[b.Name+"-bookings.csv"] = b.bookingsCSV()
	}
	for _, p := range b.Invoices {
		if p.isLate() {
			warnings = append(warnings, p.warning(fmt.Sprintf("The month of %s is closed, so it is booked on %s.", p.ownDay(), p.day())))
		}
		if p.File.Size > maxOriginal {
			warnings = append(warnings, p.warning("Its original has over 20 MB, which DATEV does not take, so it is left out."))
		}
	}
	return files, warnings
}

func (b Batch) fileName() string { return notInFileNames.ReplaceAllString(b.Name, "_") }

// hasMoreDays reports whether the invoices' own dates no longer say all.
func (b Batch) hasMoreDays() bool {
	return b.SupplyDates || slices.ContainsFunc(b.Invoices, func(p Posted) bool { return p.OpenFrom != "" || p.Discount != nil })
}

// Total is what a batch books on an account in a month, gross.
type Total struct {
	Period   string       `json:"period"`
	Account  field.Text   `json:"account"`
	Tax      field.Text   `json:"tax"`
	Amount   field.Number `json:"amount"`
	Currency field.Text   `json:"currency"`
}

// Totals adds the bookings up.
func (b Batch) Totals() []Total {
	sums := map[Total]decimal.Decimal{}
	for _, p := range b.Invoices {
		bookings, _ := p.bookings(cmp.Or(b.DATEV, &DATEV{}).Settings)
		for _, booked := range bookings {
			of := Total{Period: p.day().Day().Format("2006-01"), Account: booked.Account, Tax: booked.Name, Currency: p.Stated.Currency}
			sums[of] = sums[of].Add(booked.Amount.Decimal())
		}
	}
	totals := []Total{}
	for total, sum := range sums {
		total.Amount = field.Number(field.Money(sum))
		totals = append(totals, total)
	}
	slices.SortFunc(totals, func(a, b Total) int {
		return cmp.Or(cmp.Compare(a.Period, b.Period), cmp.Compare(a.Account, b.Account), cmp.Compare(a.Tax, b.Tax), cmp.Compare(a.Currency, b.Currency))
	})
	return totals
}

// csv has a row per invoice, with a credit's amounts negative. A correction has one more, which takes its original back.
func (b Batch) csv() []byte {
	rows := [][]string{{
		"entry", "supplier", "supplier_name", "number", "issue_date", "due_date", "order", "currency",
		"net", "tax", "gross", "payable", "direct_debit", "account", "cost_centre", "note", "run", "payee", "payee_iban",
	}}
	for _, p := range b.Invoices {
		if p.Discount != nil {
			continue
		}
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
	settings, hasMoreDays := cmp.Or(b.DATEV, &DATEV{}).Settings, b.hasMoreDays()
	if hasMoreDays {
		rows[0] = append(rows[0], "booked_on", "supply_date")
	}
	for _, p := range b.Invoices {
		i := p.Stated
		bookings, _ := p.bookings(settings)
		for _, booked := range bookings {
			row := []string{
				strconv.Itoa(p.Entry), cell(p.Supplier), cell(i.Number), string(i.IssueDate), cell(booked.Part), cell(booked.Of),
				string(field.Money(booked.Amount.Decimal())), cell(i.Currency), string(booked.Rate), cell(booked.Account), cell(booked.CostCentre),
				cell(booked.Name), cell(booked.Key), strconv.FormatBool(i.IsCollected()), cell(i.PaymentReference),
			}
			if hasMoreDays {
				row = append(row, cell(p.day()), cell(i.SupplyDate))
			}
			rows = append(rows, row)
		}
	}
	return writeCSV(rows)
}

// bookings has gaps only for a posting that has left them to the export.
func (p Posted) bookings(settings booking.Settings) ([]booking.Booking, []booking.Gap) {
	bookings, gaps := []booking.Booking(p.Bookings), []booking.Gap(nil)
	if bookings == nil {
		bookings, gaps = settings.Afterwards(p.Stated, field.Text(p.Account), p.CostCentre)
	}
	if p.Discount != nil {
		bookings = settings.Discounted(bookings, p.Discount.Amount.Decimal())
	}
	return bookings, gaps
}

func cell[S ~string](text S) string { return value.Cell(string(text)) }

// writeCSV begins with a byte-order mark, which tells Excel the encoding.
func writeCSV(rows [][]string) []byte {
	content := bytes.NewBufferString("\uFEFF")
	_ = csv.NewWriter(content).WriteAll(rows) // Writing to a Buffer cannot fail.
	return content.Bytes()
}
