package check

import (
	"cmp"
	"slices"

	"github.com/shopspring/decimal"

	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/apps/payables/invoice"
	"github.com/bridle/bridle/internal/protocol/message"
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
			lines = lines.Add(line.Net.Decimal())
		}
	}
	taxes := decimal.Zero
	for _, tax := range i.Taxes {
		taxes = taxes.Add(tax.Amount.Decimal())
		c.taxAtRate(tax)
	}
	lineTotal, net := i.LineTotal, i.NetTotal
	if len(i.Lines) > 0 {
		lineTotal = c.sum("BR-CO-10", lineTotal, lines.Round(2), func(computed, stated field.Text) message.Message {
			return message.New("wrong_line_total", "The lines add up to {computed}, but their total is stated as {stated}.", computed, stated)
		})
	}
	if lineTotal != "" {
		net = c.sum("BR-CO-13", net, lineTotal.Decimal().Sub(i.AllowanceTotal.Decimal()).Add(i.ChargeTotal.Decimal()), func(computed, stated field.Text) message.Message {
			return message.New("wrong_net_total", "Lines, allowances and charges make {computed}, but the net total is stated as {stated}.", computed, stated)
		})
	}
	if len(i.Taxes) > 0 {
		c.sum("BR-CO-14", i.TaxTotal, taxes, func(computed, stated field.Text) message.Message {
			return message.New("wrong_tax_total", "The taxes by rate add up to {computed}, but their total is stated as {stated}.", computed, stated)
		})
	}
	if net != "" {
		c.sum("BR-CO-15", i.GrossTotal, net.Decimal().Add(i.TaxTotal.Decimal()), func(computed, stated field.Text) message.Message {
			return message.New("wrong_gross_total", "Net and tax make {computed}, but the gross total is stated as {stated}.", computed, stated)
		})
	}
	if len(i.Taxes) > 0 { // The profile MINIMUM has no taxes by rate, and no field for what was prepaid.
		// With payments to third parties, this is XRechnung's BR-DEX-09.
		c.sum("BR-CO-16", i.Payable, i.GrossTotal.Decimal().Sub(i.Prepaid.Decimal()).Add(i.Rounding.Decimal()).Add(i.ThirdParty.Decimal()), func(computed, stated field.Text) message.Message {
			return message.New("wrong_amount_payable", "Gross, prepaid and rounding make {computed}, but the amount payable is stated as {stated}.", computed, stated)
		})
	}
}

func (c *checker) taxAtRate(tax invoice.Tax) {
	due := field.Percent(tax.Base.Decimal(), tax.Rate.Decimal())
	if tax.Base != "" && due.Sub(tax.Amount.Decimal()).Abs().GreaterThanOrEqual(wholeUnit) {
		c.note("BR-CO-17", Refuse, field.Money(due), field.Text(tax.Amount),
			message.New("wrong_tax_at_rate", "The tax at {rate} percent is {computed}, but stated as {stated}.", tax.Rate.Decimal(), field.Money(due), tax.Amount))
	}
}

// sum applies one rule, and returns the figure to go on with.
func (c *checker) sum(rule string, stated field.Number, computed decimal.Decimal, say func(computed, stated field.Text) message.Message) field.Number {
	if off := stated.Decimal().Sub(computed).Abs(); stated != "" && !off.IsZero() {
		verdict := Refuse
		if off.LessThanOrEqual(c.Tolerance.Rounding.Decimal()) {
			verdict = Post
		}
		expected, actual := field.Money(computed), field.Text(stated)
		c.note(rule, verdict, expected, actual, say(expected, actual))
	}
	return cmp.Or(stated, field.NumberOf(computed))
}

// additions bounds what is paid on top of the net total. The order does not cover that, and the sums can hold however large it is.
func (c *checker) additions() {
	i := c.Invoice
	if i.IsCredit() || c.Verdict == Refuse { // Wrong sums would only be reported again.
		return
	}
	gross, tax, payable := i.GrossTotal.Decimal(), i.TaxTotal.Decimal(), i.Payable.Decimal().Sub(i.ThirdParty.Decimal())
	net, rate, taxed := gross.Sub(tax), decimal.Zero, decimal.Zero
	for _, stated := range i.Taxes {
		rate, taxed = decimal.Max(rate, stated.Rate.Decimal()), taxed.Add(stated.Base.Decimal())
	}
	switch most := field.Percent(net, decimal.Min(rate, highestVAT)); {
	case len(i.Taxes) == 0:
	case tax.Sub(most).GreaterThan(wholeUnit):
		c.note("tax", Person, field.Money(most), field.Money(tax),
			message.New("tax_too_high", "The tax is {tax}, but VAT on the net total can be {most} at most.", field.Money(tax), field.Money(most)))
	case taxed.Sub(net).Abs().GreaterThan(wholeUnit):
		c.note("tax", Person, field.Money(net), field.Money(taxed),
			message.New("tax_on_other_sum", "The tax is worked out on {base}, but the net total is {net}.", field.Money(taxed), field.Money(net)))
	default:
		c.taxedAmounts()
	}
	if rounding := i.Rounding.Decimal(); rounding.Neg().GreaterThan(wholeUnit) || rounding.GreaterThan(wholeUnit) && payable.Sub(gross).LessThanOrEqual(wholeUnit) {
		c.note("payable", Person, "", field.Money(rounding), message.New("large_rounding", "It rounds its total by {amount}.", field.Money(rounding)))
	}
	if payable.Sub(gross).GreaterThan(wholeUnit) {
		c.note("payable", Person, field.Money(gross), field.Money(payable),
			message.New("payable_over_total", "It asks for {payable}, which is more than its total of {total}.", field.Money(payable), field.Money(gross)))
	}
}

// taxedAmounts holds the amount at each rate to the lines, allowances and charges that state this rate.
func (c *checker) taxedAmounts() {
	i := c.Invoice
	if len(i.Lines) == 0 || slices.ContainsFunc(i.Lines, func(l invoice.Line) bool { return !l.Informative && l.TaxCategory == "" }) {
		return
	}
	for _, tax := range i.Taxes {
		var stated, covered decimal.Decimal
		for _, same := range i.Taxes {
			if tax.Covers(same.Category, same.Rate) { // One rate may be listed once for each reason of exemption.
				stated = stated.Add(same.Base.Decimal())
			}
		}
		for _, line := range i.Lines {
			if !line.Informative && tax.Covers(line.TaxCategory, line.TaxRate) {
				covered = covered.Add(line.Net.Decimal())
			}
		}
		for _, adjustment := range i.Adjustments {
			if len(i.Taxes) == 1 || tax.Covers(adjustment.TaxCategory, adjustment.TaxRate) {
				covered = covered.Add(adjustment.Signed())
			}
		}
		if covered.Sub(stated).Abs().GreaterThan(wholeUnit) {
			c.note("tax", Person, field.Money(covered), field.Money(stated), message.New("tax_on_other_lines",
				"The lines at {rate} percent come to {computed}, but that tax is worked out on {stated}.", tax.Rate.Decimal(), field.Money(covered), field.Money(stated)))
		}
	}
}
