package payables

import (
	"cmp"

	"github.com/shopspring/decimal"

	"github.com/bridle/bridle/internal/apps/payables/invoice"
)

var (
	// wholeUnit is what rounding can account for, where a seller rounds each line or the amount payable.
	wholeUnit = decimal.NewFromInt(1)
	// highestVAT is Hungary's, in percent.
	highestVAT = decimal.NewFromInt(27)
)

// sums applies the rules of EN 16931. A sum that is not stated is worked out, so that the next is still tied to the lines.
func (c *checker) sums() {
	i := c.Invoice
	lines := decimal.Zero
	for _, line := range i.Lines {
		if !line.Informative {
			lines = lines.Add(line.Net.Value())
		}
	}
	taxes := decimal.Zero
	for _, tax := range i.Taxes {
		taxes = taxes.Add(tax.Amount.Value())
		if due := percentOf(tax.Base.Value(), tax.Rate.Value()); tax.Base != "" && due.Sub(tax.Amount.Value()).Abs().GreaterThanOrEqual(wholeUnit) {
			c.note("BR-CO-17", Refuse, money(due), text(tax.Amount), "The tax at "+tax.Rate.Value().String()+" percent is {expected}, but stated as {actual}.")
		}
	}
	lineTotal, net := i.LineTotal, i.NetTotal
	if len(i.Lines) > 0 {
		lineTotal = c.sum("BR-CO-10", lineTotal, lines.Round(2), "The lines add up to {expected}, but their total is stated as {actual}.")
	}
	if lineTotal != "" {
		net = c.sum("BR-CO-13", net, lineTotal.Value().Sub(i.AllowanceTotal.Value()).Add(i.ChargeTotal.Value()),
			"Lines, allowances and charges make {expected}, but the net total is stated as {actual}.")
	}
	if len(i.Taxes) > 0 {
		c.sum("BR-CO-14", i.TaxTotal, taxes, "The taxes by rate add up to {expected}, but their total is stated as {actual}.")
	}
	if net != "" {
		c.sum("BR-CO-15", i.GrossTotal, net.Value().Add(i.TaxTotal.Value()), "Net and tax make {expected}, but the gross total is stated as {actual}.")
	}
	if len(i.Taxes) > 0 { // the profile MINIMUM has neither these nor a field for what was prepaid
		c.sum("BR-CO-16", i.Payable, i.GrossTotal.Value().Sub(i.Prepaid.Value()).Add(i.Rounding.Value()),
			"Gross, prepaid and rounding make {expected}, but the amount payable is stated as {actual}.")
	}
}

// sum applies one rule, and returns the figure to go on with.
func (c *checker) sum(rule string, stated number, computed decimal.Decimal, sentence string) number {
	if off := stated.Value().Sub(computed).Abs(); stated != "" && !off.IsZero() {
		verdict := Refuse
		if off.LessThanOrEqual(c.Tolerance.Rounding.Value()) {
			verdict = Post
		}
		c.note(rule, verdict, money(computed), text(stated), sentence)
	}
	return cmp.Or(stated, invoice.NumberOf(computed))
}

// additions bounds what is paid on top of the net total, which sums that hold and the order say nothing of.
func (c *checker) additions() {
	i := c.Invoice
	if i.IsCredit() || c.Verdict == Refuse { // wrong sums would only be reported again
		return
	}
	gross, tax, payable := i.GrossTotal.Value(), i.TaxTotal.Value(), i.Payable.Value()
	net, rate, taxed := gross.Sub(tax), decimal.Zero, decimal.Zero
	for _, stated := range i.Taxes {
		rate, taxed = decimal.Max(rate, stated.Rate.Value()), taxed.Add(stated.Base.Value())
	}
	switch most := percentOf(net, decimal.Min(rate, highestVAT)); {
	case len(i.Taxes) == 0:
	case tax.Sub(most).GreaterThan(wholeUnit):
		c.note("tax", Person, money(most), money(tax), "The tax is {actual}, but VAT on the net total can be {expected} at most.")
	case taxed.Sub(net).Abs().GreaterThan(wholeUnit):
		c.note("tax", Person, money(net), money(taxed), "The tax is worked out on {actual}, but the net total is {expected}.")
	}
	if payable.Sub(gross).GreaterThan(wholeUnit) {
		c.note("payable", Person, money(gross), money(payable), "It asks for {actual}, which is more than its total of {expected}.")
	}
}

func percentOf(amount, percent decimal.Decimal) decimal.Decimal {
	return amount.Mul(percent).Shift(-2).Round(2)
}
