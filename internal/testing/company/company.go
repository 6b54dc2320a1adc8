// Package company models a year of a manufacturer's purchasing: the lists that its ERP exports, the
// invoices that its suppliers send, and what it owes for each. It shares no code with what it tests.
//
// A year is made of deals. Each follows a story, with a supplier that has its own habits,
// and any of its invoices may come with an error planted in it.
package company

import (
	"iter"
	"maps"
	"slices"
	"time"

	"github.com/shopspring/decimal"
)

// The company, as its settings must name it.
const (
	Name  = "Sitzwerk Büromöbel GmbH"
	VATID = "DE999111222"
	IBAN  = "DE89370400440532013000"
)

// Week is what reaches accounting in seven days. The lists come before the invoices, and each in its order.
type Week struct {
	End      time.Time
	Lists    []File
	Invoices []Invoice
	// Holders has the supplier of each IBAN that holds at its end.
	Holders map[string]string
}

// File is a CSV list or an invoice.
type File struct {
	Name    string
	Content []byte
}

// Invoice is a supplier's file, with the truth about it.
type Invoice struct {
	File
	Supplier, Number, Currency string
	Issued, Due                time.Time
	Kinds                      []Kind
	HasOrder                   bool

	// Error is the one that was planted. Nothing is owed for such an invoice.
	Error Kind
	// Owed is what the invoice adds to the company's debt, gross. For a correction, that is the difference to its original.
	Owed Amounts
	// Collected is set if the supplier takes the money itself. Otherwise it goes to one of the IBANs.
	Collected bool
	IBANs     []string
	// DiscountPercent can be taken off by paying until DiscountUntil.
	DiscountPercent int
	DiscountUntil   time.Time
	// TakesBack is the number of the invoice that it corrects or cancels.
	TakesBack string

	// TaxKey and GoodsReturned are what a clerk would say, if asked.
	TaxKey        TaxKey
	GoodsReturned bool
	// LateReceipt is the list of its goods, if those come only some days after it.
	LateReceipt *File
}

// TaxKey is DATEV's.
type TaxKey string

// NoKey is for what has no German VAT: foreign VAT, a rounding, a payment.
const NoKey TaxKey = ""

// Amounts are by tax key.
type Amounts map[TaxKey]decimal.Decimal

// Total is the sum over all keys.
func (a Amounts) Total() decimal.Decimal {
	return decimal.Sum(decimal.Zero, slices.Collect(maps.Values(a))...)
}

func (a Amounts) add(key TaxKey, amount decimal.Decimal) { a[key] = a[key].Add(amount) }

func (a Amounts) subtract(other Amounts) {
	for key, amount := range other {
		a.add(key, amount.Neg())
	}
}

// firstDay is in July, so that the year has a New Year, and electronic invoices become compulsory in it.
var firstDay = time.Date(2026, time.July, 1, 0, 0, 0, 0, time.UTC)

// FewestDeals have every kind of invoice and of error, with the seed 1.
const FewestDeals = 60

// Year makes that many deals, which bring about one and a half invoices each. They begin
// within 365 days, and the weeks go on until the last has ended. A seed always gives the same year.
func Year(seed uint64, deals int) []Week {
	c := newCompany(seed)
	for day, begun := 0, 0; begun < deals || len(c.agenda) > 0 || day%7 != 0; day++ {
		c.today = firstDay.AddDate(0, 0, day)
		for ; begun < deals && begun*365 <= day*deals; begun++ {
			c.begin()
		}
		c.work()
		if day%7 == 6 {
			c.endWeek()
		}
	}
	return c.weeks
}

type company struct {
	dice
	today time.Time
	// agenda has the deals that go on, by the day on which they do.
	agenda map[time.Time][]resumption

	stories *deck[story]
	trades  *deck[*trade]
	errors  *deck[plant]
	habits  habitDecks

	suppliers map[*trade][]*supplier
	founded   []*supplier
	serials   struct{ supplier, order, receipt, account, file int }

	lists    lists
	invoices []Invoice
	weeks    []Week
}

// A resumption lets a deal go on, and says after how many days it will again.
type resumption func() (days int, more bool)

func newCompany(seed uint64) *company {
	d := newDice(seed)
	return &company{
		dice: d, agenda: map[time.Time][]resumption{}, suppliers: map[*trade][]*supplier{},
		stories: newDeck(d, stories), trades: newDeck(d, trades), errors: newDeck(d, plants), habits: newHabitDecks(d),
	}
}

func (c *company) begin() {
	story := c.stories.draw()
	resume, _ := iter.Pull(func(yield func(int) bool) { // Every story is told to its end, so none has to be stopped.
		story(&deal{company: c, supplier: c.someSupplier(), yield: yield})
	})
	c.agenda[c.today] = append(c.agenda[c.today], resume)
}

func (c *company) work() {
	for _, resume := range c.agenda[c.today] {
		if days, more := resume(); more {
			day := c.today.AddDate(0, 0, days)
			c.agenda[day] = append(c.agenda[day], resume)
		}
	}
	delete(c.agenda, c.today)
}

func (c *company) endWeek() {
	holders := map[string]string{}
	for _, s := range c.founded {
		for _, iban := range s.ibans {
			holders[iban] = s.id
		}
	}
	c.weeks = append(c.weeks, Week{End: c.today, Lists: c.lists.files(), Invoices: c.invoices, Holders: holders})
	c.lists, c.invoices = lists{}, nil
}
