package study

import "github.com/bridle/bridle/internal/protocol/wire"

// Spending is what calls of models have used up.
type Spending struct {
	Usage wire.Usage `json:"usage"`
	// Unpriced counts the calls of a model that had no price. Their tokens are in Usage, and their cost is not.
	Unpriced int `json:"unpriced_calls"`
}

func spendingOf(call wire.Usage) Spending { return Spending{call, one(call.Cost == "")} }

func (s Spending) isZero() bool { return s == Spending{} }

func (s *Spending) spend(more Spending) {
	if !more.isZero() {
		s.Usage, s.Unpriced = s.Usage.Plus(more.Usage), s.Unpriced+more.Unpriced
	}
}

// Tokens counts the tokens sent and received.
func (s Spending) Tokens() int { return s.Usage.Input + s.Usage.Output }

// Priced is the cost of the calls that had a price. It is empty if that is nothing.
func (s Spending) Priced() string {
	if cost := wire.Amount(s.Usage.Cost); !cost.IsZero() {
		return cost.StringFixed(4)
	}
	return ""
}

// Cost is Priced, and says so if that is not all.
func (s Spending) Cost() string {
	switch {
	case s.Unpriced == 0:
		return s.Priced()
	case s.Priced() == "":
		return "unknown"
	default:
		return "over " + s.Priced()
	}
}
