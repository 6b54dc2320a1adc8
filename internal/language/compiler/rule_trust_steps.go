package compiler

import (
	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/flow"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// An instance is a workflow with what it is given and what it gives. All three are open.
type instance struct{ input, runID, result *flow.Value }

func newInstance() *instance { return &instance{flow.Open(), flow.Open(), flow.Open()} }

// A site is a place in an instance of a workflow.
type site struct {
	*tracer
	instance *instance
	scope    flow.Scope
	// fixed is set inside a shortcut. It lays the agent's fixed arguments over those of a call.
	fixed func(tool string, args *flow.Value) *flow.Value
}

func (s site) with(name string, v *flow.Value) site {
	s.scope = s.scope.With(name, v)
	return s
}

func (t *tracer) follow(workflow *plan.Workflow, of *instance) {
	scope := t.base.With("input", of.input.Fit(workflow.Input)).With("run", flow.Object(nil).Set("id", of.runID))
	of.result.Add(site{tracer: t, instance: of, scope: scope}.block(&workflow.Block))
}

func (s site) block(block *plan.Block) *flow.Value {
	return s.template(&block.Result, s.steps(block).scope)
}

// steps returns the site after those of a block.
func (s site) steps(block *plan.Block) site {
	s.walked[block] = true
	steps := flow.Object(s.scope[expr.StepsVar])
	s = s.with(expr.StepsVar, steps)
	for _, step := range block.Steps {
		steps.Set(step.ID, s.step(step))
	}
	return s
}

func (s site) step(step *plan.Step) *flow.Value {
	for _, block := range step.Blocks() {
		delete(s.walked, block)
	}
	result := flow.Either(s.action(step), s.fallback(step.OnError))
	for _, block := range step.Blocks() {
		if !s.walked[block] { // A kind of block that was added to the language, and not here.
			s.block(block)
			result = s.unknown(step)
		}
	}
	return result
}

func (s site) unknown(step *plan.Step) *flow.Value {
	return flow.Source(hopAt(s.place(&step.ID), "unknown", "the value of step %s, which the check cannot follow", step.ID))
}

func (s site) fallback(onError *plan.Case) *flow.Value {
	if onError == nil {
		return nil
	}
	at := s.node(onError).key
	said := flow.Source(hopAt(at, "error", "an error's message, which may quote anything"))
	return s.with("error", flow.Object(nil).Set("message", said)).block(&onError.Block).Via(hopAt(at, "on_error", "stands in after an error"))
}

func (s site) action(step *plan.Step) *flow.Value {
	switch step.Kind {
	case plan.CallStep:
		return s.callStep(step)
	case plan.SetStep:
		return s.filled(step.Set, s.nodeOrOwner(&step.Set), expr.Select(expr.StepsVar, step.ID), s.scope)
	case plan.SwitchStep:
		var results []*flow.Value
		for _, c := range step.Switch {
			results = append(results, s.block(&c.Block))
		}
		return flow.Either(results...).Via(hopAt(s.place(&step.ID), "switch", "the result of a case of step %s", step.ID))
	case plan.ForEachStep:
		loop, at := step.ForEach, s.place(&step.ForEach.Over)
		item := s.expression(loop.Over, at, s.scope).Item().Via(hopAt(at, "item", "%s is one of %s", loop.As, oneLine(string(loop.Over))))
		s = s.with(loop.As, item).with("index", nil)
		return flow.List(flow.Either(s.block(&loop.Block), s.fallback(loop.OnError)))
	case plan.ParallelStep:
		return s.parallel(step)
	case plan.RepeatStep:
		result := flow.Open()
		previous := result.Via(hopAt(s.place(&step.ID), "previous", "previous, in the next round of step %s", step.ID))
		result.Add(s.with("round", nil).with("previous", previous).block(&step.Repeat.Block))
		return result
	case plan.WaitStep:
		return flow.Object(nil).Set("data", s.awaited(step.Wait))
	case plan.SendStep:
		s.event(step.Send.Event).Add(s.template(&step.Send.Data, s.scope))
		return nil
	case plan.WorkflowStep:
		return s.child(step)
	case plan.AskStep:
		prefilled := s.template(&step.Ask.Prefill, s.scope).Via(hopAt(s.place(&step.ID), "prefill", "the answer to step %s may be what its form held", step.ID))
		return flow.Either(prefilled, s.entered(step), s.shortcut(step.Ask.Shortcut)).Fit(step.Ask.Output)
	case plan.ModelStep, plan.AgentStep:
		return s.openEnded(step)
	case plan.FinishStep:
		s.instance.result.Add(s.template(&step.Finish, s.scope).Via(hopAt(s.place(&step.ID), "finish", "step %s ends the workflow with it", step.ID)))
		return nil
	case plan.SleepStep, plan.FailStep:
		return nil
	default:
		return s.unknown(step)
	}
}

func (s site) callStep(step *plan.Step) *flow.Value {
	args, caller := flow.Either(s.template(&step.With, s.scope), s.offered(step)), wire.ByStep
	if s.fixed != nil {
		args, caller = s.fixed(step.Call, args), wire.ByAgent
	}
	result := s.call(use{s.project.Tools[step.Call], caller}, args, s.place(&step.Call), s.node(&step.With))
	if step.IfExists == plan.ReportIfExists {
		return flow.Object(nil).Set("result", result).Set("run", s.runIDs)
	}
	return result
}

func (s site) parallel(step *plan.Step) *flow.Value {
	branches, first := flow.Object(nil), flow.Open()
	for name, branch := range inNameOrder(step.Parallel) {
		result := s.block(branch).Via(hopAt(s.place(&step.ID), "parallel", "the result of branch %s of step %s", name, step.ID))
		branches.Set(name, result)
		first.Add(result)
	}
	if step.WaitFor == plan.FirstBranch {
		return flow.Object(nil).Set("result", first)
	}
	return branches
}

func (s site) awaited(wait *plan.Wait) *flow.Value {
	at := s.place(&wait.Event)
	if wait.Event == plan.ReplyEvent {
		return flow.Source(hopAt(at, "mailbox", "a reply to a mail")).Fit(wait.Data)
	}
	sent := s.event(wait.Event).Via(hopAt(at, "event", "the data of event %s", wait.Event))
	return flow.Either(sent, flow.Documents(wait.Data, flow.Source(hopAt(at, "document", "a file or a mail in event %s", wait.Event)))).Fit(wait.Data)
}

// child follows a sub-workflow for this caller alone. Since that can take exponential
// time, the callers share one instance once the spare steps are used up.
func (s site) child(step *plan.Step) *flow.Value {
	child, at := step.Workflow, s.place(&step.Workflow.Name)
	workflow, instance := s.project.Workflows[child.Name], s.runs[child.Name]
	input := s.template(&step.With, s.scope)
	if child.Detach {
		id := s.filled(string(child.ID), s.nodeOrOwner(&child.ID), "id", s.scope)
		instance.input.Add(input.Via(hopAt(at, "detach", "the input of a run of %s", child.Name)))
		instance.runID.Add(id)
		return flow.Object(nil).Set("id", id)
	}
	if s.spareSteps > 0 {
		s.spareSteps--
		for range plan.AllSteps(workflow.Steps) {
			s.spareSteps--
		}
		instance = newInstance()
		s.follow(workflow, instance)
	}
	instance.input.Add(input.Via(hopAt(at, "input", "the input of workflow %s", child.Name)))
	instance.runID.Add(s.instance.runID)
	return instance.result.Fit(workflow.Output).Via(hopAt(at, "result", "the result of workflow %s", child.Name))
}

// entered is what a person can put into the form of a step without typing it: a file, or one of its choices.
func (s site) entered(step *plan.Step) *flow.Value {
	output := (&plan.Plan{}).Declared(step)
	uploaded := flow.Source(hopAt(s.place(&step.ID), "document", "a file in the answer to step %s", step.ID))
	return flow.Either(flow.Documents(output, uploaded), s.offered(step))
}

// offered is an object with the choices of a step's form, by field.
func (s site) offered(step *plan.Step) *flow.Value {
	fields := flow.Object(nil)
	for name, choices := range inNameOrder(step.Choices) {
		choice := s.rows(&choices.Invocation).Field(choices.Value)
		fields.Set(name, flow.Mix(choice).Via(hopAt(s.place(&choices.Value), "choices", "offered for %s", name)))
	}
	return fields
}

// openEnded counts an answer as a model's, unless only a person can give it.
func (s site) openEnded(step *plan.Step) *flow.Value {
	spec := openEnded(step)
	answer := s.entered(step)
	if spec.Use != plan.Person {
		answer = flow.Source(hopAt(s.place(&step.ID), "model", "a model's answer in step %s", step.ID))
	}
	if step.Kind == plan.AgentStep {
		s = s.agent(step)
	}
	return flow.Either(answer, s.shortcut(step.Shortcut())).Fit(spec.Output)
}

func (s site) shortcut(shortcut *plan.Shortcut) *flow.Value {
	if shortcut == nil {
		return nil
	}
	s = s.steps(&shortcut.Block)
	results := []*flow.Value{s.template(&shortcut.Result, s.scope)}
	for _, branch := range shortcut.Branches {
		results = append(results, s.block(&branch.Block))
	}
	return flow.Either(results...)
}

// agent follows the calls of an agent, and returns the site of its shortcut.
func (s site) agent(step *plan.Step) site {
	agent, outside := step.Agent, s
	entries := map[string]*plan.AgentTool{} // Of two for one tool, a run takes the last.
	for _, listed := range agent.Tools {
		entries[listed.Tool] = listed
	}
	fixed := func(tool string, args *flow.Value) *flow.Value {
		fix := outside.template(&entries[tool].Fix, outside.scope)
		names, spelt := entries[tool].Fix.(value.Object)
		if !spelt {
			return flow.Either(args, fix)
		}
		args = flow.Object(args)
		for _, name := range value.Keys(names) {
			args.Set(name, fix.Field(name))
		}
		return args
	}
	for name, listed := range inNameOrder(entries) {
		at := s.place(&listed.Tool)
		chosen := flow.Source(hopAt(at, "agent", "the arguments that the agent of step %s chooses", step.ID))
		s.call(use{s.project.Tools[name], wire.ByAgent}, fixed(name, chosen), at, s.node(&listed.Fix))
	}
	if agent.Shifts != nil {
		shift := s.with("item", flow.Source(hopAt(s.place(&agent.Shifts), "model", "the checklist that a model writes in step %s", step.ID)))
		shift.invoke(agent.Shifts.Done)
		s.invoke(agent.Shifts.Start)
	}
	s.fixed = fixed
	return s
}

func (s site) invoke(call *plan.Invocation) {
	if call != nil && call.Call != "" {
		s.call(use{s.project.Tools[call.Call], wire.ByStep}, s.template(&call.With, s.scope), s.place(&call.Call), s.node(&call.With))
	}
}
