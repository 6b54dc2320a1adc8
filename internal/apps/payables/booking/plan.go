package booking

import (
	"cmp"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/apps/payables/invoice"
	"github.com/bridle/bridle/internal/protocol/message"
)

// Request is an invoice with all that bears on its bookings.
type Request struct {
	Invoice invoice.Invoice
	// Account is the supplier's usual one.
	Account field.Text
	Choice  Choice
	// Uses has those of the invoice's lines whose order names an account or a cost centre, by their index.
	Uses map[int]Use
	// Use is that of a standing order, for the whole invoice.
	Use Use
	// Split is a person's, and stands in place of both.
	Split []Share

	Reverses *Booked
	// Cancels is set if the invoice does nothing but reverse another.
	Cancels bool
	Deducts []Booked
}

// Choice is what a person has said.
type Choice struct {
	Account         field.Text   `json:"account"`
	TaxKey          field.Text   `json:"tax_key"`
	ExchangeRate    field.Number `json:"exchange_rate"`
	ClearingAccount field.Text   `json:"clearing_account"`
}

// Use is what goods or services were ordered for.
type Use struct{ Account, CostCentre field.Text }

// Plan is how an invoice is booked, as far as that is sure.
type Plan struct {
	// Account is the posting's.
	Account  field.Text
	Bookings []Booking
	Gaps     []Gap
}

// Gap is something that a person must say before the invoice can be booked.
type Gap struct {
	// Needs is the field of a Choice that fills it.
	Needs string
	message.Message
}

type planner struct {
	Settings
	Request
	plan Plan
	rate field.Number
}

// Plan books an invoice. Even with gaps, the bookings are all that can be said.
func (s Settings) Plan(r Request) Plan {
	p := planner{Settings: s, Request: r, plan: Plan{Account: cmp.Or(r.Choice.Account, r.Account), Bookings: []Booking{}}}
	if r.Reverses != nil {
		p.plan.Bookings = append(p.plan.Bookings, r.Reverses.Reversed()...)
	}
	if !r.Cancels {
		p.advance()
		p.exchangeRate()
		p.supplies()
		p.besideTheSupplies()
	}
	return p.plan
}

func (p *planner) lacks(needs string, m message.Message) {
	if !slices.ContainsFunc(p.plan.Gaps, func(gap Gap) bool { return gap.Text == m.Text }) {
		p.plan.Gaps = append(p.plan.Gaps, Gap{needs, m})
	}
}

func (p *planner) book(part Part, amount decimal.Decimal, use Use, tax Tax) {
	if amount.IsZero() {
		return
	}
	account := cmp.Or(use.Account, p.plan.Account)
	if plain := field.Text(p.Plain[string(account)]); part == Supply && !p.Takes(account, tax) {
		if plain == "" || !p.Takes(plain, tax) {
			p.lacks("account", message.New("account_has_other_tax", "The account {account} works out another tax than this invoice has ({tax}).", account, tax.Name))
		}
		use.Account = plain
	}
	if p.AccountLength > 0 && len(account) > p.AccountLength && strings.Trim(string(account), "0123456789") == "" {
		p.lacks("account", message.New("account_too_long", "The account {account} has over {digits} digits, so DATEV would take it for a supplier's or a customer's.", account, p.AccountLength))
	}
	p.plan.Bookings = append(p.plan.Bookings, Booking{
		Part: part, Amount: field.NumberOf(amount.Round(2)), Account: use.Account, CostCentre: use.CostCentre, Tax: tax, Rate: p.rate,
	})
}

// advance keeps what is paid ahead off the expense account.
func (p *planner) advance() {
	if !p.Invoice.IsAdvance() || p.Choice.Account != "" {
		return
	}
	if p.AdvanceAccount == "" {
		p.lacks("account", message.New("no_advance_account", "The settings have no account for advances."))
	}
	p.plan.Account = cmp.Or(field.Text(p.AdvanceAccount), p.plan.Account)
}

// exchangeRate prefers the seller's own to the month's, so that the input tax comes to what the invoice states.
func (p *planner) exchangeRate() {
	i := p.Invoice
	if i.Currency == p.HomeCurrency() {
		return
	}
	var stated field.Number
	if atHome := i.TaxInTaxCurrency.Decimal(); i.TaxCurrency == p.HomeCurrency() && !atHome.IsZero() {
		stated = field.NumberOf(i.TaxTotal.Decimal().Div(atHome).Round(6))
	}
	month := cmp.Or(i.SupplyDate, i.IssueDate).Day().Format("2006-01")
	for _, rate := range []field.Number{p.Choice.ExchangeRate, stated, p.Rates[string(i.Currency)][month]} {
		if rate.Decimal().Round(6).IsPositive() {
			p.rate = rate
			return
		}
	}
	p.lacks("exchange_rate", message.New("no_exchange_rate", "The settings have no rate of exchange for {currency} in {month}.", i.Currency, month))
}

// besideTheSupplies books all that lies between the gross total and the amount due.
func (p *planner) besideTheSupplies() {
	i := p.Invoice
	paid, thirdParty := i.Paid().Round(2), i.Signed(i.ThirdParty).Round(2)
	p.rounding(i.Owed().Round(2).Sub(i.Signed(i.GrossTotal).Round(2)).Sub(thirdParty).Add(paid))
	p.clear(ThirdParty, thirdParty)
	if len(p.Deducts) == 0 {
		p.clear(Prepaid, paid.Neg())
	}
	for _, advance := range p.Deducts {
		deductions := advance.deductions()
		p.plan.Bookings = append(p.plan.Bookings, deductions...)
		if paid.IsZero() { // The seller has taken the advance off the lines, so it only moves to the expense account.
			for _, deduction := range deductions {
				p.book(Supply, deduction.Amount.Decimal().Neg(), Use{}, deduction.Tax)
			}
		}
	}
}

// rounding goes to the last supply if it has no account of its own.
func (p *planner) rounding(amount decimal.Decimal) {
	last := len(p.plan.Bookings) - 1
	if p.RoundingAccount == "" && last >= 0 && p.plan.Bookings[last].Part == Supply {
		p.plan.Bookings[last].Amount = field.NumberOf(p.plan.Bookings[last].Amount.Decimal().Add(amount))
		return
	}
	p.book(Rounding, amount, Use{Account: field.Text(p.RoundingAccount)}, untaxed)
}

func (p *planner) clear(part Part, amount decimal.Decimal) {
	account := cmp.Or(p.Choice.ClearingAccount, field.Text(p.ClearingAccount))
	switch {
	case amount.IsZero():
	case account == "":
		p.lacks("clearing_account", message.New("no_clearing_account",
			"The settings have no account for the {amount} that were prepaid or are collected for others, so they are not booked.", field.Money(amount.Abs())))
	default:
		p.book(part, amount, Use{Account: account}, untaxed)
	}
}

// Afterwards books an invoice that was posted without bookings, as release 1 posts them. It keeps to the posting's
// account, and leaves a prepaid amount to the accountant, since nothing says which advance that was.
func (s Settings) Afterwards(i invoice.Invoice, account, costCentre field.Text) ([]Booking, []Gap) {
	s.Plain, s.ClearingAccount = nil, ""
	plan := s.Plan(Request{Invoice: i, Choice: Choice{Account: account}})
	return Completed(plan.Bookings, account, costCentre), plan.Gaps
}
