package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/apps/payables/identifier"
	"github.com/bridle/bridle/internal/protocol/message"
)

func (c *checker) supplier() {
	i := c.Invoice
	if c.Supplier == nil {
		who := field.Text(strings.TrimSpace(fmt.Sprintf("%s %s", i.Seller.Name, i.Seller.VATID)))
		c.note("known_supplier", Refuse, "a supplier in the master data", who, message.New("unknown_supplier",
			"The supplier {supplier} is not in the master data, or shares its name there; add it with its VAT id, and check the invoice again.", who))
		return
	}
	if i.HasOtherPayee() {
		c.note("payee", Person, i.Seller.Name, i.Payee, message.New("other_payee", "The money is to go to {payee}, not to the supplier.", i.Payee))
	}
	if block := c.Supplier.Blocked; block != "" {
		c.note("blocked", Person, "", block, message.New("supplier_blocked", "The supplier is blocked in the master data ({block}).", block))
	}
}

// isUs reports whether a name, a VAT id or an IBAN is one of ours.
func (c *checker) isUs(stated field.Text) bool {
	return stated != "" && slices.ContainsFunc(c.Us, func(ours string) bool { return identifier.Bare(ours) == identifier.Bare(stated) })
}

func (c *checker) customer() {
	buyer := c.Invoice.Buyer
	names := slices.DeleteFunc(slices.Clone(c.Us), func(ours string) bool { return identifier.CheckDigitsHold(identifier.Bare(ours)) })
	stated := []field.Text{buyer.Name, buyer.TradingName, buyer.VATID, field.Text(identifier.VATID(buyer.VATID, buyer.Country))}
	if len(names) > 0 && buyer.Name != "" && !slices.ContainsFunc(stated, c.isUs) {
		c.note("customer", Person, field.Text(strings.Join(names, ", ")), buyer.Name,
			message.New("other_customer", "The invoice is addressed to {customer}, not to us.", buyer.Name))
	}
}

// accounts checks every account that the invoice shows. It refuses only one that asks for a transfer, and has no account that we know.
func (c *checker) accounts() {
	i, unknown := c.Invoice, Refuse
	// Factoring is legitimate. A credit or a direct debit may name our own account, and a supplier may have several banks.
	if i.HasOtherPayee() || i.IsCredit() || i.IsCollected() || slices.ContainsFunc(i.IBANs, c.isSuppliers) {
		unknown = Person
	}
	for _, iban := range i.IBANs {
		if !c.isUs(field.Text(iban)) || !i.IsCredit() && !i.IsCollected() {
			c.iban(iban, unknown)
		}
	}
	mentioned := i.MentionedIBANs
	if c.SetAside != nil {
		mentioned = slices.Concat(mentioned, c.SetAside.IBANs)
	}
	for _, iban := range slices.Compact(slices.Sorted(slices.Values(mentioned))) {
		if !c.isUs(field.Text(iban)) && !slices.Contains(i.IBANs, iban) {
			c.iban(iban, Person)
		}
	}
	for _, account := range i.OtherAccounts {
		if !c.isSuppliers(account) {
			c.note("iban", Person, "an IBAN", field.Text(account), message.New("not_an_iban", "{account} is not an IBAN, so the account cannot be checked.", account))
		}
	}
}

// iban sends a malformed one to a person: no money can reach it, but it may be a mistyped account that is not the supplier's.
func (c *checker) iban(iban string, ifUnknown Verdict) {
	switch {
	case !identifier.CheckDigitsHold(iban):
		c.note("iban", Person, "an IBAN", field.Text(iban), message.New("iban_check_digits",
			"The IBAN {account} has a typing error, since its check digits do not hold; confirm the account with the supplier by a route you already know.", iban))
	case c.Supplier != nil && !c.isSuppliers(iban):
		known := field.Text(cmp.Or(strings.Join(c.Supplier.IBANs, ", "), "none"))
		c.note("iban", ifUnknown, known, field.Text(iban), message.New("unknown_account",
			"The account {account} is not in the master data; confirm it with the supplier by a route you already know.", iban))
	}
}

func (c *checker) isSuppliers(account string) bool {
	return c.Supplier != nil && slices.ContainsFunc(c.Supplier.IBANs, func(known string) bool { return identifier.Bare(known) == identifier.Bare(account) })
}
