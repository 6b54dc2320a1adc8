package payables

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"github.com/bridle/bridle/internal/apps/payables/invoice"
)

// Case is an invoice and what the books know about it.
type Case struct {
	Invoice   Document  `json:"invoice"`
	Supplier  *Supplier `json:"supplier"`
	Order     *Order    `json:"order"`
	Earlier   []Earlier `json:"earlier"`
	Tolerance Tolerance `json:"tolerance"`
	// Us is our names and VAT ids. With none, the customer is not checked.
	Us    []string `json:"us"`
	Today text     `json:"today"`
}

// Tolerance is what may pass unasked. Where a percentage and an amount apply, breaking either fails.
type Tolerance struct {
	PricePercent number `json:"price_percent"` // on a line's unit price
	PriceAmount  number `json:"price_amount"`  // on a line's amount
	TotalPercent number `json:"total_percent"` // on all that is billed for an order line
	TotalAmount  number `json:"total_amount"`
	Charges      number `json:"charges"`  // freight and the like, per invoice
	Rounding     number `json:"rounding"` // in the invoice's own sums
}

// Verdict is what should happen because of a finding.
type Verdict string

// The verdicts.
const (
	Post     Verdict = "post"     // nothing: the finding is for the record
	Mismatch Verdict = "mismatch" // with the order, and no rule explains it
	Person   Verdict = "person"
	Wait     Verdict = "wait" // for goods
	Refuse   Verdict = "refuse"
)

// verdicts are in the order in which they override each other.
var verdicts = []Verdict{Post, Mismatch, Person, Wait, Refuse}

// Finding is one thing that a check noticed.
type Finding struct {
	Check    string  `json:"check"`
	Verdict  Verdict `json:"verdict"`
	Line     text    `json:"line"`
	Expected text    `json:"expected"`
	Actual   text    `json:"actual"`
	Text     string  `json:"text"`
}

// Report is the outcome of all checks.
type Report struct {
	Verdict  Verdict   `json:"verdict"`
	Reason   string    `json:"reason"` // the findings behind the verdict
	Findings []Finding `json:"findings"`
	Billed   []Billed  `json:"billed"`
	// Due is the last day for the best cash discount, or else the due date.
	Due text `json:"due"`
	// Overview is what a person who decides is shown.
	Overview Overview `json:"overview"`
}

type checker struct {
	Case
	Report
}

// Check runs every check, so that a supplier hears of all faults at once.
func Check(facts Case) Report {
	c := checker{facts, Report{Verdict: Post, Findings: []Finding{}, Billed: []Billed{}, Due: due(facts.Invoice.Invoice)}}
	c.supplier()
	c.kind()
	c.customer()
	c.date()
	c.duplicates()
	c.sums()
	c.additions()
	c.mandatoryFields()
	for _, doubt := range c.Invoice.Doubts {
		if !slices.Contains(c.Findings, doubt) {
			c.add(doubt)
		}
	}
	if c.Supplier != nil {
		c.order()
	}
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
	c.Reason = strings.Join(reasons, " ")
	c.Overview = overviewOf(c.Invoice.Invoice, c.Findings)
	return c.Report
}

func (c *checker) add(f Finding) {
	c.Findings = append(c.Findings, f)
	if slices.Index(verdicts, f.Verdict) > slices.Index(verdicts, c.Verdict) {
		c.Verdict = f.Verdict
	}
}

// note adds a finding, whose sentence may hold {expected} and {actual}.
func (c *checker) note(check string, verdict Verdict, expected, actual text, format string) {
	c.add(finding(check, verdict, expected, actual, format))
}

func finding(check string, verdict Verdict, expected, actual text, format string) Finding {
	sentence := strings.NewReplacer("{expected}", string(expected), "{actual}", string(actual)).Replace(format)
	return Finding{Check: check, Verdict: verdict, Expected: expected, Actual: actual, Text: sentence}
}

// money shows at least two decimal places, and all that matter.
func money(d decimal.Decimal) text {
	if d.Equal(d.Round(2)) {
		return text(d.StringFixed(2))
	}
	return text(d.Round(6).String())
}

// due counts a cash discount from the invoice's date, which is the earlier of the two readings.
func due(i invoice.Invoice) text {
	issued, err := time.Parse(time.DateOnly, string(i.IssueDate))
	day, best := i.DueDate, decimal.Zero
	for _, tier := range i.CashDiscounts {
		if err == nil && tier.Days != "" && tier.Percent.Value().GreaterThan(best) {
			day, best = text(issued.AddDate(0, 0, int(tier.Days.Value().IntPart())).Format(time.DateOnly)), tier.Percent.Value()
		}
	}
	return day
}
