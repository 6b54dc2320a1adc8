package study

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// A candidateCondition is a condition that held in every sample.
type candidateCondition struct {
	reference
	condition string
}

func (c candidateCondition) String() string {
	return strings.Join(append(slices.Clip(c.guards), c.condition), " && ")
}

// stepsBeforeCondition returns the steps that the condition may see: it comes before any write, and before the model.
func (d *draft) stepsBeforeCondition() []draftStep {
	steps := d.steps
	if len(d.judged) > 0 {
		steps = steps[:d.judgeAt]
	}
	if i := slices.IndexFunc(steps, func(step draftStep) bool { return step.write }); i >= 0 {
		return steps[:i]
	}
	return steps
}

// deriveCondition finds a condition that holds for the samples and for as few of the other episodes as can be.
func (d *draft) deriveCondition(all []*episode) {
	var own, others []*sample
	for _, e := range all {
		s := newSample(e)
		replayed := s.replay(d.stepsBeforeCondition())
		if !slices.ContainsFunc(d.samples, func(own *sample) bool { return own.episode == e }) {
			others = append(others, s)
		} else if replayed {
			own = append(own, s)
		}
	}
	if len(own) == 0 {
		d.wronglyAdmitted = len(others)
		return
	}

	kinds := d.candidateConditions(own)
	var chosen []candidateCondition
	for _, candidates := range kinds {
		for len(others) > 0 {
			best, left := bestCandidate(candidates, others)
			if len(left) == len(others) {
				break
			}
			chosen, others = append(chosen, best), left
		}
	}
	// What the reads always said is part of the usual case, though no run may have shown anything else yet.
	if !slices.ContainsFunc(chosen, func(c candidateCondition) bool { return c.ofRead }) {
		const most = 3
		chosen = append(chosen, kinds[0][:min(len(kinds[0]), most)]...)
	}

	for _, c := range chosen {
		for _, condition := range append(slices.Clip(c.guards), c.condition) {
			if !slices.Contains(d.when, condition) {
				d.when = append(d.when, condition)
			}
		}
	}
	d.wronglyAdmitted = len(others)
}

// bestCandidate returns the condition that rules out the most samples, and the samples that it leaves.
// A condition that cannot be evaluated rules out nothing.
func bestCandidate(candidates []candidateCondition, others []*sample) (best candidateCondition, left []*sample) {
	left = others
	for _, c := range candidates {
		passing := only(others, func(s *sample) bool {
			holds, err := expr.Expr(c.String()).Holds(s.env)
			return holds || err != nil
		})
		if len(passing) < len(left) {
			best, left = c, passing
		}
	}
	return best, left
}

// word leaves out dates, numbers and prose, which are the same in some runs only by chance.
var word = regexp.MustCompile(`^\pL[\pL_ -]{0,29}$`)

// candidateConditions groups conditions by kind, the likeliest to be a cause first:
// words that were read, other words, relations, sizes and bounds.
func (d *draft) candidateConditions(own []*sample) (kinds [5][]candidateCondition) {
	const mostNumbers = 15
	add := func(kind int, p reference, format string, args ...any) {
		c := candidateCondition{p, fmt.Sprintf(format, args...)}
		if !slices.ContainsFunc(own, func(s *sample) bool {
			holds, _ := expr.Expr(c.String()).Holds(s.env)
			return !holds
		}) {
			kinds[kind] = append(kinds[kind], c)
		}
	}

	var numbers []reference
	for _, p := range d.references(own[0].env.Vars) {
		text, _ := p.value.(string)
		switch v := p.value.(type) {
		case json.Number:
			numbers = append(numbers, p)
		case []any:
			add(3, p, "size(%s) == %d", p.cel, len(v))
			add(3, p, "size(%s) > 0", p.cel)
		case bool, nil, string:
			if text != "" && !word.MatchString(text) {
				continue
			}
			if p.ofRead {
				add(0, p, "%s == %s", p.cel, value.JSON(v))
			} else {
				add(1, p, "%s == %s", p.cel, value.JSON(v))
			}
		}
	}

	numbers = numbers[:min(len(numbers), mostNumbers)]
	for i, p := range numbers {
		for _, other := range numbers[i+1:] {
			both := reference{guards: slices.Concat(p.guards, other.guards), ofRead: p.ofRead || other.ofRead}
			for _, relation := range []string{"==", "<=", ">="} {
				add(2, both, "%s %s %s", p.cel, relation, other.cel)
			}
		}
		var seen []decimal.Decimal
		for _, s := range own {
			v, _ := expr.Expr(p.cel).Eval(s.env)
			number, _ := v.(json.Number)
			seen = append(seen, wire.Amount(number))
		}
		add(4, p, "%s >= %s", p.cel, decimal.Min(seen[0], seen...))
		add(4, p, "%s <= %s", p.cel, decimal.Max(seen[0], seen...))
	}
	return kinds
}
