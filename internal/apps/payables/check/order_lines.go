package check

import (
	"cmp"
	"slices"

	"github.com/shopspring/decimal"

	"github.com/bridle/bridle/internal/apps/payables/books"
	"github.com/bridle/bridle/internal/apps/payables/field"
	"github.com/bridle/bridle/internal/apps/payables/identifier"
	"github.com/bridle/bridle/internal/apps/payables/invoice"
)

// A slot is an order line with what is billed for it: before this invoice, and by it.
type slot struct {
	books.OrderLine
	order       *order
	before, now tally
	used        bool
	delivered   decimal.Decimal
}

type tally struct{ quantity, amount decimal.Decimal }

func (t tally) plus(other tally) tally {
	return tally{t.quantity.Add(other.quantity), t.amount.Add(other.amount)}
}

func (s *slot) billed() tally                    { return s.before.plus(s.now) }
func (s *slot) receivedAndOpen() decimal.Decimal { return s.delivered.Sub(s.billed().quantity) }
func (s *slot) orderedAndOpen() decimal.Decimal  { return s.Quantity.Decimal().Sub(s.billed().quantity) }

func (s *slot) take(share tally) { s.now, s.used = s.now.plus(share), true }

func (s *slot) isForOtherArticle(line invoice.Line) bool {
	return line.BuyerArticle != "" && s.Article != "" &&
		identifier.Key(line.BuyerArticle) != identifier.Key(s.Article) && identifier.Bare(line.Article) != identifier.Bare(s.Article)
}

func (s *slot) hasArticleOf(line invoice.Line) bool {
	return s.Article != "" && slices.Contains([]string{identifier.Bare(line.Article), identifier.Bare(line.BuyerArticle)}, identifier.Bare(s.Article))
}

// A lineIndex finds an order's lines in constant time, since both documents may have thousands.
type lineIndex struct {
	slots                      []*slot
	byLine, byArticle, byWords map[string][]*slot
}

// indexOf leaves out what is billed by the invoices that this one reverses or deducts.
func (c *checker) indexOf(o *order) *lineIndex {
	if o.index != nil {
		return o.index
	}
	o.index = &lineIndex{byLine: map[string][]*slot{}, byArticle: map[string][]*slot{}, byWords: map[string][]*slot{}}
	for _, line := range o.Lines {
		line.Billed = slices.DeleteFunc(slices.Clone(line.Billed), func(b books.Billed) bool { return b.Run != "" && c.supersedes(string(b.Run)) })
		s := &slot{OrderLine: line, order: o, before: tally{line.BilledQuantity(), line.BilledAmount()}, delivered: line.Delivered()}
		add := func(to map[string][]*slot, key string) {
			if key != "" {
				to[key] = append(to[key], s)
			}
		}
		add(o.index.byLine, identifier.Key(line.Line))
		add(o.index.byArticle, identifier.Bare(line.Article))
		add(o.index.byWords, identifier.Bare(line.Description))
		o.index.slots = append(o.index.slots, s)
	}
	return o.index
}

// maxCandidates bounds the lines of one article that are compared with a line of the invoice.
const maxCandidates = 100

// lookUp passes over lines that are used up, for as long as there are too many.
func lookUp(index map[string][]*slot, key string) []*slot {
	for len(index[key]) > maxCandidates && !index[key][0].orderedAndOpen().IsPositive() {
		index[key] = index[key][1:]
	}
	return index[key][:min(len(index[key]), maxCandidates)]
}

// candidates prefers the order line that is named, then the article, then the description.
func (c *checker) candidates(line invoice.Line, named field.Text, orders []*order) []*slot {
	for _, find := range []func(*lineIndex) []*slot{
		func(x *lineIndex) []*slot { return x.byLine[identifier.Key(named)] },
		func(x *lineIndex) []*slot { return lookUp(x.byArticle, identifier.Bare(line.BuyerArticle)) },
		func(x *lineIndex) []*slot { return lookUp(x.byArticle, identifier.Bare(line.Article)) },
		func(x *lineIndex) []*slot { return lookUp(x.byWords, identifier.Bare(line.Name)) },
	} {
		var found []*slot
		for _, o := range orders {
			found = append(found, find(c.indexOf(o))...)
		}
		if len(found) > 0 {
			return closest(line, found)
		}
	}
	return nil
}

// closest returns those that fit a line best: by its article, its unit, and then its price.
func closest(line invoice.Line, slots []*slot) []*slot {
	if len(slots) == 1 {
		return slots
	}
	byFit := func(a, b *slot) int {
		quantityA, fitsA := a.InOwnUnit(line.Quantity.Decimal(), line.Unit)
		quantityB, fitsB := b.InOwnUnit(line.Quantity.Decimal(), line.Unit)
		offA, offB := a.Worth(quantityA).Sub(line.Net.Decimal()).Abs(), b.Worth(quantityB).Sub(line.Net.Decimal()).Abs()
		return cmp.Or(compare(b.hasArticleOf(line), a.hasArticleOf(line)), compare(fitsB, fitsA), offA.Cmp(offB), cmp.Compare(a.Unit, b.Unit))
	}
	best := slices.MinFunc(slots, byFit)
	return slices.DeleteFunc(slices.Clone(slots), func(s *slot) bool { return byFit(s, best) != 0 })
}

// spread bills a line on order lines that differ in nothing but what is open of them, and returns the first that it takes.
// It prefers one whose goods cover it. Otherwise it fills them in turn, first with what was received.
func spread(whole tally, slots []*slot) *slot {
	covers := func(s *slot) bool { return s.receivedAndOpen().GreaterThanOrEqual(whole.quantity) }
	if !whole.quantity.IsPositive() {
		covers = func(s *slot) bool { return s.billed().quantity.GreaterThanOrEqual(whole.quantity.Neg()) }
	}
	if at := slices.IndexFunc(slots, covers); at >= 0 || len(slots) == 1 || !whole.quantity.IsPositive() {
		slots[max(at, 0)].take(whole)
		return slots[max(at, 0)]
	}
	var first *slot
	left, last := whole, slots[len(slots)-1]
	for _, open := range []func(*slot) decimal.Decimal{(*slot).receivedAndOpen, (*slot).orderedAndOpen} {
		for _, s := range slots {
			if quantity := decimal.Min(open(s), left.quantity); quantity.IsPositive() {
				amount := whole.amount.Mul(quantity).Div(whole.quantity).Round(2)
				s.take(tally{quantity, amount})
				left, first, last = tally{left.quantity.Sub(quantity), left.amount.Sub(amount)}, cmp.Or(first, s), s
			}
		}
	}
	last.take(left)
	return cmp.Or(first, last)
}
