package rehearsal

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// Score is how one variant did. Means are per trial, and intervals hold 95%.
type Score struct {
	Variant string      `json:"variant"`
	Cases   []CaseScore `json:"cases"`
	K       int         `json:"k"`
	// PassOne is the share of trials that passed, and PassAll that of the cases that passed all k.
	PassOne Estimate `json:"pass_1"`
	PassAll Estimate `json:"pass_k"`
	Turns   Estimate `json:"turns"`
	Tokens  Estimate `json:"tokens"`
	Cost    Estimate `json:"cost"`
	Seconds Estimate `json:"seconds"`
}

// CaseScore is how one case did.
type CaseScore struct {
	File   string `json:"file"`
	Name   string `json:"name"`
	Passed int    `json:"passed"`
	// Problem is that of the first trial that failed.
	Problem string `json:"problem,omitempty"`
}

// Trials holds the outcomes of a variant, by case.
type Trials [][]Outcome

// Evaluate runs each case k times with each runner. The runners take turns, so that a provider's outage hits all alike.
func Evaluate(ctx context.Context, runners []Runner, cases []*plan.TestCase, k, parallel int, progress func()) ([]Trials, error) {
	all := make([]Trials, len(runners))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallel)
	for c, test := range cases {
		for s := range runners {
			all[s] = append(all[s], make([]Outcome, k))
		}
		for trial := range k {
			for s, runner := range runners {
				outcome := &all[s][c][trial]
				group.Go(func() (err error) {
					*outcome, err = runner.Run(ctx, test)
					if err == nil {
						progress()
					}
					return err
				})
			}
		}
	}
	return all, group.Wait()
}

// Scores sums up each variant. It leaves out the cases that never reached a model, since they say nothing of it.
func Scores(all []Trials, variants []string, cases []*plan.TestCase) (scores []Score, _ error) {
	telling := make([]*plan.TestCase, len(cases))
	for _, trials := range all {
		for c, outcomes := range trials {
			if slices.ContainsFunc(outcomes, func(o Outcome) bool { return o.askedModel }) {
				telling[c] = cases[c]
			}
		}
	}
	if cmp.Or(telling...) == nil {
		return nil, errors.New("none of these cases reaches a model; `starter test` shows whether they run at all")
	}
	for i, trials := range all {
		scores = append(scores, trials.score(variants[i], telling))
	}
	return scores, nil
}

func (t Trials) score(variant string, cases []*plan.TestCase) Score {
	score := Score{Variant: variant}
	var passed, flawless int
	var turns, tokens, cost, seconds [][]float64
	for c, test := range cases {
		if test == nil {
			continue
		}
		own := CaseScore{File: test.File, Name: test.Name}
		for _, outcome := range t[c] {
			if len(outcome.Problems) == 0 {
				own.Passed++
			} else {
				own.Problem = cmp.Or(own.Problem, outcome.Problems[0])
			}
		}
		score.K, passed = len(t[c]), passed+own.Passed
		if own.Passed == score.K {
			flawless++
		}
		score.Cases = append(score.Cases, own)
		turns = append(turns, measure(t[c], func(o Outcome) float64 { return float64(o.Usage.Turns) }))
		tokens = append(tokens, measure(t[c], func(o Outcome) float64 { return float64(o.Usage.Input + o.Usage.Output) }))
		cost = append(cost, measure(t[c], func(o Outcome) float64 { return wire.Amount(o.Usage.Cost).InexactFloat64() }))
		seconds = append(seconds, measure(t[c], func(o Outcome) float64 { return o.Took.Seconds() }))
	}
	score.PassOne, score.PassAll = share(passed, score.K*len(score.Cases)), share(flawless, len(score.Cases))
	score.Turns, score.Tokens, score.Cost, score.Seconds = mean(turns), mean(tokens), mean(cost), mean(seconds)
	return score
}

func measure(trials []Outcome, of func(Outcome) float64) (values []float64) {
	for _, outcome := range trials {
		values = append(values, of(outcome))
	}
	return values
}

// Measure is an estimate with its name.
type Measure struct {
	Name string
	Estimate
}

// Measures lists a score's figures.
func (s Score) Measures() []Measure {
	return []Measure{{"pass_1", s.PassOne}, {"pass_k", s.PassAll}, {"turns", s.Turns}, {"tokens", s.Tokens}, {"cost", s.Cost}, {"seconds", s.Seconds}}
}

// Difference is by how much a second variant's figure is above the first's.
type Difference struct {
	Measure string `json:"measure"`
	Estimate
	Noise bool `json:"noise"`
}

// Against compares each of the measures.
func (s Score) Against(first Score) (differences []Difference) {
	for i, m := range s.Measures() {
		d := m.minus(first.Measures()[i].Estimate)
		differences = append(differences, Difference{m.Name, d, d.isNoise()})
	}
	return differences
}
