package workflows

import (
	"cmp"
	"time"

	"go.temporal.io/sdk/workflow"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/message"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// A brief is an open-ended step with its templates filled in. A model step is an agent without tools.
type brief struct {
	Spec   *plan.Agent  `json:"spec"`
	Retry  *plan.Retry  `json:"retry"`
	Verify *plan.Verify `json:"verify,omitempty"`
	Vars   value.Object `json:"vars"`

	// Demand says who takes over, unless that is one fixed role.
	Demand *wire.Demand `json:"demand,omitempty"`
	// Title heads the task of a person who takes over.
	Title string `json:"title,omitempty"`
	// Model is empty for a question.
	Model   string                  `json:"model"`
	Goal    string                  `json:"goal"`
	System  string                  `json:"system,omitempty"`
	Data    any                     `json:"data,omitempty"`
	Memory  string                  `json:"memory,omitempty"`
	Fixed   map[string]value.Object `json:"fixed,omitempty"` // by tool
	Helpers map[string]helper       `json:"helpers,omitempty"`
}

type helper struct {
	Goal  string `json:"goal"`
	Model string `json:"model"`
}

// agentState is all that the loop knows between two turns, so it can continue as new there.
type agentState struct {
	brief
	progress
	began time.Time
}

// progress is what an agent has done. It goes on to a new leg, where the brief is today's.
type progress struct {
	Usage   wire.Usage    `json:"usage"`
	Elapsed time.Duration `json:"elapsed,omitempty"` // in earlier executions
	Talk    *conversation `json:"talk,omitempty"`
	Shifts  checklist     `json:"shifts,omitzero"`
	// Mails are the ids of those that it has sent.
	Mails []string `json:"mails,omitempty"`

	Settled map[string]string `json:"settled,omitempty"` // what to say of a write that is asked for again
	Aside   map[string]string `json:"aside,omitempty"`   // long results, by handle
	Fired   map[int]bool      `json:"fired,omitempty"`   // hooks
	Noted   []string          `json:"noted,omitempty"`   // the latest notes
	// GaveUp is why a person has to finish the step.
	GaveUp *message.Message `json:"gave_up,omitempty"`
}

type agent struct {
	frame
	*agentState
	// parts counts, by name, the parts of the present turn.
	parts map[string]int
}

func (f frame) openEnded(step *plan.Step) outcome {
	spec, e := step.AsAgent(), f.opening()
	b := brief{
		Spec: spec, Retry: step.Retry, Verify: step.Verify, Vars: expr.Prune(f.vars, step.Needs),
		Model: e.text(spec.Use), Goal: e.text(spec.Goal), System: e.text(spec.System), Data: e.value(spec.With), Memory: e.text(spec.Memory),
		Demand: f.demand(e, spec.Assignment), Title: f.title, Fixed: map[string]value.Object{}, Helpers: map[string]helper{},
	}
	for _, tool := range spec.Tools {
		b.Fixed[tool.Tool] = e.object(tool.Fix)
	}
	for _, name := range value.Keys(spec.Subagents) {
		b.Helpers[name] = helper{e.text(spec.Subagents[name].Goal), cmp.Or(e.text(spec.Subagents[name].Use), b.Model)}
	}
	if e.failure != nil {
		return failed(e.failure)
	}
	if out, kept := f.recall(b.Goal, b.System, b.Data, b.Fixed); kept {
		return out
	}
	if !f.checkpoint.resumed {
		f.log(wire.Entry{Kind: wire.EntryBrief, Args: b.Vars})
	}
	return f.withShortcut(b, f.engage)
}

// engage has a model do the step, or a person.
func (f frame) engage(state agentState) outcome {
	if state.Model == plan.Person {
		return agent{frame: f, agentState: &state}.handOver(message.Message{})
	}
	return f.child(agentWorkflow, state, f.carriedFor(func(path string) bool {
		return plan.Within(path, f.path) && !plan.Within(path, f.at(plan.OnError).path) && !plan.Within(path, f.at(plan.ShortcutPath).path)
	}))
}

func runAgent(ctx workflow.Context, p part, state agentState) (report, error) {
	f := begin(ctx, p)
	f.vars, state.began = state.Vars, f.now()
	a := agent{frame: f, agentState: &state}
	for {
		if out, over := a.takeTurn(); over {
			return f.report(out), nil
		}
		if !workflow.GetInfo(ctx).GetContinueAsNewSuggested() {
			continue
		}
		f.sync()
		f.close()
		if f.stopped() == nil { // a cancellation would not carry over
			state.Elapsed = a.elapsed()
			return report{}, workflow.NewContinueAsNewError(ctx, agentWorkflow, f.part, state)
		}
	}
}

// advance takes one turn, and reports whether the step is over.
func (a agent) advance() (outcome, bool) {
	var end *ending
	switch {
	case a.GaveUp != nil:
		end = &ending{givesUp: a.GaveUp}
	case a.Spec.Shifts != nil:
		end = a.workShift()
	default:
		if a.Talk == nil {
			a.Talk = a.beginConversation(a.lead(), a.Goal, a.Data)
		}
		end = a.turn(a.lead(), a.Talk)
	}
	switch {
	case end == nil:
		return outcome{}, false
	case end.givesUp != nil:
		a.GaveUp = end.givesUp
		a.keepProgress()
		return a.part("hand over", func(a agent) outcome { return a.handOver(*a.GaveUp) }), true
	default:
		return end.outcome, true
	}
}

func (a agent) elapsed() time.Duration { return a.Elapsed + a.now().Sub(a.began) - a.awaitedPeople }

// limitReached ends the conversation if the step has reached a limit. Subagents and shifts all draw on these.
func (a agent) limitReached() *ending {
	switch limits, used := a.Spec.Limits, a.Usage; {
	case used.Turns >= limits.Turns:
		return giveUp("turn_limit", "The limit of {turns} turns is reached.", limits.Turns)
	case limits.Tokens > 0 && used.Input+used.Output >= limits.Tokens:
		return giveUp("token_limit", "The limit of {tokens} tokens is reached.", limits.Tokens)
	case limits.Cost != "" && wire.Amount(used.Cost).GreaterThanOrEqual(wire.Amount(limits.Cost)):
		return giveUp("cost_limit", "The cost limit of {cost} is reached.", limits.Cost)
	case limits.Time > 0 && a.elapsed() >= limits.Time.Std():
		return giveUp("time_limit", "The time limit of {duration} is reached.", limits.Time)
	default:
		return nil
	}
}

// handOver has a person finish the step, and shows them what is known so far.
func (a agent) handOver(why message.Message) outcome {
	if a.proxy != nil { // the step that the shortcut belongs to comes before a person
		return failed(wire.Fail(wire.Limit, "model_gave_no_answer", "the model gave no answer. {why}", why))
	}
	task := wire.Task{Schema: a.Spec.Output, Show: a.Data}.Titled(message.New("do_step", "{goal}", a.Goal)).Because(why)
	if found := a.findings(); len(found) > 0 {
		task.Show = value.Object{"data": a.Data, "found": found}
	}
	for _, given := range a.Spec.Tools {
		if a.Plan.Tools[given.Tool].Effect == plan.Read {
			task.Sources = append(task.Sources, wire.Source{Tool: given.Tool, Args: a.Fixed[given.Tool]})
		}
	}
	return a.question(assigned(titled(task, a.Title), a.Spec.Assignment, a.Demand), 0, a.Verify)
}

func (a agent) findings() value.Object {
	const latest = 20
	found := value.Object{}
	if talk := a.Talk; talk != nil && talk.LastWords != "" {
		found["last_words"] = talk.LastWords
	}
	if talk := a.Talk; talk != nil && len(talk.Calls) > 0 {
		var calls []any
		for _, c := range talk.Calls[max(len(talk.Calls)-latest, 0):] {
			calls = append(calls, value.Object{"tool": c.Tool, "args": c.Args, "outcome": c.Excerpt})
		}
		found["calls"] = calls
	}
	if len(a.Effects) > 0 {
		var writes []any
		for _, effect := range a.Effects {
			writes = append(writes, value.Object{"tool": effect.Tool, "args": effect.Args})
		}
		found["writes"] = writes
	}
	if len(a.Noted) > 0 {
		found["notes"] = a.Noted
	}
	if len(a.Shifts.Items) > 0 {
		found["checklist"] = a.Shifts.Items
	}
	return found
}
