package workflows

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// A proxy is a shortcut at work. It has its agent's rights and no more: the
// same fixed arguments, the same hooks, and the same name before the policy.
type proxy struct {
	Brief brief `json:"brief"`
	// Seen holds the agent's writes, which a shadow compares its own with.
	Seen []wire.Effect `json:"seen,omitempty"`
	// Checked is set while a live shortcut acts as a shadow.
	Checked bool `json:"checked,omitempty"`
}

func (p *proxy) inShadow() bool {
	return p != nil && (p.Checked || p.Brief.Spec.Shortcut.Mode == plan.Shadow)
}

// A match is the branch of a shortcut that fits the run, with the frame inside it.
type match struct {
	inside frame
	*plan.ShortcutBranch
	// number counts the branches from 1, and is 0 for a shortcut that has none.
	number int
}

// withShortcut does a step by its shortcut, if it has one that fits, and otherwise in the usual way.
func (f frame) withShortcut(b brief, usual func(agentState) outcome) outcome {
	_, engaged := f.Carried.Checkpoints[f.path+plan.AgentSuffix]
	_, asked := f.carriedTask(wire.Task{Kind: wire.QuestionTask})
	if b.Spec.Shortcut == nil || engaged || asked {
		return usual(agentState{brief: b})
	}
	inside := f.at(plan.ShortcutPath)
	inside.proxy = &proxy{Brief: b}
	m, failure := inside.match(b.Spec.Shortcut)
	if m != nil && !inside.proxy.inShadow() {
		inside.proxy.Checked = f.isToCheck(m)
	}
	if inside.proxy.inShadow() {
		return f.shadowed(m, failure, func() outcome { return usual(f.successor(b, nil)) })
	}

	if m != nil {
		// As it would be after the model, so that later writes need the same approvals.
		f.Run.UsedModel = f.Run.UsedModel || b.Model != ""
		out := f.verified(b.Verify, m.answer(m.Deciding))
		if out.Failure == nil {
			f.tried(wire.Taken, m, nil)
			return outcome{Value: out.Value, By: wire.ByShortcut}
		}
		failure = out.Failure
	}
	f.tried(wire.Passed, m, failure)
	return usual(f.successor(b, failure))
}

func (f frame) tried(trial wire.Trial, m *match, failure *wire.Failure) {
	if failure != nil {
		trial = wire.Missed
	}
	entry := m.entry(trial)
	entry.Error = failure
	f.log(entry)
}

func (m *match) entry(trial wire.Trial) wire.Entry {
	entry := wire.Entry{Kind: wire.EntryShortcut, Trial: trial, Text: string(trial)}
	if m != nil {
		entry.Case = m.number
	}
	return entry
}

// match returns the first branch that fits, or nil.
func (f frame) match(shortcut *plan.Shortcut) (*match, *wire.Failure) {
	shared, failure := f.recognise(&shortcut.ShortcutBranch, 0)
	if shared == nil || len(shortcut.Branches) == 0 {
		return shared, failure
	}
	for i, branch := range shortcut.Branches {
		inside := shared.inside.at(plan.BranchPath(i))
		if len(f.effectsWithin(inside.path)) < len(f.effectsWithin(f.path)) {
			continue // Another branch has written, before the run was moved to this plan.
		}
		if m, failure := inside.recognise(branch, i+1); m != nil || failure != nil {
			return m, failure
		}
	}
	return nil, nil
}

// recognise does as much of a branch as its condition needs.
func (f frame) recognise(branch *plan.ShortcutBranch, number int) (*match, *wire.Failure) {
	f, out := f.steps(branch.Steps[:branch.Deciding])
	if out.stops() {
		return nil, out.Failure
	}
	if e := f.evaluate(); !e.holds(branch.When) {
		return nil, e.failure
	}
	return &match{f, branch, number}, nil
}

// answer does the rest of the branch, from the step with an index on.
func (m *match) answer(from int) outcome {
	out := m.inside.block(plan.Block{Steps: m.Steps[from:], Result: m.Result})
	if out.stops() {
		return out
	}
	result, err := m.inside.proxy.Brief.Spec.Output.Fit(out.Value)
	if err != nil {
		return failed(wire.Fail(wire.Invalid, "shortcut_result_unfit", "the shortcut's result does not fit the output: {cause}", err))
	}
	return outcome{Value: result}
}

// successor is an agent that knows what a shortcut has written, and what a person has refused it.
func (f frame) successor(b brief, failure *wire.Failure) agentState {
	state := agentState{brief: b}
	for _, effect := range f.effectsWithin(f.at(plan.ShortcutPath).path) {
		state.Goal += fmt.Sprintf("\n\nThis was already done for this task: %s %s", plan.ModelName(effect.Tool), value.JSON(effect.Args))
		set(&state.Settled, value.Hash(effect.Tool, effect.Args), alreadyDone)
	}
	if failure != nil && failure.Kind == wire.Declined {
		state.Goal += "\n\nThis was already tried for this task: " + failure.Message
	}
	return state
}

func (f frame) effectsWithin(path string) []wire.Effect {
	return slices.DeleteFunc(slices.Clone(f.Effects), func(effect wire.Effect) bool { return !strings.HasPrefix(effect.Step+".", path+".") })
}

// callByProxy is the way from a shortcut to the gate.
func (f frame) callByProxy(c *call) outcome {
	b := f.proxy.Brief
	c.caller, c.fixed = wire.ByAgent, b.Fixed[c.tool.Name]
	args, err := c.tool.Input.FitObject(value.Merge(c.args, c.fixed))
	if err != nil {
		return failed(unfitArguments(c.tool.Name, err))
	}
	c.args = args

	watcher := agent{frame: f, agentState: &agentState{brief: b}}
	watcher.vars = b.Vars
	switch before := watcher.hooks(plan.BeforeTool, &conversation{}, value.Object{"call": value.Object{"tool": c.tool.Name, "args": c.args}}); {
	case before.end != nil:
		return failed(wire.FailWith(wire.Denied, *before.end.givesUp))
	case before.refusal != nil:
		return failed(before.refusal)
	case c.tool.Effect == plan.Write && f.proxy.inShadow():
		return f.simulateWrite(c)
	default:
		return f.call(c)
	}
}
