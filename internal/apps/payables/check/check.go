// Package check compares an invoice with the law, its supplier, earlier invoices and its order.
// It reaches no database, and is handed what the books or an ERP say. Each check is a method
// of checker that notes findings, and the gravest of their verdicts is the invoice's.
package check

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"github.com/bridle/bridle/activities"
	"github.com/bridle/bridle/internal/apps/payables/books"
	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/apps/payables/invoice"
	"github.com/bridle/bridle/internal/protocol/message"
)

// Case is an invoice and what the books know about it.
type Case struct {
	Invoice   Document        `json:"invoice"`
	Supplier  *books.Supplier `json:"supplier,omitempty"`
	Order     *books.Order    `json:"order,omitempty"`
	Earlier   []books.Earlier `json:"earlier"`
	Tolerance Tolerance       `json:"tolerance"`
	// Us is our names and VAT ids. With none, the customer is not checked.
	Us    []string   `json:"us,omitempty"`
	Today field.Text `json:"today,omitempty" schema:"date"`
}

// Document is an invoice as it was read, with what is needed to look it up in the books.
type Document struct {
	invoice.Invoice
	Lookup invoice.Lookup `json:"lookup"`

	// A PDF without XML has its text or, if it is a scan, an image of each page.
	Text  field.Text        `json:"text"`
	Pages []activities.File `json:"pages"`
	// Doubts is where what was keyed in disagrees with itself or with the text.
	Doubts []Finding `json:"doubts"`
}

// DocumentOf returns a document with no printout and no doubts.
func DocumentOf(i invoice.Invoice) Document {
	return Document{Invoice: i, Lookup: invoice.LookupOf(i), Pages: []activities.File{}, Doubts: []Finding{}}
}

// Tolerance is what may pass unasked. Where a percentage and an amount apply, breaking either fails.
type Tolerance struct {
	PricePercent field.Number `json:"price_percent"` // on a line's unit price
	PriceAmount  field.Number `json:"price_amount"`  // on a line's amount
	TotalPercent field.Number `json:"total_percent"` // on all that is billed for an order line
	TotalAmount  field.Number `json:"total_amount"`
	Charges      field.Number `json:"charges"`  // freight and the like, per invoice
	Rounding     field.Number `json:"rounding"` // in the invoice's own sums
}

// Report is the outcome of all checks.
type Report struct {
	Verdict  Verdict        `json:"verdict"`
	Reason   string         `json:"reason"` // the findings behind the verdict
	Findings []Finding      `json:"findings"`
	Billed   []books.Billed `json:"billed"`
	// Due is the last day for the best cash discount, or else the due date.
	Due field.Text `json:"due"`
	// Overview is what a person who decides is shown.
	Overview Overview `json:"overview"`
}

type checker struct {
	Case
	Report
}

// Invoice runs every check, so that a supplier hears of all faults at once.
func Invoice(facts Case) Report {
	c := checker{facts, Report{Verdict: Post, Findings: []Finding{}, Billed: []books.Billed{}, Due: due(facts.Invoice.Invoice)}}
	c.supplier()
	c.accounts()
	c.kind()
	c.customer()
	c.date()
	c.duplicates()
	c.sums()
	c.additions()
	c.mandatoryFields()
	c.doubts()
	if c.Supplier != nil {
		c.order()
	}
	c.Reason = c.reason()
	c.Overview = overviewOf(c.Invoice.Invoice, c.Findings)
	return c.Report
}

func (c *checker) add(f Finding) {
	if f.Params == nil {
		f.Params = message.Params{}
	}
	c.Findings = append(c.Findings, f)
	if slices.Index(Verdicts, f.Verdict) > slices.Index(Verdicts, c.Verdict) {
		c.Verdict = f.Verdict
	}
}

func (c *checker) note(check string, verdict Verdict, expected, actual field.Text, m message.Message) {
	c.add(newFinding(check, verdict, expected, actual, m))
}

// doubts adds the findings from keying in that no check has found again.
func (c *checker) doubts() {
	for _, doubt := range c.Invoice.Doubts {
		if !slices.ContainsFunc(c.Findings, doubt.isSameAs) {
			c.add(doubt)
		}
	}
}

func (c *checker) reason() string {
	const shown = 5
	var reasons []string
	for _, finding := range c.Findings {
		if finding.Verdict == c.Verdict && c.Verdict != Post {
			reasons = append(reasons, finding.Text)
		}
	}
	if more := len(reasons) - shown; more > 0 {
		reasons = append(reasons[:shown], fmt.Sprintf("And %d more.", more))
	}
	return strings.Join(reasons, " ")
}

// due counts a cash discount's days from the invoice's date. They may be meant from its arrival, but that is never earlier.
func due(i invoice.Invoice) field.Text {
	issued, err := time.Parse(time.DateOnly, string(i.IssueDate))
	day, best := i.DueDate, decimal.Zero
	for _, tier := range i.CashDiscounts {
		if err == nil && tier.Days != "" && tier.Percent.Decimal().GreaterThan(best) {
			day, best = field.Text(issued.AddDate(0, 0, int(tier.Days.Decimal().IntPart())).Format(time.DateOnly)), tier.Percent.Decimal()
		}
	}
	return day
}
