package workflows

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/ledger"
	"github.com/bridle/bridle/internal/protocol/message"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// A proxy is a shortcut at work. It has its agent's rights and no more: the
// same fixed arguments, the same hooks, and the same name before the policy.
type proxy struct {
	Brief brief `json:"brief"`
	// Seen holds the agent's writes, which a shadow compares its own with.
	Seen []wire.Effect `json:"seen,omitempty"`
}

func (p *proxy) inShadow() bool { return p != nil && p.Brief.Spec.Shortcut.Mode == plan.Shadow }

func (f frame) withShortcut(b brief) outcome {
	inside := f.at(plan.ShortcutPath)
	inside.proxy = &proxy{Brief: b}
	if inside.proxy.inShadow() {
		return f.shadowed(b, inside)
	}

	shortcut := b.Spec.Shortcut
	inside, applies, out := inside.recognise(shortcut)
	if applies {
		f.Run.UsedModel = true // as it would be after the agent, so that later writes need the same approvals
		out = f.verified(b.Verify, inside.answer(shortcut.Steps[shortcut.Deciding:]))
	}
	if applies && out.Failure == nil {
		f.tried(wire.Taken, nil)
		return outcome{Value: out.Value, By: wire.ByShortcut}
	}
	f.tried(wire.Passed, out.Failure)
	return f.engage(f.successor(b, inside.path, out.Failure))
}

func (f frame) tried(trial wire.Trial, failure *wire.Failure) {
	if failure != nil {
		trial = wire.Missed
	}
	f.log(wire.Entry{Kind: wire.EntryShortcut, Trial: trial, Text: string(trial), Error: failure})
}

// recognise does as much of a shortcut as its condition needs.
func (f frame) recognise(shortcut *plan.Shortcut) (_ frame, applies bool, _ outcome) {
	f, out := f.steps(shortcut.Steps[:shortcut.Deciding])
	if out.stops() {
		return f, false, out
	}
	e := f.evaluate()
	applies = e.holds(shortcut.When)
	return f, applies, failed(e.failure)
}

// answer does the rest of a shortcut.
func (f frame) answer(rest []*plan.Step) outcome {
	spec := f.proxy.Brief.Spec
	out := f.block(plan.Block{Steps: rest, Result: spec.Shortcut.Result})
	if out.stops() {
		return out
	}
	result, err := spec.Output.Fit(out.Value)
	if err != nil {
		return failed(wire.Fail(wire.Invalid, "shortcut_result_unfit", "the shortcut's result does not fit the output: {cause}", err))
	}
	return outcome{Value: result}
}

// successor is an agent that knows what a shortcut has written, and what a person has refused it.
func (f frame) successor(b brief, shortcutPath string, failure *wire.Failure) agentState {
	state := agentState{brief: b}
	for _, effect := range f.effectsWithin(shortcutPath) {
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

// shadowed lets the agent work, and records whether the shortcut would have done the same.
// The shortcut reads first, so that it sees the world as the agent found it.
func (f frame) shadowed(b brief, inside frame) outcome {
	shortcut := b.Spec.Shortcut
	inside, applies, seen := inside.recognise(shortcut)
	if applies {
		inside, seen = inside.steps(shortcut.Steps[shortcut.Deciding:shortcut.Reading])
	}

	out := f.engage(agentState{brief: b})
	if !applies || seen.stops() {
		f.tried(wire.Passed, seen.Failure)
	} else if out.Failure == nil {
		inside.proxy.Seen = f.effectsWithin(f.path)
		own := inside.answer(shortcut.Steps[shortcut.Reading:])
		entry := wire.Entry{Kind: wire.EntryShortcut, Trial: wire.Agreed, Text: string(wire.Agreed), Result: own.Value}
		if difference := inside.proxy.difference(own, out); difference != "" {
			entry.Trial = wire.Disagreed
			entry = entry.Saying(message.New("shortcut_disagreed", "disagreed: {difference}", difference))
		}
		f.log(entry)
	}
	return out
}

func (p *proxy) difference(own, agents outcome) string {
	if own.Failure != nil {
		return own.Failure.Message
	}
	if len(p.Seen) > 0 {
		return fmt.Sprintf("only the agent made the write %s %s", p.Seen[0].Tool, value.JSON(p.Seen[0].Args))
	}
	ours, _ := own.Value.(value.Object)
	theirs, _ := agents.Value.(value.Object)
	for _, field := range p.Brief.Spec.Output.Names() {
		if !slices.Contains(p.Brief.Spec.Shortcut.Ignore, field) && !value.Equal(ours[field], theirs[field]) {
			return value.Shorten(fmt.Sprintf("%s is %s, and the agent's is %s", field, value.JSON(ours[field]), value.JSON(theirs[field])), 1000)
		}
	}
	return ""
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

// simulateWrite writes nothing. It ticks off the same write of the agent, and takes that one's result.
func (f frame) simulateWrite(c *call) outcome {
	p := f.proxy
	i := slices.IndexFunc(p.Seen, func(effect wire.Effect) bool { return effect.Tool == c.tool.Name && value.Equal(effect.Args, c.args) })
	if i < 0 {
		return failed(wire.Fail(wire.Conflict, "write_only_in_shortcut", "only the shortcut would make the write {tool} {args}", c.tool.Name, value.JSON(c.args)))
	}
	id := p.Seen[i].RowID
	p.Seen = slices.Delete(p.Seen, i, i+1)
	row := local(f, wire.ReadRow, wire.Wish{RowID: id})
	c.origin = origin{own: ledger.Maker(row) == f.Run.ID, run: ledger.Maker(row)}
	return outcome{Value: row.Result}
}
