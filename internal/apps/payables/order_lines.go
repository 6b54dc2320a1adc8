package payables

import (
	"cmp"
	"slices"

	"github.com/shopspring/decimal"
	"golang.org/x/text/unicode/norm"

	"github.com/bridle/bridle/internal/apps/payables/invoice"
)

func (l OrderLine) per() decimal.Decimal {
	if l.Per.Value().IsZero() {
		return decimal.NewFromInt(1)
	}
	return l.Per.Value()
}

// worth is what a quantity costs at the order's price.
func (l OrderLine) worth(quantity decimal.Decimal) decimal.Decimal {
	return quantity.Mul(l.Price.Value()).Div(l.per()).Round(2)
}

// quantityWorth is what an amount buys at the order's price.
func (l OrderLine) quantityWorth(amount decimal.Decimal) decimal.Decimal {
	if l.Price.Value().IsZero() {
		return decimal.Zero
	}
	return amount.Mul(l.per()).Div(l.Price.Value()).RoundDown(3)
}

// delivered is what was received or, where no receipt is expected, ordered.
func (l OrderLine) delivered() decimal.Decimal {
	if l.TwoWay {
		return l.Quantity.Value()
	}
	return total(l.Received)
}

func (l OrderLine) billed() tally {
	var sum tally
	for _, earlier := range l.Billed {
		sum = tally{sum.quantity.Add(earlier.Quantity.Value()), sum.amount.Add(earlier.Amount.Value())}
	}
	return sum
}

// pieces are the codes and words for "one of them".
var pieces = []string{"C62", "H87", "EA", "PCE", "XPP", "NAR", "ST", "STK", "STÜCK", "PC", "PCS"}

// units maps words from ERP exports to the codes that invoices use.
var units = map[string]string{"KG": "KGM", "M": "MTR", "M2": "MTK", "QM": "MTK", "M3": "MTQ", "L": "LTR", "H": "HUR", "STD": "HUR", "T": "TNE"}

func unitCode(unit text) string {
	word := bare(norm.NFKC.String(string(unit))) // which makes m² m2
	if slices.Contains(pieces, word) {
		return pieces[0]
	}
	return cmp.Or(units[word], word)
}

func inOtherUnit(line invoice.Line, ordered OrderLine) bool {
	return line.Unit != "" && ordered.Unit != "" && unitCode(line.Unit) != unitCode(ordered.Unit)
}

// An orderIndex finds order lines in constant time, since both documents may have thousands.
type orderIndex struct {
	order                      *Order
	byLine, byArticle, byWords map[string][]int
}

func indexOf(order *Order) orderIndex {
	index := orderIndex{order, map[string][]int{}, map[string][]int{}, map[string][]int{}}
	for at, line := range order.Lines {
		add := func(to map[string][]int, key string) {
			if key != "" {
				to[key] = append(to[key], at)
			}
		}
		add(index.byLine, numberKey(string(line.Line)))
		add(index.byArticle, bare(line.Article))
		add(index.byWords, bare(line.Description))
	}
	return index
}

// find prefers the order line that is named, then the article, then the description.
// Of several with one article it takes the first that is not used up.
func (x orderIndex) find(line invoice.Line, taken map[int]tally) (int, bool) {
	if line.Order != "" && bare(line.Order) != bare(x.order.Number) {
		return 0, false
	}
	for _, candidates := range [][]int{
		x.byLine[numberKey(string(line.OrderLine))], x.byArticle[bare(line.BuyerArticle)], x.byArticle[bare(line.Article)], x.byWords[bare(line.Name)],
	} {
		for n, at := range candidates {
			if ordered := x.order.Lines[at]; n == len(candidates)-1 || ordered.billed().quantity.Add(taken[at].quantity).LessThan(ordered.Quantity.Value()) {
				return at, true
			}
		}
	}
	return 0, false
}
