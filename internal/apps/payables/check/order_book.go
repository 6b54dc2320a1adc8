package check

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/shopspring/decimal"

	"github.com/bridle/bridle/internal/apps/payables/booking"
	"github.com/bridle/bridle/internal/apps/payables/books"
	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/apps/payables/identifier"
	"github.com/bridle/bridle/internal/apps/payables/invoice"
)

// An orderBook says which orders each line of an invoice names.
type orderBook struct {
	known map[string][]*order // by the rough form of their numbers
	// whole is what the invoice names as a whole, and lines what holds for each of its lines.
	whole reference
	lines []reference
	// claimed has all that it names in the order of their mention, and byKey the same by rough number.
	claimed []*order
	byKey   map[string]*order
}

// A reference is a text that is meant to name orders, with those that it does name.
type reference struct {
	text   field.Text
	orders []*order
	// line is the order line that it names.
	line field.Text
}

// An order is one that the books have, or a number by which they may come to have one.
type order struct {
	books.OrderState
	inBooks bool
	index   *lineIndex
	// unmatched is what this invoice bills on it beside its lines.
	unmatched decimal.Decimal
}

func orderBookOf(facts Case) orderBook {
	b := orderBook{known: map[string][]*order{}, byKey: map[string]*order{}}
	states := facts.Orders
	if facts.Order != nil {
		states = append(slices.Clip(states), *facts.Order)
	}
	for _, state := range states {
		key := identifier.RoughOrder(state.Number)
		b.known[key] = append(b.known[key], &order{OrderState: state, inBooks: true})
	}

	i, told := facts.Invoice, facts.Coding.Order
	if told != booking.None {
		b.whole = b.read(cmp.Or(told, i.OrderReference))
	}
	if len(b.whole.orders) == 0 && told == "" && !strings.ContainsFunc(string(b.whole.text), unicode.IsDigit) { // It is empty, or a placeholder.
		b.whole.orders = b.named(identifier.NumbersInProse(i.Remarks()))
	}
	ties := map[string]Tie{}
	for _, tie := range facts.Coding.Lines {
		ties[identifier.Key(tie.Line)] = tie
	}
	for _, line := range i.Lines {
		b.lines = append(b.lines, b.ofLine(line, ties[identifier.Key(line.ID)], told))
	}
	b.claimAll()
	return b
}

func (b *orderBook) ofLine(line invoice.Line, tie Tie, told field.Text) reference {
	own := b.read(cmp.Or(tie.Order, line.Order))
	if own.text == "" {
		own.orders = b.named(identifier.NumbersInProse(line.Remarks()))
	}
	if tie.Order == "" && (told == booking.None || len(own.orders) == 0 && (own.text == "" || told != "")) {
		own = b.whole
	}
	own.line = cmp.Or(tie.OrderLine, line.OrderLine)
	if parts := orderAndLine.FindStringSubmatch(string(own.line)); parts != nil && len(b.read(field.Text(parts[1])).orders) > 0 {
		own.line = field.Text(parts[2])
	}
	return own
}

var orderAndLine = regexp.MustCompile(`^(.+?)(?i:[ ,]*pos\w*\.? ?|[-/ ])(\d+)$`)

// read looks inside a text only if it is no order's number as a whole.
func (b *orderBook) read(text field.Text) reference {
	numbers := identifier.NumbersIn(text)
	if whole := b.named(numbers[:min(1, len(numbers))]); len(whole) > 0 {
		return reference{text: text, orders: whole}
	}
	return reference{text: text, orders: b.named(numbers)}
}

// named takes a number that is spelled otherwise only if it can mean one order alone.
func (b *orderBook) named(numbers []string) (found []*order) {
	for _, number := range numbers {
		like := b.known[identifier.RoughOrder(number)]
		if exact := slices.IndexFunc(like, func(o *order) bool { return identifier.Order(o.Number) == identifier.Order(number) }); exact >= 0 {
			like = like[exact : exact+1]
		}
		if len(like) == 1 && !slices.Contains(found, like[0]) {
			found = append(found, like[0])
		}
	}
	return found
}

// claimAll lists the orders. A line that names none, on an invoice that names none, may be for any that the other lines name.
func (b *orderBook) claimAll() {
	for _, r := range append([]reference{b.whole}, b.lines...) {
		for _, o := range r.orders {
			b.claim(o)
		}
	}
	inBooks := slices.Clone(b.claimed)
	for n, r := range b.lines {
		if r.text == "" && len(r.orders) == 0 {
			b.lines[n].orders = inBooks
		}
	}
	for _, r := range append([]reference{b.whole}, b.lines...) {
		b.billedOn(r)
	}
}

func (b *orderBook) claim(o *order) *order {
	key := identifier.RoughOrder(o.Number)
	if claimed := b.byKey[key]; claimed != nil && (claimed == o || !o.inBooks) {
		return claimed
	}
	if !slices.Contains(b.claimed, o) {
		b.byKey[key], b.claimed = o, append(b.claimed, o)
	}
	return o
}

// billedOn returns the orders on which an amount counts that matches no line. If the books have none, those are all that the text may mean.
func (b *orderBook) billedOn(r reference) (orders []*order) {
	if len(r.orders) > 0 {
		return r.orders[:1]
	}
	for _, number := range identifier.NumbersIn(r.text) {
		if o := b.claim(&order{OrderState: books.OrderState{Order: books.Order{Number: number}}}); !slices.Contains(orders, o) {
			orders = append(orders, o)
		}
	}
	return orders
}

func (b *orderBook) isClaimed(number field.Text) bool {
	return slices.ContainsFunc(identifier.NumbersIn(number), func(n string) bool { return b.byKey[identifier.RoughOrder(n)] != nil })
}
