package check

import (
	"github.com/bridle/bridle/internal/apps/payables/books"
	"github.com/bridle/bridle/internal/apps/payables/identifier"
	"github.com/bridle/bridle/internal/apps/payables/invoice"
)

func forOtherArticle(line invoice.Line, ordered books.OrderLine) bool {
	return line.BuyerArticle != "" && ordered.Article != "" &&
		identifier.Key(line.BuyerArticle) != identifier.Key(ordered.Article) && identifier.Bare(line.Article) != identifier.Bare(ordered.Article)
}

func inOtherUnit(line invoice.Line, ordered books.OrderLine) bool {
	return line.Unit != "" && ordered.Unit != "" && identifier.Unit(line.Unit) != identifier.Unit(ordered.Unit)
}

// An orderIndex finds order lines in constant time, since both documents may have thousands.
type orderIndex struct {
	order                      *books.Order
	byLine, byArticle, byWords map[string][]int
}

func indexOf(order *books.Order) orderIndex {
	index := orderIndex{order, map[string][]int{}, map[string][]int{}, map[string][]int{}}
	for at, line := range order.Lines {
		add := func(to map[string][]int, key string) {
			if key != "" {
				to[key] = append(to[key], at)
			}
		}
		add(index.byLine, identifier.Key(line.Line))
		add(index.byArticle, identifier.Bare(line.Article))
		add(index.byWords, identifier.Bare(line.Description))
	}
	return index
}

// find prefers the order line that is named, then the article, then the description.
// Of several with one article it takes the first that is not used up.
func (x orderIndex) find(line invoice.Line, taken map[int]tally) (int, bool) {
	if line.Order != "" && identifier.Bare(line.Order) != identifier.Bare(x.order.Number) {
		return 0, false
	}
	for _, candidates := range [][]int{
		x.byLine[identifier.Key(line.OrderLine)], x.byArticle[identifier.Bare(line.BuyerArticle)], x.byArticle[identifier.Bare(line.Article)], x.byWords[identifier.Bare(line.Name)],
	} {
		for n, at := range candidates {
			if ordered := x.order.Lines[at]; n == len(candidates)-1 || ordered.BilledQuantity().Add(taken[at].quantity).LessThan(ordered.Quantity.Decimal()) {
				return at, true
			}
		}
	}
	return 0, false
}
