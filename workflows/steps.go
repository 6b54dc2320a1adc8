package workflows

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/message"
	"github.com/bridle/bridle/internal/protocol/wire"
)

func (f frame) block(block plan.Block) outcome {
	f, out := f.steps(block.Steps)
	if out.stops() {
		return out
	}
	return f.render(block.Result)
}

// steps returns a frame that sees their values.
func (f frame) steps(steps []*plan.Step) (frame, outcome) {
	for _, step := range steps {
		out, skipped := f.at(step.ID).step(step)
		f.unsentSteps++
		if out.stops() {
			return f, out
		}
		if !skipped {
			earlier, _ := f.vars[expr.StepsVar].(value.Object)
			f = f.with(expr.StepsVar, value.Merge(earlier, value.Object{step.ID: out.Value}))
		}
	}
	return f, outcome{}
}

func (f frame) step(step *plan.Step) (out outcome, skipped bool) {
	if failure := cmp.Or(f.stopped(), f.outOfRoom()); failure != nil {
		return failed(failure), false
	}
	e, began := f.evaluate(), f.now()
	wanted := e.holds(step.If)
	if wanted {
		f.due = cmp.Or(e.date(step.Due), f.due)
	}
	switch {
	case e.failure != nil:
		out = failed(e.failure)
	case !wanted:
		f.log(wire.Entry{Kind: wire.EntrySkipped})
		return out, true
	case step.Kind == plan.CallStep:
		out = f.callStep(step)
	default:
		out = f.verified(step.Verify, f.action(step))
	}
	logged := step.Kind == plan.CallStep && out.Failure == nil // with the call
	out = f.recovered(step.OnError, out)
	if out.Failure == nil {
		done := wire.Entry{Kind: wire.EntryDone, Doer: out.By, Millis: f.now().Sub(began).Milliseconds()}
		if !logged {
			done.Result = out.Value
		}
		f.log(done)
	}
	return out, false
}

func (f frame) action(step *plan.Step) outcome {
	if failure := f.reconcileBefore(step); failure != nil {
		return failed(failure)
	}
	switch step.Kind {
	case plan.SetStep:
		return f.render(step.Set)
	case plan.SwitchStep:
		return f.firstCase(step.Switch)
	case plan.ForEachStep:
		return f.forEach(step)
	case plan.ParallelStep:
		return f.parallel(step)
	case plan.RepeatStep:
		return f.repeat(step.Repeat)
	case plan.SleepStep:
		return f.sleep(step.Sleep)
	case plan.WaitStep:
		return f.waitFor(step.Wait)
	case plan.SendStep:
		return f.send(step.Send)
	case plan.WorkflowStep:
		return f.otherWorkflow(step)
	case plan.AskStep:
		return f.ask(step)
	case plan.ModelStep, plan.AgentStep:
		return f.openEnded(step)
	case plan.FinishStep:
		out := f.render(step.Finish)
		out.Finished = out.Failure == nil
		return out
	case plan.FailStep:
		e := f.evaluate()
		text := e.text(step.Fail)
		return failed(cmp.Or(e.failure, wire.Fail(wire.Failed, "fail_step", "{text}", text)))
	default:
		panic("this worker does not know the step kind " + step.Kind)
	}
}

// recovered puts a failure in the journal, and lets a fallback stand in.
func (f frame) recovered(fallback *plan.Case, out outcome) outcome {
	if out.Failure == nil || out.Failure.Kind == wire.Cancelled {
		return out
	}
	if out.Failure.Step == "" {
		out.Failure.Step = f.path
		f.log(wire.Entry{Kind: wire.EntryFailed, Error: out.Failure})
	}
	if fallback == nil || out.Failure.Kind == wire.Terminated {
		return out
	}
	f = f.at(plan.OnError).withError(out.Failure)
	e := f.evaluate()
	if e.holds(fallback.When) {
		return f.block(fallback.Block)
	}
	if e.failure != nil {
		f.log(wire.Entry{Kind: wire.EntryFailed, Error: e.failure})
	}
	return out
}

func (f frame) firstCase(cases []*plan.Case) outcome {
	e := f.evaluate()
	for i, c := range cases {
		if e.holds(c.When) {
			f.log(wire.Entry{Kind: wire.EntryCase, Case: i + 1, Text: strconv.Itoa(i + 1)})
			return f.block(c.Block)
		}
		if e.failure != nil {
			break
		}
	}
	return failed(e.failure)
}

func (f frame) callStep(step *plan.Step) outcome {
	e := f.evaluate()
	c := &call{tool: f.Plan.Tools[step.Call], args: e.object(step.With), caller: wire.ByStep, retry: step.Retry, guard: step.Guard, show: e.value(step.Show)}
	if e.failure != nil {
		return failed(e.failure)
	}
	if len(step.Editable) > 0 {
		c.fixed = value.Object{}
		for _, name := range c.tool.Input.Names() {
			if !slices.Contains(step.Editable, name) {
				c.fixed[name] = c.args[name]
			}
		}
	}
	call := f.call
	if f.proxy != nil {
		call = f.callByProxy
	}
	c.ifExists = step.IfExists
	out := c.reported(call(c))
	return f.with("args", c.args).verified(step.Verify, out)
}

func (f frame) ask(step *plan.Step) outcome {
	e := f.evaluate()
	task := wire.Task{Schema: step.Ask.Output, Roles: roles(step.Ask.By)}.Titled(message.New("ask_step", "{title}", e.text(step.Ask.Title)))
	task.Show = e.value(step.Ask.Show)
	if e.failure != nil {
		return failed(e.failure)
	}
	return f.question(task, step.Ask.Expires.Std(), step.Verify)
}
