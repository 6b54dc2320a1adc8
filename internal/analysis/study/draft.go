package study

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/schema"
	"github.com/bridle/bridle/internal/language/value"
)

const (
	loopItem = "each"
	// judgeID is the id of a hybrid's one model step.
	judgeID = "judge"
)

// A draft is fixed steps that would have done what the agent did in some episodes.
type draft struct {
	agentStep
	varied  bool
	samples []*sample

	steps   []draftStep
	result  value.Object
	origins []Origin
	// judged holds the schemas of what a model must still give, before the step at judgeAt.
	judged  map[string]schema.Schema
	judgeAt int

	when []string
	// unanswered lists the fields of prose that a rule leaves out.
	unanswered []string
}

type draftStep struct {
	id, tool string
	with     value.Object
	over     string
	write    bool
	fixed    []string
}

// A sample is an episode, as far as the draft has come.
type sample struct {
	*episode
	env expr.Env
	// stretches holds the calls that are left, with those in a row to one tool together.
	stretches [][]call
	writes    int // that a replay has found
}

func (s *sample) learn(id string, result any) {
	steps, _ := s.env.Vars[expr.StepsVar].(value.Object)
	s.env = s.env.With(expr.StepsVar, value.Merge(steps, value.Object{id: result}))
}

func newSample(e *episode) *sample {
	s := &sample{episode: e, env: expr.Env{Vars: e.vars}}
	for i, c := range e.calls {
		if i == 0 || c.tool != e.calls[i-1].tool {
			s.stretches = append(s.stretches, nil)
		}
		s.stretches[len(s.stretches)-1] = append(s.stretches[len(s.stretches)-1], c)
	}
	return s
}

// derive's error says why fixed steps cannot do what the episodes did. The draft then has the origins found so far.
func derive(of agentStep, alike []*episode, varied bool) (*draft, error) {
	d := &draft{agentStep: of, varied: varied, result: value.Object{}, judged: map[string]schema.Schema{}}
	for _, e := range alike {
		d.samples = append(d.samples, newSample(e))
	}
	d.samples = groups(d.samples, func(s *sample) (key string) {
		for _, stretch := range s.stretches {
			key += stretch[0].tool + "\n"
		}
		return key
	})[0]

	var err error
	for len(d.samples[0].stretches) > 0 {
		err = cmp.Or(err, d.addStretch())
		for _, s := range d.samples {
			s.stretches = s.stretches[1:]
		}
	}
	if ratio(len(d.samples), len(alike)) < commonShare {
		err = cmp.Or(err, errors.New("how often it goes round its loop is the model's judgement"))
	}
	if d.agent != nil {
		var fieldErr error
		d.result, fieldErr = d.fields("output", d.agent.Output, nil, observationsOf(d.samples, func(s *sample) any { return s.answer }))
		err = cmp.Or(err, fieldErr)
	}
	return d, err
}

func observationsOf(samples []*sample, given func(*sample) any) (observations []observation) {
	for _, s := range samples {
		observations = append(observations, observation{s.env, given(s)})
	}
	return observations
}

func (d *draft) addStretch() (err error) {
	byLength := groups(d.samples, func(s *sample) string { return strconv.Itoa(len(s.stretches[0])) })
	if len(byLength) > 1 || len(d.samples[0].stretches[0]) > 1 {
		if over, observations := d.loop(); over != "" {
			return d.addStep(over, observations, func(s *sample) any {
				var results []any
				for _, c := range s.stretches[0] {
					results = append(results, c.result)
				}
				return results
			})
		}
	}
	d.samples = byLength[0]
	for i := range d.samples[0].stretches[0] {
		observations := observationsOf(d.samples, func(s *sample) any { return s.stretches[0][i].args })
		err = cmp.Or(err, d.addStep("", observations, func(s *sample) any { return s.stretches[0][i].result }))
	}
	return err
}

// loop finds a list that has an item for each call of the stretch, and puts the calls in its order.
func (d *draft) loop() (over string, observations []observation) {
	longest := slices.MaxFunc(d.samples, func(a, b *sample) int { return cmp.Compare(len(a.stretches[0]), len(b.stretches[0])) })
	for _, p := range d.references(longest.env.Vars) {
		itemsIn := func(s *sample) []any {
			v, _ := expr.Expr(p.cel).Eval(s.env)
			items, _ := v.([]any)
			return items
		}
		matches := func(s *sample) bool { return len(itemsIn(s)) == len(s.stretches[0]) }
		if !matches(longest) || !nearlyAll(d.samples, matches) {
			continue
		}
		d.samples = only(d.samples, matches)
		for _, s := range d.samples {
			calls := s.stretches[0]
			for i, item := range itemsIn(s) {
				best, text := i, value.JSON(item)
				for n := i; n < len(calls); n++ {
					if quotes(calls[n].args, text) > quotes(calls[best].args, text) {
						best = n
					}
				}
				calls[i], calls[best] = calls[best], calls[i]
				observations = append(observations, observation{s.env.With(loopItem, item), calls[i].args})
			}
		}
		return p.cel, observations
	}
	return "", nil
}

