package wire

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/message"
)

// Decision is a person's word on a task.
type Decision struct {
	Task   string `json:"task"`
	Action Action `json:"action"`
	By     string `json:"by"`
	// Person is empty in a decision that release 1 recorded.
	Person PersonID `json:"person,omitempty"`
	Roles  []string `json:"roles,omitempty"` // that By held then
	Reason string   `json:"reason,omitempty"`
	Input  any      `json:"input,omitempty"`
	// These are the Decider's.
	StandsInFor string `json:"stands_in_for,omitempty"`
	Forwarded   bool   `json:"forwarded,omitempty"`
}

// Decider returns who decides.
func (d Decision) Decider() Decider {
	return Decider{ID: d.Person, Name: d.By, Roles: d.Roles, StandsInFor: d.StandsInFor, Forwarded: d.Forwarded}
}

// MadeBy returns the decision as that of a person.
func (d Decision) MadeBy(person Decider) Decision {
	d.Person, d.By, d.Roles, d.StandsInFor, d.Forwarded = person.ID, person.Name, person.Roles, person.StandsInFor, person.Forwarded
	return d
}

// Describe says who did what, and why: "rejected by anna: wrong account".
func (d Decision) Describe() message.Message {
	var m message.Message
	switch d.Action {
	case Approve:
		m = message.New("approved", "approved by {person}", d.By)
	case Reject:
		m = message.New("rejected", "rejected by {person}", d.By)
	case Answer:
		m = message.New("answered", "answered by {person}", d.By)
	case MarkApplied:
		m = message.New("marked_applied", "marked applied by {person}", d.By)
	case MarkNotApplied:
		m = message.New("marked_not_applied", "marked not applied by {person}", d.By)
	}
	return m.Because(d.Reason)
}

// Edits reports whether a decision that fits changes the task's arguments.
func (t Task) Edits(d Decision) bool {
	return t.Kind == ApprovalTask && d.Input != nil && !value.Equal(d.Input, t.Args)
}

// Record returns the journal's entry for a decision.
func (t Task) Record(d Decision) Entry {
	entry := Entry{Kind: EntryDecision, Step: t.Step, Task: t.ID, Action: d.Action, By: d.By, Person: d.Person, Tool: t.Tool, Args: t.Args, Result: d.Input}
	entry = entry.Saying(t.Describe(d))
	if d.StandsInFor != "" { // the code stays that of the decision
		entry.StandsInFor, entry.Text = d.StandsInFor, message.New("stood_in", "in place of {absent}, {decision}", d.StandsInFor, entry.Text).Text
	}
	return entry
}

// SkippedCode is that of the decision to go past a paused step.
const SkippedCode message.Code = "step_skipped"

// Describe says what a decision has done to the task. For an incident, the actions have words of their own.
func (t Task) Describe(d Decision) message.Message {
	answer, _ := d.Input.(value.Object)
	switch {
	case t.Kind == QuestionTask && t.Schema.IsYesOrNo() && answer["approved"] == false:
		d.Action = Reject
		return d.Describe()
	case t.Kind != IncidentTask:
		return d.Describe()
	case d.Action == Approve:
		return message.New("resumed", "resumed by {person}", d.By).Because(d.Reason)
	case d.Action == Answer:
		return message.New(SkippedCode, "skipped by {person}", d.By).Because(d.Reason)
	default:
		return message.New("given_up", "given up by {person}", d.By).Because(d.Reason)
	}
}

// WasDecidedBy reports whether the person has ended the task.
func (t Task) WasDecidedBy(person Decider) bool {
	return t.Decision != nil && person.cast(Vote{By: t.Decision.By, Person: t.Decision.Person})
}

// HasVoteOf reports whether the person has approved the task.
func (t Task) HasVoteOf(person Decider) bool { return slices.ContainsFunc(t.Votes, person.cast) }

// TaskClosed is the type of the error with which a run refuses a decision that comes too late.
// Any other refusal has its Kind as the type, and the Failure as its details.
const TaskClosed = "bridle.TaskClosed"

// Fit checks a decision against the task and returns it with its input complete: the whole answer,
// all arguments after an edit, or the result. Word gives the text of a message that becomes part of the input.
func (t Task) Fit(d Decision, word func(message.Message) string) (Decision, *Failure) {
	fitted, misfit := t.Complete(d, word)
	if misfit != nil {
		return d, cmp.Or(t.Admit(d.Decider(), false), misfit)
	}
	return fitted, t.Admit(d.Decider(), d.Action == Approve && !t.Edits(fitted))
}

// Complete is the half of Fit that does not depend on who decides.
func (t Task) Complete(d Decision, word func(message.Message) string) (Decision, *Failure) {
	if !slices.Contains(t.Actions, d.Action) {
		actions := make([]string, len(t.Actions))
		for i, action := range t.Actions {
			actions[i] = string(action)
		}
		return d, Fail(Invalid, "wrong_action", "task {task} ({kind}) cannot take {action:q}; it takes {actions}", t.ID, t.Kind, d.Action, strings.Join(actions, " or "))
	}
	what := "answer"
	switch {
	case t.Kind == QuestionTask && d.Action != Answer && d.Input == nil && t.Schema.IsYesOrNo():
		d.Action, d.Input = Answer, t.YesOrNo(d, word)
	case d.Action == Answer:
	case d.Action == MarkApplied:
		what = "result"
	case d.Input == nil:
		return d, nil
	case t.Kind == ApprovalTask && d.Action == Approve:
		edit, ok := d.Input.(value.Object)
		if !ok {
			return d, Fail(Invalid, "edit_not_an_object", "the edit for task {task} must be a JSON object of the arguments to change", t.ID)
		}
		what, d.Input = "edit", value.Merge(t.Args, edit)
	default:
		return d, Fail(Invalid, "unwanted_input", "task {task} ({kind}) takes no input with {action:q}", t.ID, t.Kind, d.Action)
	}
	fitted, err := t.Schema.Fit(d.Input)
	if err != nil {
		return d, Fail(Invalid, "decision_unfit", "the {what} does not fit task {task}: {cause}", what, t.ID, err).Expecting(t.Schema)
	}
	d.Input = fitted
	return d, nil
}

// YesOrNo returns the answer that approving or rejecting a question stands for.
func (t Task) YesOrNo(d Decision, word func(message.Message) string) value.Object {
	answer := value.Object{"approved": d.Action == Approve}
	if t.Schema.Property("reason").Is("string") {
		answer["reason"] = word(d.Describe())
	}
	return answer
}
