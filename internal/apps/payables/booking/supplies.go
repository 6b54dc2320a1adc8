package booking

import (
	"cmp"
	"slices"

	"github.com/shopspring/decimal"

	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/apps/payables/invoice"
	"github.com/bridle/bridle/internal/protocol/message"
)

// Share is a part of an invoice's net amount, as a person has split it. The Rate says which part, if the invoice has several.
type Share struct {
	Net        field.Number `json:"net"`
	Rate       field.Number `json:"rate"`
	Account    field.Text   `json:"account"`
	CostCentre field.Text   `json:"cost_centre"`
	TaxKey     field.Text   `json:"tax_key"`
}

// supplies books the gross total by tax. The last part takes what the seller's rounding has left over.
func (p *planner) supplies() {
	i := p.Invoice
	stated, left := p.TaxesOf(i), i.Signed(i.GrossTotal).Round(2)
	taxes := p.taxes(stated)
	p.checkRates(stated)
	for n, tax := range stated {
		gross := i.Signed(tax.Base).Add(i.Signed(tax.Amount)).Round(2)
		if n == len(stated)-1 {
			gross = left
		}
		left = left.Sub(gross)
		parts := p.partsByLine(func(line invoice.Line) bool { return len(stated) == 1 || tax.Covers(line.TaxCategory, line.TaxRate) })
		if len(p.Split) > 0 {
			parts = p.partsBySplit(tax, len(stated) == 1)
		}
		for _, part := range sharedOut(gross, parts) {
			p.book(Supply, part.amount, part.Use, cmp.Or(part.tax, taxes[n]))
		}
	}
}

// taxes gives a person's key to the parts that have no sure one or, if all have, to all.
func (p *planner) taxes(stated []invoice.Tax) []Tax {
	taxes, doubts := make([]Tax, len(stated)), make([]*message.Message, len(stated))
	for n, tax := range stated {
		taxes[n], doubts[n] = p.sureTax(p.Invoice, tax)
	}
	allSure := cmp.Or(doubts...) == nil
	for n, doubt := range doubts {
		if p.Choice.TaxKey != "" && (doubt != nil || allSure) {
			taxes[n] = p.chosenTax(p.Choice.TaxKey)
			doubt = taxes[n].incomplete()
		}
		if isEmpty := stated[n].Base != "" && stated[n].Base.Decimal().IsZero() && stated[n].Amount.Decimal().IsZero(); doubt != nil && !isEmpty && !p.splitHasKeys() {
			p.lacks("tax_key", *doubt)
		}
	}
	return taxes
}

// A part is an amount with what it is for. Its tax is zero unless a person has chosen one for it alone.
type part struct {
	Use
	tax    Tax
	amount decimal.Decimal
}

// partsByLine adds up the net amounts of some lines, for each of their uses.
func (p *planner) partsByLine(counts func(invoice.Line) bool) (parts []part) {
	places := map[Use]int{}
	add := func(use Use, net decimal.Decimal) {
		if p.Choice.Account != "" {
			use.Account = ""
		}
		if _, seen := places[use]; !seen {
			places[use], parts = len(parts), append(parts, part{Use: use})
		}
		parts[places[use]].amount = parts[places[use]].amount.Add(net)
	}
	if p.Use != (Use{}) {
		add(p.Use, decimal.NewFromInt(1))
		return parts
	}
	for n, line := range p.Invoice.Lines {
		if !line.Informative && counts(line) {
			add(p.Uses[n], line.Net.Decimal())
		}
	}
	return parts
}

func (p *planner) partsBySplit(tax invoice.Tax, isOnly bool) (parts []part) {
	var net decimal.Decimal
	for _, share := range p.Split {
		if !isOnly && !share.isAt(tax) {
			continue
		}
		one := part{Use: Use{share.Account, share.CostCentre}, amount: share.Net.Decimal()}
		if share.TaxKey != "" {
			one.tax = p.chosenTax(share.TaxKey)
		}
		if doubt := one.tax.incomplete(); doubt != nil {
			p.lacks("split", *doubt)
		}
		parts, net = append(parts, one), net.Add(one.amount)
	}
	if base := tax.Base.Decimal(); !net.Abs().Equal(base.Abs()) {
		p.lacks("split", message.New("split_does_not_add_up", "The shares at {rate} percent come to {shares}, but the invoice has {net} net there.",
			tax.Rate.Decimal(), field.Money(net), field.Money(base)))
	}
	return parts
}

func (s Share) isAt(tax invoice.Tax) bool {
	return s.Rate != "" && s.Rate.Decimal().Equal(tax.Rate.Decimal())
}

// checkRates leaves no share out in silence.
func (p *planner) checkRates(stated []invoice.Tax) {
	for _, share := range p.Split {
		if (len(stated) > 1 || share.Rate != "") && !slices.ContainsFunc(stated, share.isAt) {
			p.lacks("split", message.New("share_without_rate", "The share of {net} needs one of the invoice's tax rates.", field.Money(share.Net.Decimal())))
		}
	}
}

func (p *planner) splitHasKeys() bool {
	return len(p.Split) > 0 && !slices.ContainsFunc(p.Split, func(s Share) bool { return s.TaxKey == "" })
}

// sharedOut divides an amount in the proportion of the parts. The last takes what rounding leaves over.
func sharedOut(amount decimal.Decimal, parts []part) []part {
	var whole decimal.Decimal
	for _, p := range parts {
		whole = whole.Add(p.amount)
	}
	if whole.IsZero() {
		return []part{{amount: amount}}
	}
	left := amount
	for n := range parts[:len(parts)-1] {
		parts[n].amount = amount.Mul(parts[n].amount).Div(whole).Round(2)
		left = left.Sub(parts[n].amount)
	}
	parts[len(parts)-1].amount = left
	return parts
}
