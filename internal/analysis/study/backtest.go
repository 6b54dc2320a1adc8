package study

import (
	"slices"
	"strings"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/value"
)

// BackTest is how a shortcut does on recorded runs that it was not derived from.
type BackTest struct {
	Runs int `json:"runs"`
	// Agreed counts those in which it makes the agent's writes and gives its answer, apart from what a model step would give.
	Agreed    int `json:"agreed"`
	Disagreed int `json:"disagreed"`
	FellBack  int `json:"fell_back"`
	// Unknown counts those in which it would read something that the agent did not.
	Unknown int `json:"unknown"`
}

func (d *draft) backTest(episodes []*episode) BackTest {
	test, deciding := BackTest{Runs: len(episodes)}, d.stepsBeforeCondition()
	for _, e := range episodes {
		s := newSample(e)
		known := s.replay(deciding)
		switch applies, err := expr.Expr(strings.Join(d.when, " && ")).Holds(s.env); {
		case !known && (applies || err != nil):
			test.Unknown++
		case !applies:
			test.FellBack++
		case s.replay(d.steps[len(deciding):]) && s.writes == count(e.calls, func(c call) bool { return c.write }) && s.gives(d.result, e.answer, nil):
			test.Agreed++
		default:
			test.Disagreed++
		}
	}
	return test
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
