package check

import (
	"cmp"

	"github.com/shopspring/decimal"

	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/apps/payables/invoice"
	"github.com/bridle/bridle/internal/protocol/message"
)

// smallInvoice is the gross amount in euros up to which section 33 UStDV asks for less.
var smallInvoice = decimal.NewFromInt(250)

func isSmall(i invoice.Invoice) bool {
	return i.Currency == "EUR" && i.GrossTotal.Decimal().Abs().LessThanOrEqual(smallInvoice)
}

// mandatoryFields applies section 14(4) UStG.
func (c *checker) mandatoryFields() {
	i := c.Invoice
	c.require(Refuse, "seller", "the supplier's name and address", i.Seller.Name != "" && i.Seller.Address != "")
	c.require(Refuse, "issue_date", "its date", i.IssueDate != "")
	c.require(Refuse, "currency", "its currency", i.Currency != "")
	c.require(Person, "lines", "the kind and quantity of what was supplied", len(i.Lines) > 0)
	c.require(Person, "taxes", "the tax rate or the exemption", len(i.Taxes) > 0)
	if isSmall(i.Invoice) {
		return
	}
	c.require(Refuse, "buyer", "the customer's name and address", i.Buyer.Name != "" && i.Buyer.Address != "")
	c.require(Refuse, "seller_tax_id", "the supplier's tax number or VAT id", i.Seller.VATID != "" || i.Seller.TaxNumber != "" || !c.settings().IsDomestic(i.Seller))
	c.require(Person, "supply_date", "the time of supply", i.SupplyDate != "" || i.TaxPoint != "" || i.IsCredit() || i.IsAdvance())
	for _, tax := range i.Taxes {
		c.require(Person, "exemption", "why no tax is charged", tax.Rate.Decimal().IsPositive() || tax.Exemption != "" || tax.Category == "Z")
	}
}

// require notes a mandatory field that is not stated. Its name is for programs, and what is for people.
func (c *checker) require(verdict Verdict, name string, what field.Text, stated bool) {
	if stated {
		return
	}
	keyed := c.Invoice.Syntax == invoice.Keyed
	// The profiles without lines come with a printed page too, where a person may find it.
	if keyed || len(c.Invoice.Lines) == 0 {
		verdict = Person
	}
	m := message.New("mandatory_field_missing", "The invoice does not state {what}, which section 14 UStG requires.", what)
	if keyed {
		m = message.New("mandatory_field_not_keyed", "See that the page states {what}, which section 14 UStG requires and was not keyed in.", what)
	}
	m.Params["field"] = name
	c.note("UStG_14", verdict, what, "", m)
}

// eInvoicesFrom is the first day of supply for which a German supplier with a turnover above 800,000 EUR must send an electronic invoice.
const eInvoicesFrom field.Text = "2027-01-01"

// format notes an invoice that is not an electronic one in law.
func (c *checker) format() {
	i := c.Invoice
	if aside := c.SetAside; aside != nil {
		c.note("e_invoice", Post, "", "", message.New("xml_set_aside", "Its page was read in place of its XML: {cause}.", aside.Reason))
		if stated, keyed := field.Money(aside.Total.Decimal()), field.Money(i.Total()); aside.Total != "" && stated != keyed {
			c.note("printed_total", Person, stated, keyed, message.New("xml_has_other_total", "Its page shows {printed}, but its XML states {stated}.", keyed, stated))
		}
	}
	inGermany := c.settings().HomeCountry() == "DE" && c.settings().IsDomestic(i.Seller)
	exempt := isSmall(i.Invoice) || c.Supplier != nil && c.Supplier.EInvoiceExempt
	if !i.IsEInvoice() && inGermany && !exempt && cmp.Or(i.SupplyDate, i.IssueDate) >= eInvoicesFrom {
		c.note("e_invoice", Person, "an electronic invoice", cmp.Or(i.Profile, "a printed page"), message.New("not_an_e_invoice",
			"It is no electronic invoice in law, which larger suppliers must send since {date}. If this one is large, the input tax is at risk; ask for one.", eInvoicesFrom))
	}
}
