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
	return f.evaluate().render(block.Result)
}

// steps returns a frame that sees their values.
func (f frame) steps(steps []*plan.Step) (frame, outcome) { return f.stepsWith(steps, func(frame) {}) }

// stepsWith is steps, and shows each new value to a function.
func (f frame) stepsWith(steps []*plan.Step, seeing func(frame)) (frame, outcome) {
	after := ""
	for _, step := range steps {
		out, skipped := f.at(step.ID).step(step, after)
		after = f.at(step.ID).path
		f.withdrawCarried(after)
		f.unsentSteps++
		if out.stops() {
			return f, out
		}
		if !skipped {
			earlier, _ := f.vars[expr.StepsVar].(value.Object)
			f = f.with(expr.StepsVar, value.Merge(earlier, value.Object{step.ID: out.Value}))
			seeing(f)
		}
	}
	return f, outcome{}
}

func (f frame) step(step *plan.Step, after string) (out outcome, skipped bool) {
	if stopped := f.stopped(); stopped != nil {
		return failed(stopped), false
	}
	began := f.now()
	f = f.enter(f.path, step.Kind)
	c := f.checkpoint
	c.After, c.declared = after, f.Plan.Declared(step)
	switch {
	case c.Done:
		return c.outcome(), c.Skipped
	case f.outOfRoom() != nil:
		return f.pausing(func(f frame) outcome { return failed(f.outOfRoom()) }), false
	case c.resumed:
		began = c.Began
	}

	if step.OnFailure == plan.Fail {
		f = f.catching(&plan.Case{})
	}
	e := f.opening()
	if e.holds(step.If) {
		f.due, f.title = cmp.Or(e.date(step.Due), f.due), e.text(step.Title)
		if date := e.date(cmp.Or(step.BestBy, &plan.BestBy{}).Date); date != "" {
			f.bestBy = &wire.BestBy{Date: date, For: step.BestBy.For}
		}
	} else if e.failure == nil {
		f.log(wire.Entry{Kind: wire.EntrySkipped})
		c.Done, c.Skipped = true, true
		return out, true
	}
	out = f.attempt(step.OnError, func(f frame) outcome {
		if e.failure != nil {
			return failed(e.failure)
		}
		return f.act(step)
	})
	if out.Failure == nil {
		done := wire.Entry{Kind: wire.EntryDone, Doer: out.By, Millis: f.now().Sub(began).Milliseconds()}
		if logged := step.Kind == plan.CallStep && c.Failure == nil; !logged { // with the call
			done.Result = out.Value
		}
		f.log(done)
	}
	c.finish(out)
	return out, false
}

// act does what a step says, and verifies it.
func (f frame) act(step *plan.Step) outcome {
	switch {
	case step.Kind == plan.CallStep:
		return f.callStep(step)
	case f.checkpoint.Acted:
		return f.verified(step.Verify, f.checkpoint.outcome())
	default:
		return f.verified(step.Verify, f.acted(f.action(step)))
	}
}

func (f frame) action(step *plan.Step) outcome {
	if failure := f.reconcileBefore(step); failure != nil {
		return failed(failure)
	}
	switch step.Kind {
	case plan.SetStep:
		return f.opening().render(step.Set)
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
		out := f.opening().render(step.Finish)
		out.Finished = out.Failure == nil
		return out
	case plan.FailStep:
		e := f.opening()
		text := e.text(step.Fail)
		return failed(cmp.Or(e.failure, wire.Fail(wire.Failed, "fail_step", "{text}", text)))
	default:
		panic("this worker does not know the step kind " + step.Kind)
	}
}

// attempt does the work of a step or of a loop's item. If that fails, the run pauses or the fallback stands in.
func (f frame) attempt(fallback *plan.Case, work func(frame) outcome) outcome {
	out := failed(f.checkpoint.Failure) // in an earlier leg
	if out.Failure == nil {
		out = f.catching(fallback).pausing(work)
	}
	if out.Failure == nil || out.Failure.Kind == wire.Cancelled {
		return out
	}
	f.blame(out.Failure)
	f.checkpoint.Acted, f.checkpoint.Failure = false, out.Failure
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

// blame puts a failure in the journal, if it has arisen here.
func (f frame) blame(failure *wire.Failure) {
	if failure.Step == "" {
		failure.Step = f.path
		f.log(wire.Entry{Kind: wire.EntryFailed, Error: failure})
	}
}

func (f frame) firstCase(cases []*plan.Case) outcome {
	e, taken := f.opening(), f.checkpoint
	for i, c := range cases {
		if e.holds(c.When) {
			if taken.Case == 0 {
				f.log(wire.Entry{Kind: wire.EntryCase, Case: i + 1, Text: strconv.Itoa(i + 1)})
			}
			taken.Case, taken.asked = i+1, []any{c.When}
			return f.block(c.Block)
		}
		if e.failure != nil {
			break
		}
	}
	return failed(e.failure)
}

func (f frame) callStep(step *plan.Step) outcome {
	e := f.opening()
	c := &call{
		tool: f.Plan.Tools[step.Call], args: e.object(step.With), show: e.value(step.Show), caller: wire.ByStep,
		retry: step.Retry, guard: step.Guard, ifExists: step.IfExists, record: f.checkpoint, title: f.title, verify: step.Verify,
	}
	if e.failure != nil {
		return failed(e.failure)
	}
	if step.Editable != nil {
		c.fixed = value.Object{}
		for _, name := range c.tool.Input.Names() {
			if !slices.Contains(step.Editable, name) {
				c.fixed[name] = c.args[name]
			}
		}
	}
	f.checkpoint.Tool = step.Call
	out, kept := f.recall(step.Call, c.args)
	switch {
	case kept:
	case f.missedBy(c, c.args) != nil:
		out = failed(f.missedBy(c, c.args))
	case f.proxy != nil:
		out = c.reported(f.callByProxy(c))
	default:
		out = c.reported(f.call(c))
	}
	return f.with("args", c.args).verified(step.Verify, f.acted(out))
}

func (f frame) ask(step *plan.Step) outcome {
	e := f.opening()
	task := wire.Task{Schema: step.Ask.Output}.Titled(message.New("ask_step", "{title}", e.text(step.Ask.Title)))
	task = assigned(task, step.Ask.Assignment, f.demand(e, step.Ask.Assignment))
	task.Prefill = e.value(step.Ask.Prefill)
	task.Show = e.value(step.Ask.Show)
	if e.failure != nil {
		return failed(e.failure)
	}
	if out, kept := f.recall(task.Title, task.Show); kept {
		return out
	}
	if !f.checkpoint.resumed && !f.onEngine1() {
		shown := expr.TemplateReads([]any{string(step.Ask.Title), step.Ask.Show, step.Ask.Prefill})
		f.log(wire.Entry{Kind: wire.EntryBrief, Args: expr.Prune(f.vars, shown)})
	}
	return f.withShortcut(brief{Spec: step.AsAgent(), Verify: step.Verify}, func(agentState) outcome {
		return f.question(task, step.Ask.Expires.Std(), step.Verify)
	})
}
