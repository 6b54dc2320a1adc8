// Package check compares an invoice with the law, its supplier, earlier invoices and its order.
// It reaches no database, and is handed what the books or an ERP say. Each check is a method
// of checker that notes findings, and the gravest of their verdicts is the invoice's.
//
// An invoice passes only if all in it is accounted for. Package invoice lists what no check takes into account.
package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bridle/bridle/internal/apps/payables/booking"
	"github.com/bridle/bridle/internal/apps/payables/books"
	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/protocol/message"
)

// Case is an invoice and what the books know about it.
type Case struct {
	Invoice Document `json:"invoice"`
	// SetAside is the XML of a PDF whose page was keyed in instead.
	SetAside *SetAside          `json:"set_aside,omitempty"`
	Supplier *books.Supplier    `json:"supplier,omitempty"`
	Orders   []books.OrderState `json:"orders,omitempty"`
	// Order stands in for Orders where the books are asked for one order only.
	Order     *books.OrderState `json:"order,omitempty"`
	Earlier   []books.Earlier   `json:"earlier"`
	History   books.History     `json:"history,omitzero"`
	Coding    Coding            `json:"coding,omitzero"`
	Tolerance Tolerance         `json:"tolerance"`
	// Accounting is missing where the bookings are left to the export. Account is for a supplier that has none.
	Accounting *booking.Settings `json:"accounting,omitempty" schema:"open"`
	Account    field.Text        `json:"account,omitempty"`
	// Us is our names, VAT ids and IBANs. With none, the customer is not checked.
	Us    []string   `json:"us,omitempty"`
	Today field.Text `json:"today,omitempty" schema:"date"`
}

// Tolerance is what may pass unasked. Where a percentage and an amount apply, breaking either fails.
type Tolerance struct {
	PricePercent field.Number `json:"price_percent"` // on a line's unit price
	PriceAmount  field.Number `json:"price_amount"`  // on a line's amount
	TotalPercent field.Number `json:"total_percent"` // on all that is billed for an order line
	TotalAmount  field.Number `json:"total_amount"`
	// QuantityPercent may be delivered beyond the order, and WeightPercent of a weight or a volume be billed beyond the receipt.
	QuantityPercent field.Number `json:"quantity_percent"`
	WeightPercent   field.Number `json:"weight_percent"`
	Charges         field.Number `json:"charges"`  // freight and the like, per invoice
	Rounding        field.Number `json:"rounding"` // in the invoice's own sums
}

// Report is the outcome of all checks.
type Report struct {
	Verdict  Verdict        `json:"verdict"`
	Reason   string         `json:"reason"` // the findings behind the verdict
	Findings []Finding      `json:"findings"`
	Billed   []books.Billed `json:"billed"`
	Claim    books.Claim    `json:"claim"`
	// Account is the posting's.
	Account  field.Text        `json:"account"`
	Bookings []booking.Booking `json:"bookings"`
	// IsCopy is set for a certain duplicate, and WithoutOrder if no order of any kind covers what is owed.
	IsCopy       bool `json:"is_copy"`
	WithoutOrder bool `json:"without_order"`
	// WaitsFor is an order whose goods are still to come.
	WaitsFor field.Text `json:"waits_for"`
	// Due is the last day for the best cash discount, or else the due date.
	Due field.Text `json:"due"`
	// PayBy is the due date, and DiscountBy that last day, if there is a discount.
	PayBy      field.Text `json:"pay_by"`
	DiscountBy field.Text `json:"discount_by"`
	Overview   Overview   `json:"overview"`
	Sheet      Sheet      `json:"sheet" schema:"whole"`
}

type checker struct {
	Case `json:"-"` // A checker is never encoded, and both have an account.
	Report
	orders   orderBook
	booking  booking.Request
	accepted map[findingID]bool
	matched  map[int]*slot // by the place of the invoice's line
}

// Invoice runs every check, so that a supplier hears of all faults at once.
func Invoice(facts Case) Report {
	i := facts.Invoice.Invoice
	c := checker{Case: facts, orders: orderBookOf(facts), accepted: facts.Coding.acceptedIDs(), Report: Report{
		Verdict: Post, Findings: []Finding{}, Billed: []books.Billed{}, Bookings: []booking.Booking{},
		Due: cmp.Or(lastDayOfDiscount(i), i.Due()), PayBy: i.Due(), DiscountBy: lastDayOfDiscount(i),
		Claim: books.Claim{Kind: books.KindOf(i), Orders: []books.OrderClaim{}, Deducts: []string{}, Besides: []string{}},
	}}
	c.supplier()
	c.accounts()
	c.kind()
	c.customer()
	c.dates()
	c.original()
	c.duplicates()
	c.rejections()
	c.sums()
	c.additions()
	c.advances()
	c.payment()
	c.mandatoryFields()
	c.format()
	c.unhandled()
	c.doubts()
	if c.Supplier != nil {
		if !c.standingOrder() {
			c.order()
		}
		c.bookings()
	}
	c.Reason = c.reason()
	c.Overview, c.Sheet = overviewOf(i, c.Findings), c.sheet()
	return c.Report
}

func (c *checker) add(f Finding) {
	if f.Params == nil {
		f.Params = message.Params{}
	}
	f.Accepted = f.Needs == "" && f.Verdict != Refuse && c.accepted[f.id()]
	c.Findings = append(c.Findings, f)
	if !f.Accepted && slices.Index(Verdicts, f.Verdict) > slices.Index(Verdicts, c.Verdict) {
		c.Verdict = f.Verdict
	}
}

// need notes a finding that a yes does not settle. The person has to fill in a field of the Answer.
func (c *checker) need(check, answer string, m message.Message) {
	finding := newFinding(check, Person, "", "", m)
	if c.Accounting != nil { // The workflow of release 1 gives none, and its form has no such field.
		finding.Needs = answer
	}
	c.add(finding)
}

func (c *checker) note(check string, verdict Verdict, expected, actual field.Text, m message.Message) {
	c.add(newFinding(check, verdict, expected, actual, m))
}

// doubts adds the findings from keying in that no check has found again.
func (c *checker) doubts() {
	for _, doubt := range c.Invoice.Doubts {
		if !slices.ContainsFunc(c.Findings, func(f Finding) bool { return f.id() == doubt.id() }) {
			c.add(doubt)
		}
	}
}

func (c *checker) reason() string {
	const shown = 5
	var reasons []string
	for _, finding := range c.Findings {
		if finding.Verdict == c.Verdict && c.Verdict != Post && !finding.Accepted {
			reasons = append(reasons, finding.Text)
		}
	}
	if more := len(reasons) - shown; more > 0 {
		reasons = append(reasons[:shown], fmt.Sprintf("And %d more.", more))
	}
	return strings.Join(reasons, " ")
}
