package company

import (
	"math/rand/v2"
	"slices"

	"github.com/shopspring/decimal"
)

type dice struct{ random *rand.Rand }

func newDice(seed uint64) dice { return dice{rand.New(rand.NewPCG(seed, 0))} }

func (d dice) between(least, most int) int { return least + d.random.IntN(most-least+1) }
func (d dice) chance(percent int) bool     { return d.random.IntN(100) < percent }

func oneOf[T any](d dice, choices ...T) T { return choices[d.random.IntN(len(choices))] }

// A card is drawn as often as its weight says.
type card[T any] struct {
	weight int
	face   T
}

// A deck deals each card once before it goes by weight, so that a small year has all that a large one has.
type deck[T any] struct {
	dice
	cards, undealt []card[T]
}

func newDeck[T any](d dice, cards []card[T]) *deck[T] {
	undealt := slices.Clone(cards)
	d.random.Shuffle(len(undealt), func(i, j int) { undealt[i], undealt[j] = undealt[j], undealt[i] })
	return &deck[T]{d, cards, undealt}
}

func (d *deck[T]) draw() T { return d.drawIf(func(T) bool { return true }) }

// drawIf needs a card that fits.
func (d *deck[T]) drawIf(fits func(T) bool) T {
	if at := d.nextUndealt(fits); at >= 0 {
		face := d.undealt[at].face
		d.undealt = slices.Delete(d.undealt, at, at+1)
		return face
	}
	var drawn T
	seen := 0
	for _, c := range d.cards {
		if !fits(c.face) {
			continue
		}
		seen += c.weight
		if d.random.IntN(seen) < c.weight {
			drawn = c.face
		}
	}
	return drawn
}

func (d *deck[T]) nextUndealt(fits func(T) bool) int {
	return slices.IndexFunc(d.undealt, func(c card[T]) bool { return fits(c.face) })
}

func whole(n int) decimal.Decimal { return decimal.NewFromInt(int64(n)) }
func cents(n int) decimal.Decimal { return whole(n).Shift(-2) }

// percentOf is rounded to the cent.
func percentOf(amount decimal.Decimal, percent int) decimal.Decimal {
	return amount.Mul(cents(percent)).Round(2)
}
