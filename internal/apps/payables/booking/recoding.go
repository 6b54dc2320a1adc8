package booking

import (
	"cmp"
	"slices"

	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/apps/payables/invoice"
)

// Change is what a person wants otherwise in a posting. What it leaves out stays as it is.
type Change struct {
	Account      field.Text   `json:"account"`
	CostCentre   field.Text   `json:"cost_centre"`
	TaxKey       field.Text   `json:"tax_key"`
	ExchangeRate field.Number `json:"exchange_rate"`
	Split        []Share      `json:"split"`
}

// planner gives each share an account and a cost centre: its own, or the change's, or the usual one.
func (c Change) planner(s Settings, i invoice.Invoice, usual Use) planner {
	use := Use{cmp.Or(c.Account, usual.Account), cmp.Or(c.CostCentre, usual.CostCentre)}
	split := slices.Clone(c.Split)
	for at, share := range split {
		split[at].Account, split[at].CostCentre = cmp.Or(share.Account, use.Account), cmp.Or(share.CostCentre, use.CostCentre)
	}
	choice := Choice{Account: use.Account, TaxKey: c.TaxKey, ExchangeRate: c.ExchangeRate}
	return planner{Settings: s, Request: Request{Invoice: i, Choice: choice, Use: use, Split: split}, plan: Plan{Account: use.Account}}
}

// FirstCoded books a posting that has no bookings yet, as release 1 posts them.
func (s Settings) FirstCoded(i invoice.Invoice, posted Use, c Change) ([]Booking, []Gap) {
	plan := s.Plan(c.planner(s, i, posted).Request)
	return Completed(plan.Bookings, plan.Account, ""), plan.Gaps
}

// Recoded changes where the supplies of a posting are booked, by the rules of Plan. The sum stays, and so does what takes back another invoice.
func (s Settings) Recoded(i invoice.Invoice, before []Booking, c Change) ([]Booking, []Gap) {
	first := slices.IndexFunc(before, func(b Booking) bool { return b.Part == Supply })
	if first < 0 {
		return before, nil
	}
	// Supplies that follow a deduction are an advance's, and no part of the net amount that is split.
	end := first
	for end < len(before) && before[end].Part == Supply {
		end++
	}
	p := c.planner(s, i, Use{before[first].Account, before[first].CostCentre})
	p.rate = before[first].Rate
	if p.rate != "" && c.ExchangeRate.Decimal().Round(6).IsPositive() {
		p.rate = c.ExchangeRate
	}
	for at, b := range before {
		switch {
		case b.Part != Supply:
			if b.Of == "" {
				b.Rate = p.rate
			}
			p.plan.Bookings = append(p.plan.Bookings, b)
		case len(c.Split) == 0 || at >= end:
			p.book(Supply, b.Amount.Decimal(), Use{cmp.Or(c.Account, b.Account), cmp.Or(c.CostCentre, b.CostCentre)}, p.changedTax(b.Tax))
		case at == first:
			p.splitAnew(before[first:end])
		}
	}
	return Completed(p.plan.Bookings, p.plan.Account, ""), p.plan.Gaps
}

// sureTaxes also reports whether all parts of the invoice have one.
func (p *planner) sureTaxes() (sure []Tax, all bool) {
	stated := p.TaxesOf(p.Invoice)
	for _, part := range stated {
		if tax, doubt := p.sureTax(p.Invoice, part); doubt == nil {
			sure = append(sure, tax)
		}
	}
	return sure, len(sure) == len(stated)
}

// changedTax gives a person's key to the same parts as taxes does.
func (p *planner) changedTax(before Tax) Tax {
	if sure, all := p.sureTaxes(); p.Choice.TaxKey == "" || !all && slices.Contains(sure, before) {
		return before
	}
	tax := p.chosenTax(p.Choice.TaxKey)
	if doubt := tax.incomplete(); doubt != nil {
		p.lacks("tax_key", *doubt)
	}
	return tax
}

// splitAnew keeps a key that a person gave at the posting, and a rounding amount that went to the last supply.
func (p *planner) splitAnew(supplies []Booking) {
	sure, _ := p.sureTaxes()
	if at := slices.IndexFunc(supplies, func(b Booking) bool { return !slices.Contains(sure, b.Tax) }); at >= 0 {
		p.Choice.TaxKey = cmp.Or(p.Choice.TaxKey, supplies[at].Key, None)
	}
	start := len(p.plan.Bookings)
	p.supplies()
	if added := p.plan.Bookings[start:]; len(added) > 0 {
		last := &added[len(added)-1]
		last.Amount = field.NumberOf(last.Amount.Decimal().Add(Sum(supplies)).Sub(Sum(added)))
	}
}
