package study

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// fewestForRule is how many equal answers in a row make a rule. It is derived from two thirds of them, and tried on the others.
const fewestForRule = 12

// adviseRules looks, for a model step or a question, at which field of its data decides the answer, as a supplier may decide an account.
// It takes episodes from the oldest on.
func adviseRules(of agentStep, episodes []*episode) (_ Advice, found bool) {
	answered := only(episodes, func(e *episode) bool { return e.trial != wire.Taken && !e.incomplete })
	a := Advice{Verdict: Fixed, Path: []string{}, Runs: len(episodes), Successful: count(answered, func(e *episode) bool { return e.succeeded })}
	key, series := of.decidingField(answered)

	var p proposal
	var free, unanswered []string
	derivedFrom, covered := map[*episode]bool{}, 0
	for _, equal := range series[:min(len(series), mostBranches)] {
		older := equal[:len(equal)*2/3]
		d, unpinned := of.rule(older)
		test := proposal{d}.backTest(answered[slices.Index(answered, older[len(older)-1])+1:])
		// Where the answer never differed, nothing shows that it does not depend on a document.
		if test.Agreed == 0 || test.Disagreed > 0 || unpinned.documents && len(equal) == len(answered) {
			continue
		}
		p, covered = append(p, d), covered+len(equal)
		free, unanswered = append(free, unpinned.fields...), append(unanswered, d.unanswered...)
		for _, e := range older {
			derivedFrom[e] = true
		}
	}
	if len(p) == 0 {
		return a, false
	}

	later := answered[slices.IndexFunc(answered, func(e *episode) bool { return derivedFrom[e] }):]
	a.adopt(p, only(later, func(e *episode) bool { return !derivedFrom[e] }), max(len(derivedFrom)*len(answered)/covered, 1))
	a.Share = ratio(covered, len(answered))
	a.Reason = fmt.Sprintf("%d of its %d answers follow from %s, with at least %d equal ones in a row.", covered, len(answered), key, fewestForRule)
	if len(free) > 0 {
		a.notef("The rule holds only for data like theirs, but does not look at %s.", listed(free))
	}
	if len(unanswered) > 0 {
		a.notef("It leaves out %s, which was worded anew each time.", listed(unanswered))
	}
	return a, true
}

func listed(names []string) string {
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(names))), ", ")
}

var date = regexp.MustCompile(`^\d{4}-\d\d\b`)

// decidingField returns the field whose values have the most series of equal answers, with those series.
// Of fields that are as good it takes the one with the most values, since a rule should be narrow.
func (s agentStep) decidingField(episodes []*episode) (best string, bestSeries [][]*episode) {
	byField := map[string]map[string][]*episode{}
	for _, e := range episodes {
		for _, p := range (&draft{}).references(withoutFiles(e.vars)) {
			if text, _ := p.value.(string); text != "" && !date.MatchString(text) && !strings.HasPrefix(p.cel, "vars") {
				byValue := byField[p.cel]
				if byValue == nil {
					byValue = map[string][]*episode{}
				}
				byField[p.cel], byValue[text] = byValue, append(byValue[text], e)
			}
		}
	}
	for _, field := range value.Keys(byField) {
		var series [][]*episode
		for _, text := range value.Keys(byField[field]) {
			all := byField[field][text]
			if equal := s.latestEqual(all); len(equal) >= fewestForRule && 2*len(equal) >= len(all) {
				series = append(series, equal)
			}
		}
		more, narrower := len(series)-len(bestSeries), len(byField[field])-len(byField[best])
		if more > 0 || more == 0 && (narrower > 0 || narrower == 0 && len(field) < len(best)) {
			best, bestSeries = field, series
		}
	}
	slices.SortStableFunc(bestSeries, func(a, b []*episode) int { return len(b) - len(a) })
	return best, bestSeries
}

func withoutFiles(vars value.Object) value.Object {
	return value.MapFiles(vars, func(value.File) any { return nil }).(value.Object)
}

// latestEqual returns the episodes at the end that one result would have answered.
func (s agentStep) latestEqual(episodes []*episode) []*episode {
	if len(episodes) < fewestForRule {
		return nil
	}
	d, alike := s.answering(episodes[len(episodes)-fewestForRule:])
	if !alike {
		return nil
	}
	for i, e := range slices.Backward(episodes) {
		if !e.succeeded || !newSample(e).gives(d.result, e.answer, d.unanswered) {
			return episodes[i+1:]
		}
	}
	return episodes
}

// answering returns a draft whose result is made of constants and of copies of the data, if one fits all the episodes.
// A bare yes or no gets none: it is somebody's word, which a rule cannot give.
func (s agentStep) answering(episodes []*episode) (_ *draft, fits bool) {
	d := &draft{agentStep: s, result: value.Object{}}
	for _, e := range episodes {
		d.samples = append(d.samples, newSample(e))
	}
	for _, name := range s.agent.Output.Names() {
		origin, known := d.copyOrConstant(name)
		switch {
		case known && origin.Value != nil:
			d.result[name], d.origins = origin.Value, append(d.origins, origin)
			fits = fits || name != "approved" && name != "reason"
		case known: // It was always left out.
		case !s.agent.Output.Requires(name) && s.isRemark(name, episodes):
			d.unanswered = append(d.unanswered, name)
		default:
			return d, false
		}
	}
	return d, fits
}

func (d *draft) copyOrConstant(field string) (_ Origin, known bool) {
	first := d.samples[0]
	candidates := []Origin{{Source: Constant, Value: expr.Literal(first.answer[field])}}
	for _, p := range d.references(first.vars) {
		if value.Equal(p.value, first.answer[field]) {
			candidates = append(candidates, Origin{Source: FromInput, Value: "${" + p.cel + "}"})
		}
	}
	for _, origin := range candidates {
		if !slices.ContainsFunc(d.samples, func(s *sample) bool {
			return !s.gives(value.Object{field: origin.Value}, value.Object{field: s.answer[field]}, nil)
		}) {
			origin.Of = "output." + field
			return origin, true
		}
	}
	return Origin{}, false
}

// isRemark reports whether a field holds words for people, such as the reason for an answer.
func (s agentStep) isRemark(field string, episodes []*episode) bool {
	return field == "reason" || len(s.agent.Output.Property(field).Enum()) == 0 && !slices.ContainsFunc(episodes, func(e *episode) bool {
		return !isProse(e.answer[field]) && value.Text(e.answer[field]) != "" && e.answer[field] != nil
	})
}

// rule returns a draft that answers as the episodes did, for data like theirs.
func (s agentStep) rule(episodes []*episode) (*draft, likeness) {
	d, _ := s.answering(episodes)
	var l likeness
	for _, name := range value.Keys(episodes[0].vars) {
		if name != "vars" {
			l.pin(name, fieldOf(episodes, func(e *episode) any { return e.vars[name] }), false)
		}
	}
	d.when = l.conditions
	return d, l
}
