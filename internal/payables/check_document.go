package payables

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/bridle/bridle/internal/invoice"
)

func (c *checker) supplier() {
	i := c.Invoice
	if c.Supplier == nil {
		who := strings.TrimSpace(fmt.Sprintf("%s %s", i.Seller.Name, i.Seller.VATID))
		c.note("known_supplier", Refuse, "a supplier in the master data", text(who), "The supplier {actual} is not in the master data; add it and run the invoice again.")
		return
	}
	verdict := Refuse
	if i.Payee != "" && bare(i.Payee) != bare(i.Seller.Name) { // factoring is legitimate, and so is doubting it
		verdict = Person
		c.note("payee", Person, i.Seller.Name, i.Payee, "The money is to go to {actual}, not to the supplier.")
	}
	known := text(cmp.Or(strings.Join(c.Supplier.IBANs, ", "), "none"))
	for _, iban := range i.IBANs {
		if !slices.ContainsFunc(c.Supplier.IBANs, func(ours string) bool { return bare(ours) == iban }) {
			c.note("iban", verdict, known, text(iban), "The account {actual} is not in the master data; confirm it with the supplier by a route you already know.")
		}
	}
}

func (c *checker) customer() {
	buyer := c.Invoice.Buyer
	isUs := func(ours string) bool { return bare(ours) == bare(buyer.Name) || bare(ours) == bare(buyer.VATID) }
	if len(c.Us) > 0 && buyer.Name != "" && !slices.ContainsFunc(c.Us, isUs) {
		c.note("customer", Person, text(strings.Join(c.Us, ", ")), buyer.Name, "The invoice is addressed to {actual}, not to us.")
	}
}

func (c *checker) date() {
	if c.Today != "" && day(c.Invoice.IssueDate).After(day(c.Today).AddDate(0, 1, 0)) {
		c.note("issue_date", Person, c.Today, c.Invoice.IssueDate, "The invoice is dated {actual}, over a month ahead.")
	}
}

func (c *checker) duplicates() {
	i, ours := c.Invoice, lookupOf(c.Invoice.Invoice)
	for _, earlier := range c.Earlier {
		sameTotal := earlier.Total.Value().Equal(ours.Total.Value())
		sameKind := earlier.Total.Value().IsNegative() == ours.Credit
		where := text(fmt.Sprintf("%s (%s, run %s)", earlier.Number, earlier.Status, earlier.Run))
		// With the same total, a number that differs only in its separators or by an added letter is no coincidence.
		alike := strings.HasPrefix(bare(i.Number), bare(earlier.Number)) && strings.Trim(bare(i.Number)[len(bare(earlier.Number)):], letters) == ""
		switch {
		case sameKind && numberKey(earlier.Number) == ours.Number, sameTotal && bare(earlier.Number) == bare(i.Number):
			c.note("duplicate", Refuse, "a new invoice", where, "It is a duplicate of {actual}.")
		case sameTotal && (alike || earlier.IssueDate == i.IssueDate):
			c.note("possible_duplicate", Person, "a new invoice", where, "It may be a duplicate of {actual}, which has the same total.")
		}
	}
}

const letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"

// smallInvoice is the gross amount in euros up to which section 33 UStDV asks for less.
var smallInvoice = decimal.NewFromInt(250)

// mandatoryFields applies section 14(4) UStG.
func (c *checker) mandatoryFields() {
	i := c.Invoice
	need := func(verdict Verdict, what text, stated bool) {
		// The profiles without lines come with a printed page too, where a person may find it.
		if i.Syntax == invoice.Keyed || len(i.Lines) == 0 {
			verdict = Person
		}
		if !stated && i.Syntax == invoice.Keyed {
			c.note("UStG_14", verdict, what, "", "See that the page states {expected}, which section 14 UStG requires and was not keyed in.")
		} else if !stated {
			c.note("UStG_14", verdict, what, "", "The invoice does not state {expected}, which section 14 UStG requires.")
		}
	}
	need(Refuse, "the supplier's name and address", i.Seller.Name != "" && i.Seller.Address != "")
	need(Refuse, "its date", i.IssueDate != "")
	need(Refuse, "its currency", i.Currency != "")
	need(Person, "the kind and quantity of what was supplied", len(i.Lines) > 0)
	need(Person, "the tax rate or the exemption", len(i.Taxes) > 0)
	if i.Currency == "EUR" && i.GrossTotal.Value().Abs().LessThanOrEqual(smallInvoice) {
		return
	}
	need(Refuse, "the customer's name and address", i.Buyer.Name != "" && i.Buyer.Address != "")
	need(Refuse, "the supplier's tax number or VAT id", i.Seller.VATID != "" || i.Seller.TaxNumber != "")
	need(Person, "the time of supply", i.SupplyDate != "" || i.IsCredit())
	for _, tax := range i.Taxes {
		need(Person, "why no tax is charged", tax.Rate.Value().IsPositive() || tax.Exemption != "" || tax.Category == "Z")
	}
}
