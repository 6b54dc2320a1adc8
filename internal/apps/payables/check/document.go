package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/apps/payables/identifier"
	"github.com/bridle/bridle/internal/apps/payables/invoice"
	"github.com/bridle/bridle/internal/protocol/message"
)

func (c *checker) supplier() {
	i := c.Invoice
	switch {
	case c.Supplier == nil:
		who := field.Text(strings.TrimSpace(fmt.Sprintf("%s %s", i.Seller.Name, i.Seller.VATID)))
		c.note("known_supplier", Refuse, "a supplier in the master data", who, message.New("unknown_supplier",
			"The supplier {supplier} is not in the master data, or shares its name there; add it with its VAT id, and run the invoice again.", who))
	case i.HasOtherPayee():
		c.note("payee", Person, i.Seller.Name, i.Payee, message.New("other_payee", "The money is to go to {payee}, not to the supplier.", i.Payee))
	}
}

// accounts checks the payee's accounts. A malformed one goes to a person: no money can reach it,
// but it may be a mistyped account that is not the supplier's.
func (c *checker) accounts() {
	unknown := Refuse
	if c.Invoice.HasOtherPayee() { // Factoring is legitimate, so a person decides.
		unknown = Person
	}
	for _, iban := range c.Invoice.IBANs {
		switch {
		case !identifier.CheckDigitsHold(iban):
			c.note("iban", Person, "an IBAN", field.Text(iban), message.New("iban_check_digits",
				"The IBAN {account} has a typing error, since its check digits do not hold; confirm the account with the supplier by a route you already know.", iban))
		case c.Supplier != nil && !c.isSuppliers(iban):
			known := field.Text(cmp.Or(strings.Join(c.Supplier.IBANs, ", "), "none"))
			c.note("iban", unknown, known, field.Text(iban), message.New("unknown_account",
				"The account {account} is not in the master data; confirm it with the supplier by a route you already know.", iban))
		}
	}
	for _, account := range c.Invoice.OtherAccounts {
		if !c.isSuppliers(account) {
			c.note("iban", Person, "an IBAN", field.Text(account), message.New("not_an_iban", "{account} is not an IBAN, so the account cannot be checked.", account))
		}
	}
}

func (c *checker) isSuppliers(account string) bool {
	return c.Supplier != nil && slices.ContainsFunc(c.Supplier.IBANs, func(known string) bool { return identifier.Bare(known) == identifier.Bare(account) })
}

// kind lets only a plain or a partial invoice pass. Any other may bill what another document does too.
func (c *checker) kind() {
	switch i := c.Invoice; {
	case i.IsCredit():
	case i.Corrects != "":
		c.note("correction", Person, "", i.Corrects, message.New("corrects_invoice", "It refers to invoice {number}; see that the two are not both paid.", i.Corrects))
	case i.TypeCode != "380" && i.TypeCode != "326":
		c.note("type_code", Person, "380", i.TypeCode,
			message.New("unusual_invoice_type", "Its type is {type}, not that of an ordinary invoice; see that nothing is paid twice.", i.TypeCode))
	}
}

func (c *checker) customer() {
	buyer := c.Invoice.Buyer
	isUs := func(ours string) bool {
		return identifier.Bare(ours) == identifier.Bare(buyer.Name) || identifier.Bare(ours) == identifier.Bare(buyer.VATID)
	}
	if len(c.Us) > 0 && buyer.Name != "" && !slices.ContainsFunc(c.Us, isUs) {
		c.note("customer", Person, field.Text(strings.Join(c.Us, ", ")), buyer.Name,
			message.New("other_customer", "The invoice is addressed to {customer}, not to us.", buyer.Name))
	}
}

func (c *checker) date() {
	issued := c.Invoice.IssueDate
	if c.Today != "" && issued.Day().After(c.Today.Day().AddDate(0, 1, 0)) {
		c.note("issue_date", Person, c.Today, issued, message.New("dated_ahead", "The invoice is dated {date}, over a month ahead.", issued))
	}
}

func (c *checker) duplicates() {
	i, ours := c.Invoice, invoice.LookupOf(c.Invoice.Invoice)
	for _, earlier := range c.Earlier {
		number, status, run := earlier.Number, earlier.Status, earlier.Run
		note := func(check string, verdict Verdict, m message.Message) {
			c.note(check, verdict, "a new invoice", field.Text(fmt.Sprintf("%s (%s, run %s)", number, status, run)), m)
		}
		sameTotal := earlier.Total.Decimal().Equal(ours.Total.Decimal())
		sameKind := earlier.Total.Decimal().IsNegative() == ours.Credit
		sameCharacters := identifier.Bare(number) == identifier.Bare(i.Number)
		switch {
		case sameKind && identifier.Key(number) == ours.Number, sameTotal && sameCharacters:
			note("duplicate", Refuse, message.New("duplicate_invoice", "It is a duplicate of {number} ({status}, run {run}).", number, status, run))
		case sameTotal && (identifier.Stem(number) == identifier.Stem(i.Number) || earlier.IssueDate == i.IssueDate):
			note("possible_duplicate", Person, message.New("same_total",
				"It may be a duplicate of {number} ({status}, run {run}), which has the same total.", number, status, run))
		case sameKind && sameCharacters: // 1-23 and 12-3 may well be two invoices.
			note("possible_duplicate", Person, message.New("similar_number",
				"It may be a duplicate of {number} ({status}, run {run}), whose number differs only in its separators.", number, status, run))
		}
	}
}

// smallInvoice is the gross amount in euros up to which section 33 UStDV asks for less.
var smallInvoice = decimal.NewFromInt(250)

// mandatoryFields applies section 14(4) UStG.
func (c *checker) mandatoryFields() {
	i := c.Invoice
	c.require(Refuse, "seller", "the supplier's name and address", i.Seller.Name != "" && i.Seller.Address != "")
	c.require(Refuse, "issue_date", "its date", i.IssueDate != "")
	c.require(Refuse, "currency", "its currency", i.Currency != "")
	c.require(Person, "lines", "the kind and quantity of what was supplied", len(i.Lines) > 0)
	c.require(Person, "taxes", "the tax rate or the exemption", len(i.Taxes) > 0)
	if i.Currency == "EUR" && i.GrossTotal.Decimal().Abs().LessThanOrEqual(smallInvoice) {
		return
	}
	c.require(Refuse, "buyer", "the customer's name and address", i.Buyer.Name != "" && i.Buyer.Address != "")
	c.require(Refuse, "seller_tax_id", "the supplier's tax number or VAT id", i.Seller.VATID != "" || i.Seller.TaxNumber != "")
	c.require(Person, "supply_date", "the time of supply", i.SupplyDate != "" || i.IsCredit())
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
