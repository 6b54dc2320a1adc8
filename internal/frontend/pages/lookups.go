package pages

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"time"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

const (
	lookupTime = 20 * time.Second
	maxOffered = 5000
)

// lookUp makes a read that the project has declared for a page.
func (v *visit) lookUp(tool string, args value.Object) (any, error) {
	ctx, cancel := context.WithTimeout(v.r.Context(), lookupTime)
	defer cancel()
	return v.records.Read(ctx, tool, args)
}

func (v *visit) env() expr.Env {
	return expr.Env{Vars: value.Object{"vars": v.project.Vars}, Calendar: v.project.Calendar()}
}

// An offer is what a form proposes for a field. A person can still type anything, so a read that fails stops nobody.
type offer struct {
	ID      string
	Choices []choice
}

func (v *visit) offers(step *plan.Step, form *input) (offers []offer) {
	all := cmp.Or(step, &plan.Step{}).Choices
	for i, field := range value.Keys(all) {
		choices, err := v.choicesOf(all[field])
		o := offer{fmt.Sprint("offer-", i), choices}
		form.each(field, func(in *input) {
			in.Offers = o.ID
			if err != nil {
				in.Help += " " + v.Say("The list to choose from cannot be read just now.")
			}
		})
		if err != nil {
			v.log.WarnContext(v.r.Context(), "choices were not read", "tool", all[field].Call, "error", err)
		}
		offers = append(offers, o)
	}
	return offers
}

func (v *visit) choicesOf(declared *plan.Choices) (choices []choice, _ error) {
	args, err := expr.RenderObject(declared.With, v.env())
	if err != nil {
		return nil, err
	}
	result, err := v.lookUp(declared.Call, args)
	rows, _ := result.([]any)
	for _, row := range rows[:min(len(rows), maxOffered)] {
		fields, _ := row.(value.Object)
		c := choice{Value: value.Text(fields[declared.Value])}
		if label := fields[declared.Label]; label != nil {
			c.Label = value.Text(label)
		}
		choices = append(choices, c)
	}
	return choices, err
}

// A source is a read that an agent had, for the person who takes over. If it needs more than the step fixes, it has a form.
type source struct {
	Tool    string
	Form    input
	Result  *shown
	Problem problem
}

func (v *visit) sources(task wire.Task, d display) (sources []source) {
	for i, given := range task.Sources {
		tool := v.project.Tools[given.Tool]
		if tool == nil {
			continue
		}
		open := tool.Input.Without(value.Keys(given.Args))
		s := source{Tool: given.Tool, Form: d.form(fmt.Sprint("s", i), "", open, nil, true)}
		asked := v.Query("source") == strconv.Itoa(len(sources))
		if asked || len(open.Required()) == 0 {
			v.consult(&s, given.Args, asked, d)
		}
		sources = append(sources, s)
	}
	return sources
}

func (v *visit) consult(s *source, fixed value.Object, asked bool, d display) {
	var typed, result any
	var err error
	if asked {
		typed, err = d.fill(&s.Form, v.r.URL.Query())
	}
	if err == nil {
		args, _ := typed.(value.Object)
		result, err = v.lookUp(s.Tool, value.Merge(args, fixed))
	}
	if err != nil {
		s.Problem = v.explainRead(err)
		return
	}
	s.Result = new(d.show(result))
}
