package study

import (
	"cmp"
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

// deriveCondition finds a condition that holds for the samples, and returns how few of the other episodes it lets through.
func (d *draft) deriveCondition(all []*episode) (wronglyAdmitted int) {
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
		return len(others)
	}

	kinds := d.candidateConditions(own)
	var chosen []candidateCondition
	// A bound says only how far the samples happened to go, so it is the last resort.
	for _, candidates := range [][]candidateCondition{slices.Concat(kinds[:bounds]...), kinds[bounds]} {
		for len(others) > 0 {
			best, left := bestCandidate(candidates, others)
			if len(left) == len(others) {
				break
			}
			chosen, others = append(chosen, best), left
		}
	}
	// What a read always said is part of the usual case, though no run may have shown anything else yet.
	for _, step := range d.stepsBeforeCondition() {
		const most = 3
		isAbout := func(c candidateCondition) bool { return c.read == step.id }
		if !slices.ContainsFunc(chosen, isAbout) {
			said := only(slices.Concat(kinds[readWords], kinds[equalities]), isAbout)
			chosen = append(chosen, said[:min(len(said), most)]...)
		}
	}

	for _, c := range chosen {
		for _, condition := range append(slices.Clip(c.guards), c.condition) {
			if !slices.Contains(d.when, condition) {
				d.when = append(d.when, condition)
			}
		}
	}
	return len(others)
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

// The kinds of condition, the likeliest to be a cause first.
const (
	readWords = iota
	equalities
	inequalities
	otherWords
	sizes
	bounds
	kindsOfCondition
)

func (d *draft) candidateConditions(own []*sample) (kinds [kindsOfCondition][]candidateCondition) {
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
			add(sizes, p, "size(%s) == %d", p.cel, len(v))
			add(sizes, p, "size(%s) > 0", p.cel)
		case bool, nil, string:
			if text != "" && !word.MatchString(text) {
				continue
			}
			if p.read != "" {
				add(readWords, p, "%s == %s", p.cel, value.JSON(v))
			} else {
				add(otherWords, p, "%s == %s", p.cel, value.JSON(v))
			}
		}
	}

	numbers = numbers[:min(len(numbers), mostNumbers)]
	for i, p := range numbers {
		for _, other := range numbers[i+1:] {
			both := reference{guards: slices.Concat(p.guards, other.guards), read: cmp.Or(other.read, p.read)}
			add(equalities, both, "%s == %s", p.cel, other.cel)
			for _, relation := range []string{"!=", "<", ">", "<=", ">="} {
				add(inequalities, both, "%s %s %s", p.cel, relation, other.cel)
			}
		}
		var seen []decimal.Decimal
		for _, s := range own {
			v, _ := expr.Expr(p.cel).Eval(s.env)
			number, _ := v.(json.Number)
			seen = append(seen, wire.Amount(number))
		}
		add(bounds, p, "%s >= %s", p.cel, decimal.Min(seen[0], seen...))
		add(bounds, p, "%s <= %s", p.cel, decimal.Max(seen[0], seen...))
	}
	return kinds
}
