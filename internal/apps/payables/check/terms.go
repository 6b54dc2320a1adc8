package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/bridle/bridle/internal/apps/payables/books"
	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/apps/payables/invoice"
	"github.com/bridle/bridle/internal/protocol/message"
)

// ordinaryTypes are the codes of UNTDID 1001 for an invoice, a partial one, a corrected one, and the final ones of a construction.
var ordinaryTypes = []field.Text{"380", "326", "384", "876", "877"}

func (c *checker) kind() {
	i := c.Invoice
	if !i.IsCredit() && !i.IsAdvance() && !slices.Contains(ordinaryTypes, i.TypeCode) {
		c.note("type_code", Person, "380", i.TypeCode,
			message.New("unusual_invoice_type", "Its type is {type}, not that of an ordinary invoice; see that nothing is paid twice.", i.TypeCode))
	}
	if i.Test {
		c.note("test", Person, "", "", message.New("test_invoice", "It is marked as a test."))
	}
}

// taxedWhenPaid has the codes for that in UBL and in CII.
var taxedWhenPaid = []field.Text{"432", "72"}

func (c *checker) dates() {
	i := c.Invoice
	if c.Today != "" && i.IssueDate.Day().After(c.Today.Day().AddDate(0, 1, 0)) {
		c.note("issue_date", Person, c.Today, i.IssueDate, message.New("dated_ahead", "The invoice is dated {date}, over a month ahead.", i.IssueDate))
	}
	if i.DueDate != "" && i.DueDate < i.IssueDate && i.Owed().IsPositive() && c.Claim.Kind != books.Correction {
		c.note("due_date", Person, i.IssueDate, i.DueDate, message.New("due_before_issue", "It was due on {date}, before it was written.", i.DueDate))
	}
	inMonthOf := func(day field.Text) bool { return day.Day().Format("2006-01") == i.TaxPoint.Day().Format("2006-01") }
	if i.TaxPoint != "" && !inMonthOf(i.IssueDate) && !inMonthOf(i.SupplyDate) {
		c.note("tax_point", Person, i.IssueDate, i.TaxPoint,
			message.New("other_tax_point", "Its tax arises on {date}, in another month than it was written or supplied.", i.TaxPoint))
	}
	if slices.Contains(taxedWhenPaid, i.TaxPointCode) {
		c.note("tax_point", Person, "", i.TaxPointCode, message.New("taxed_when_paid", "Its tax arises only when it is paid."))
	}
}

func (c *checker) payment() {
	i := c.Invoice
	if i.ThirdParty != "" {
		amount := field.Money(i.Signed(i.ThirdParty))
		c.note("third_party", Person, "", amount, message.New("third_party_payment", "It collects {amount} for others, which no order covers.", amount))
	}
	if len(i.Means) == 0 || !i.Owed().IsPositive() {
		return
	}
	means := field.Text(strings.Trim(fmt.Sprint(i.Means), "[]"))
	switch only := i.Means[0]; {
	case len(i.Means) > 1:
		c.note("payment_means", Person, "one way of paying", means, message.New("several_means", "It names several ways of paying ({means}); see that it is paid once.", means))
	case i.IsCollected():
		c.note("payment_means", Post, "", means, message.New("collected", "The supplier collects it ({means}), so it must not be paid again.", means))
	case only != invoice.Transfer:
		c.note("payment_means", Person, "a transfer", means, message.New("unusual_means", "Its way of paying (code {means}) is no transfer, card or direct debit.", means))
	}
}

func (c *checker) unhandled() {
	for _, stated := range c.Invoice.Unhandled {
		c.note("unhandled", Person, field.Text(stated.Name), field.Text(stated.Value),
			message.New("term_not_handled", "No check takes this into account: {term}, stated as {value:q}.", stated.Name, stated.Value))
	}
}

// lastDayOfDiscount counts a cash discount's days from the invoice's date. They may be meant from its arrival, but that is never earlier.
func lastDayOfDiscount(i invoice.Invoice) (day field.Text) {
	best := decimal.Zero
	for _, tier := range i.CashDiscounts {
		if i.IssueDate != "" && tier.Days != "" && tier.Percent.Decimal().GreaterThan(best) {
			day, best = i.DaysAfterIssue(tier.Days), tier.Percent.Decimal()
		}
	}
	return day
}
