package company

import (
	"slices"
	"time"

	"github.com/shopspring/decimal"
)

// A document is an invoice before it is written. The templates read its exported fields. Its amounts are positive, also in a credit.
type document struct {
	habits
	kinds []Kind

	Number, Type, Currency string
	Issued, Supplied       time.Time
	Seller, Buyer          party
	Payee, Order, Terms    string
	Notes, IBANs           []string
	Cites                  []*document
	Lines                  []line
	Discount               int // in percent, on the total
	Freight                decimal.Decimal

	orders      []string
	credit      bool
	replaces    *document
	takesBack   string // the number of what it corrects or cancels
	deducts     []*document
	paidBefore  decimal.Decimal // outside the books
	slip        slip
	lateReceipt *File
}

type line struct {
	lot
	Name, SellerArticle, BuyerArticle string
	Order, OrderLine, Note, Unit      string
	Quantity, Price, Per              decimal.Decimal
	Discount                          int // in percent
	Tax                               tax
}

func (l line) Undiscounted() decimal.Decimal { return l.Quantity.Mul(l.Price).Div(l.Per).Round(2) }
func (l line) Allowance() decimal.Decimal    { return percentOf(l.Undiscounted(), l.Discount) }
func (l line) Net() decimal.Decimal          { return l.Undiscounted().Sub(l.Allowance()) }

func (doc *document) has(kind Kind) bool { return slices.Contains(doc.kinds, kind) }

func (doc *document) is(kinds ...Kind) *document {
	for _, kind := range kinds {
		if kind != "" && !doc.has(kind) {
			doc.kinds = append(doc.kinds, kind)
		}
	}
	return doc
}

func (doc *document) clone() *document {
	c := *doc
	c.kinds, c.Notes, c.IBANs, c.Lines = slices.Clone(c.kinds), slices.Clone(c.Notes), slices.Clone(c.IBANs), slices.Clone(c.Lines)
	return &c
}

func (doc *document) undated() *document {
	doc.Issued = time.Time{}
	return doc
}

func (doc *document) mergeLines() {
	for _, other := range doc.Lines[1:] {
		doc.Lines[0].Quantity = doc.Lines[0].Quantity.Add(other.Quantity)
	}
	doc.Lines = doc.Lines[:1]
}

func (doc *document) Due() time.Time { return doc.Issued.AddDate(0, 0, 30) }

type sums struct {
	Taxes                                      []subtotal
	Lines, Allowances, Net, Tax, Gross         decimal.Decimal
	Prepaid, Rounding, Payable, paidOutOfBooks decimal.Decimal
}

type subtotal struct {
	Tax                            tax
	Lines, Allowance, Base, Amount decimal.Decimal
}

// A slip is an amount that a wrong invoice adds to one of its sums.
type slip struct {
	at     place
	amount decimal.Decimal
}

type place int

const (
	inLineTotal place = iota + 1
	inNet
	inTax
	inGross
	inPayable
)

func (s slip) in(at place) decimal.Decimal {
	if s.at == at {
		return s.amount
	}
	return decimal.Zero
}

// subtotals tax the freight like the first line.
func (doc *document) subtotals() (taxes []subtotal) {
	for _, l := range doc.Lines {
		at := slices.IndexFunc(taxes, func(t subtotal) bool { return t.Tax == l.Tax })
		if at < 0 {
			at, taxes = len(taxes), append(taxes, subtotal{Tax: l.Tax})
		}
		taxes[at].Lines = taxes[at].Lines.Add(l.Net())
	}
	for at := range taxes {
		t := &taxes[at]
		t.Allowance = percentOf(t.Lines, doc.Discount)
		t.Base = t.Lines.Sub(t.Allowance)
		if at == 0 {
			t.Base = t.Base.Add(doc.Freight)
		}
		t.Amount = percentOf(t.Base, t.Tax.Rate)
	}
	return taxes
}

func (doc *document) Sums() sums {
	s := sums{Taxes: doc.subtotals(), Lines: doc.slip.in(inLineTotal), Tax: doc.slip.in(inTax), paidOutOfBooks: doc.paidBefore}
	for _, t := range s.Taxes {
		s.Lines, s.Allowances, s.Tax = s.Lines.Add(t.Lines), s.Allowances.Add(t.Allowance), s.Tax.Add(t.Amount)
	}
	s.Net = s.Lines.Sub(s.Allowances).Add(doc.Freight).Add(doc.slip.in(inNet))
	s.Gross = s.Net.Add(s.Tax).Add(doc.slip.in(inGross))
	if doc.paying == Card {
		s.paidOutOfBooks = s.Gross
	}
	s.Prepaid = s.paidOutOfBooks
	for _, earlier := range doc.deducts {
		s.Prepaid = s.Prepaid.Add(earlier.Sums().Payable)
	}
	open := s.Gross.Sub(s.Prepaid)
	if doc.rounding == Rounded {
		s.Rounding = open.RoundCash(5).Sub(open)
	}
	s.Payable = open.Add(s.Rounding).Add(doc.slip.in(inPayable))
	return s
}

// owed comes to the amount payable, and is negative for a credit.
func (doc *document) owed() Amounts {
	s, owed := doc.Sums(), Amounts{}
	for _, t := range s.Taxes {
		owed.add(t.Tax.key, t.Base.Add(t.Amount))
	}
	owed.add(NoKey, s.Rounding.Sub(s.paidOutOfBooks))
	for _, earlier := range doc.deducts {
		owed.subtract(earlier.owed())
	}
	if !doc.credit {
		return owed
	}
	negated := Amounts{}
	negated.subtract(owed)
	return negated
}
