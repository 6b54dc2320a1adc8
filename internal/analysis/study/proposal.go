package study

import (
	"cmp"
	"math"
	"slices"

	"github.com/shopspring/decimal"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// A proposal is the branches of a shortcut, in the order in which they are tried.
type proposal []*draft

// cheapestFirst keeps a branch from reading for runs that another would take.
func (p proposal) cheapestFirst() proposal {
	slices.SortStableFunc(p, func(a, b *draft) int {
		return cmp.Compare(len(a.stepsBeforeCondition()), len(b.stepsBeforeCondition()))
	})
	return p
}

func (p proposal) samples() (all []*sample) {
	for _, d := range p {
		all = append(all, d.samples...)
	}
	return all
}

func (p proposal) origins() (all []Origin) {
	for i, d := range p {
		for _, origin := range d.origins {
			if len(p) > 1 {
				origin.Branch = i + 1
			}
			all = append(all, origin)
		}
	}
	return all
}

// judged lists what a model step must still give in some branch.
func (p proposal) judged() (fields []string) {
	for _, d := range p {
		fields = append(fields, value.Keys(d.judged)...)
	}
	slices.Sort(fields)
	return slices.Compact(fields)
}

// saving takes a model step to cost what an average turn did.
func (p proposal) saving(runs int) *Saving {
	var turns, tokens, millis, cost float64
	for _, d := range p {
		var used wire.Usage
		var took int64
		for _, s := range d.samples {
			used, took = used.Plus(s.usage), took+s.millis
		}
		part := 100 / float64(runs)
		if len(d.judged) > 0 {
			part *= max(1-ratio(len(d.samples), used.Turns), 0)
		}
		turns += part * float64(used.Turns)
		tokens += part * float64(used.Input+used.Output)
		millis += part * float64(took)
		cost += part * wire.Amount(used.Cost).InexactFloat64()
	}
	return &Saving{int(math.Round(turns)), int(math.Round(tokens)), value.Number(decimal.NewFromFloat(cost).Round(4)), int(millis / 1000)}
}
