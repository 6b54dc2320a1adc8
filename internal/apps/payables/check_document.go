package payables

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/shopspring/decimal"

	"github.com/bridle/bridle/internal/apps/payables/invoice"
)

func (c *checker) supplier() {
	i := c.Invoice
	if c.Supplier == nil {
		who := strings.TrimSpace(fmt.Sprintf("%s %s", i.Seller.Name, i.Seller.VATID))
		c.note("known_supplier", Refuse, "a supplier in the master data", text(who), "The supplier {actual} is not in the master data, or shares its name there; add it with its VAT id, and run the invoice again.")
		return
	}
	verdict := Refuse
	if hasOtherPayee(i.Invoice) { // factoring is legitimate, and so is doubting it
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

func hasOtherPayee(i invoice.Invoice) bool {
	return i.Payee != "" && bare(i.Payee) != bare(i.Seller.Name)
}

// kind lets only a plain or a partial invoice pass. Any other may bill what another document does too.
func (c *checker) kind() {
	switch i := c.Invoice; {
	case i.IsCredit():
	case i.Corrects != "":
		c.note("correction", Person, "", i.Corrects, "It refers to invoice {actual}; see that the two are not both paid.")
	case i.TypeCode != "380" && i.TypeCode != "326":
		c.note("type_code", Person, "380", i.TypeCode, "Its type is {actual}, not that of an ordinary invoice; see that nothing is paid twice.")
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
		sameCharacters := bare(earlier.Number) == bare(i.Number)
		switch {
		case sameKind && numberKey(earlier.Number) == ours.Number, sameTotal && sameCharacters:
			c.note("duplicate", Refuse, "a new invoice", where, "It is a duplicate of {actual}.")
		case sameTotal && (stem(earlier.Number) == stem(i.Number) || earlier.IssueDate == i.IssueDate):
			c.note("possible_duplicate", Person, "a new invoice", where, "It may be a duplicate of {actual}, which has the same total.")
		case sameKind && sameCharacters: // or 1-23 and 12-3
			c.note("possible_duplicate", Person, "a new invoice", where, "It may be a duplicate of {actual}, whose number differs only in its separators.")
		}
	}
}

// stem leaves out the letters that are added to a number to get a copy past a duplicate check.
func stem[S ~string](number S) string { return strings.TrimRightFunc(bare(number), unicode.IsLetter) }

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