// quotes counts the arguments that occur in an item's JSON.
func quotes(args value.Object, item string) int {
	return count(value.Keys(args), func(name string) bool { return indexOf(item, value.JSON(args[name])) >= 0 })
}

func (d *draft) addStep(over string, observations []observation, resultOf func(*sample) any) error {
	first := d.samples[0].stretches[0][0]
	step, judged := draftStep{id: d.freeID(first.tool), tool: first.tool, over: over, write: first.write, fixed: d.agent.Fixes(first.tool)}, len(d.judged)
	var input schema.Schema
	if tool := d.tools[first.tool]; tool != nil {
		input = tool.Input
	}
	var err error
	step.with, err = d.fields(first.tool, input, step.fixed, observations)
	d.steps = append(d.steps, step)
	for _, s := range d.samples {
		s.learn(step.id, resultOf(s))
	}

	switch {
	case first.tool == plan.AskPersonTool:
		return errors.New("it asks a person on its way")
	case over != "" && len(d.judged) > judged:
		return fmt.Errorf("each call to %s in its loop takes judgement", first.tool)
	default:
		return err
	}
}

// fields finds the origin of each field of the observed objects, and returns their template.
func (d *draft) fields(of string, s schema.Schema, fixed []string, observations []observation) (template value.Object, err error) {
	template, names := value.Object{}, map[string]bool{}
	for _, whole := range observations {
		for name := range whole.given.(value.Object) {
			names[name] = !slices.Contains(fixed, name)
		}
	}
	for _, name := range only(value.Keys(names), func(name string) bool { return names[name] }) {
		var own []observation
		for _, whole := range observations {
			own = append(own, observation{whole.env, whole.given.(value.Object)[name]})
		}
		origin := d.explain(of+"."+name, own)
		d.origins = append(d.origins, origin)
		switch {
		case origin.Value != nil:
			template[name] = origin.Value
		case origin.Source == Constant: // it is left out
		case origin.Source == FromInput && d.agent == nil: // a trace has as text what a workflow has as fields
		default:
			var fieldErr error
			template[name], fieldErr = d.judge(name, s, origin)
			err = cmp.Or(err, fieldErr)
		}
	}
	return template, err
}

// judge leaves a field to the model step.
func (d *draft) judge(name string, within schema.Schema, origin Origin) (template string, err error) {
	if len(d.judged) == 0 {
		d.judgeAt = len(d.steps)
	}
	if slices.ContainsFunc(d.steps[d.judgeAt:], func(step draftStep) bool { return !step.write }) {
		err = fmt.Errorf("it takes judgement at more than one place: before %s, and again for %s", d.steps[d.judgeAt].tool, origin.Of)
	}
	field := free(identifier(name), func(field string) bool { return d.judged[field] != nil })
	d.judged[field] = plain(within.Property(name), within.Requires(name))
	if within.Requires(name) {
		return fmt.Sprintf("${steps.%s.%s}", judgeID, field), err
	}
	return fmt.Sprintf("${steps.%s.?%s.orValue(null)}", judgeID, field), err
}

// plain keeps of a compiled schema what a project's file can say of any field.
func plain(s schema.Schema, required bool) schema.Schema {
	short := schema.Schema{}
	for _, key := range []string{"type", "enum", "description", "format", "pattern"} {
		if s[key] != nil {
			short[key] = s[key]
		}
	}
	if !required {
		short["optional"] = true
	}
	return short
}

func (d *draft) has(id string) bool {
	return slices.ContainsFunc(d.steps, func(step draftStep) bool { return step.id == id })
}

func (d *draft) freeID(tool string) string {
	return free(identifier(tool[strings.LastIndex(tool, ".")+1:]), func(id string) bool { return d.has(id) || d.taken[id] || id == judgeID })
}

var notInAName = regexp.MustCompile(`^[^A-Za-z]+|\W`)

func identifier(name string) string { return cmp.Or(notInAName.ReplaceAllString(name, ""), "value") }

func free(name string, taken func(string) bool) string {
	candidate := name
	for n := 2; taken(candidate); n++ {
		candidate = fmt.Sprint(name, "_", n)
	}
	return candidate
}
