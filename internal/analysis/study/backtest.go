package study

import (
	"slices"
	"strings"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// BackTest is how a shortcut does on recorded runs that it was not derived from.
type BackTest struct {
	Runs int `json:"runs"`
	// Agreed counts those in which it makes the same writes and gives the same answer, apart from what a model step would give.
	Agreed    int `json:"agreed"`
	Disagreed int `json:"disagreed"`
	FellBack  int `json:"fell_back"`
	// Unknown counts those in which it would read something that the agent did not.
	Unknown int `json:"unknown"`
}

func (t BackTest) holds() bool {
	return t.Agreed > 0 && ratio(t.Disagreed, t.Agreed+t.Disagreed) <= toleratedShare
}

// unknown is the trial of a shortcut that would read something that the agent did not.
const unknown wire.Trial = "unknown"

func (p proposal) backTest(episodes []*episode) BackTest {
	trials := map[wire.Trial]int{}
	for _, e := range episodes {
		_, trial := p.try(e)
		trials[trial]++
	}
	return BackTest{len(episodes), trials[wire.Agreed], trials[wire.Disagreed], trials[wire.Passed], trials[unknown]}
}

// examples returns, for each branch without a model step, the newest runs in which it agrees.
func (p proposal) examples(episodes []*episode) (runs []string) {
	const perBranch = 2
	found := map[*draft]int{}
	for _, e := range slices.Backward(episodes) {
		if d, trial := p.try(e); trial == wire.Agreed && len(d.judged) == 0 && found[d] < perBranch && !slices.Contains(runs, e.run) {
			found[d]++
			runs = append(runs, e.run)
		}
	}
	return runs
}

// try returns the first branch that may apply to an episode, and what would come of it.
func (p proposal) try(e *episode) (*draft, wire.Trial) {
	for _, d := range p {
		if trial := d.try(e); trial != wire.Passed {
			return d, trial
		}
	}
	return nil, wire.Passed
}

func (d *draft) try(e *episode) wire.Trial {
	s, deciding := newSample(e), d.stepsBeforeCondition()
	known := s.replay(deciding)
	switch applies, err := expr.Expr(strings.Join(d.when, " && ")).Holds(s.env); {
	case !known && (applies || err != nil):
		return unknown
	case !applies:
		return wire.Passed
	case e.succeeded && s.replay(d.steps[len(deciding):]) && s.writes == count(e.calls, func(c call) bool { return c.write }) && s.gives(d.result, e.answer, d.unanswered):
		return wire.Agreed
	default:
		return wire.Disagreed
	}
}

// replay answers steps from the episode's own calls, and reports whether it has made them all.
func (s *sample) replay(steps []draftStep) bool {
	for _, step := range steps {
		if step.over == "" {
			result, made := s.recorded(step)
			if !made {
				return false
			}
			s.learn(step.id, result)
			continue
		}

		over, err := expr.Expr(step.over).Eval(s.env)
		items, _ := over.([]any)
		results, outside := []any{}, s.env
		for _, item := range items {
			s.env = outside.With(loopItem, item)
			result, made := s.recorded(step)
			s.env, results = outside, append(results, result)
			if !made {
				return false
			}
		}
		s.learn(step.id, results)
		if err != nil {
			return false
		}
	}
	return true
}

func (s *sample) recorded(step draftStep) (result any, made bool) {
	for _, c := range s.calls {
		if c.tool == step.tool && s.gives(step.with, c.args, step.fixed) {
			if c.write {
				s.writes++
			}
			return c.result, true
		}
	}
	return nil, false
}

// gives reports whether a template renders to an object, but for the fixed fields and those of the model step.
func (s *sample) gives(template, recorded value.Object, fixed []string) bool {
	for name := range value.Merge(template, recorded) {
		if text, _ := template[name].(string); strings.HasPrefix(text, "${steps."+judgeID+".") || slices.Contains(fixed, name) {
			continue
		}
		if v, err := expr.Render(template[name], s.env); err != nil || !value.Equal(v, recorded[name]) {
			return false
		}
	}
	return true
}
