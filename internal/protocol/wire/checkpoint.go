package wire

import (
	"encoding/json"
	"maps"
	"slices"
	"time"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
)

// A Checkpoint is what a run has done at one path: a step, an item or a round of a loop, or a part of an agent's turn.
type Checkpoint struct {
	// Kind is set for a step, and Tool for a call.
	Kind plan.StepKind `json:"kind,omitempty"`
	Tool string        `json:"tool,omitempty"`
	// After is the path of what came before it in its block or its loop.
	After string `json:"after,omitempty"`
	// Round is the attempt that it belongs to. A checkpoint binds its own attempt. A later one takes
	// its outcome only if it has the same Request.
	Round int `json:"round,omitempty"`
	// Began is the time that the step's own expressions see, however late they are evaluated again.
	Began   time.Time `json:"began,omitzero"`
	Request string    `json:"request,omitempty"`

	// Acted is set once the step has a value, which may still miss its verify. Failure is set instead once the
	// step has failed for good. Done is set once the run has gone past it, with the Value of on_error after a Failure.
	Acted   bool     `json:"acted,omitempty"`
	Failure *Failure `json:"failure,omitempty"`
	Done    bool     `json:"done,omitempty"`
	Value   any      `json:"value,omitempty"`
	By      Doer     `json:"by,omitempty"`
	// Finishes is set if Value is the result of the whole workflow, and StandIn if a person gave it in order to skip the step.
	Finishes  bool `json:"finishes,omitempty"`
	StandIn   bool `json:"stand_in,omitempty"`
	Skipped   bool `json:"skipped,omitempty"`
	UsedModel bool `json:"used_model,omitempty"`

	// Args are those of a call as people have edited them, and Votes is who has approved them.
	Args    value.Object `json:"args,omitempty"`
	Votes   []Vote       `json:"votes,omitempty"`
	Effects []Effect     `json:"effects,omitempty"`

	Deadline time.Time `json:"deadline,omitzero"`
	VerifyBy time.Time `json:"verify_by,omitzero"`
	// Case is the one that a switch has taken, counted from 1.
	Case int `json:"case,omitempty"`
	// Batch and Width are how a for_each has shared out its items.
	Batch int `json:"batch,omitempty"`
	Width int `json:"width,omitempty"`
	// Agent is what an agent knew at the start of its turn.
	Agent json.RawMessage `json:"agent,omitempty"`
}

// RequestOf identifies what a step is asked to do: a tool and its arguments, a question, a list.
func RequestOf(asked ...any) string { return value.Hash(asked...)[:32] }

// Checkpoints are a run's checkpoints, by path.
type Checkpoints map[string]Checkpoint

// Carried is what a run takes from one leg to the next, and what an execution hands to a child.
type Carried struct {
	Checkpoints Checkpoints `json:"checkpoints,omitempty"`
	// Effects are the writes that the attempt relies on so far.
	Effects []Effect `json:"effects,omitempty"`
	// Left are those that a sub-workflow has undone or given up.
	Left      []RowID  `json:"left,omitempty"`
	Tasks     []Task   `json:"tasks,omitempty"` // open ones
	UsedModel bool     `json:"used_model,omitempty"`
	Deciders  Deciders `json:"deciders,omitempty"`
}

// Add takes in all that another has. Its checkpoints win.
//
//workflowcheck:ignore
func (c *Carried) Add(more Carried) {
	if c.Checkpoints == nil {
		c.Checkpoints = Checkpoints{}
	}
	maps.Copy(c.Checkpoints, more.Checkpoints)
	c.Effects, c.Left, c.Tasks = append(c.Effects, more.Effects...), append(c.Left, more.Left...), append(c.Tasks, more.Tasks...)
	c.UsedModel, c.Deciders = c.UsedModel || more.UsedModel, c.Deciders.And(more.Deciders)
}

// Take removes what is at the chosen paths, and returns it.
//
//workflowcheck:ignore
func (c *Carried) Take(chosen func(path string) bool) Carried {
	taken := Carried{Checkpoints: Checkpoints{}}
	for path, checkpoint := range c.Checkpoints {
		if chosen(path) {
			taken.Checkpoints[path] = checkpoint
			delete(c.Checkpoints, path)
		}
	}
	taken.Effects, c.Effects = split(c.Effects, func(effect Effect) bool { return chosen(effect.Step) })
	taken.Tasks, c.Tasks = split(c.Tasks, func(task Task) bool { return chosen(task.Step) })
	return taken
}

func split[T any](all []T, chosen func(T) bool) (yes, no []T) {
	for _, one := range all {
		if chosen(one) {
			yes = append(yes, one)
		} else {
			no = append(no, one)
		}
	}
	return slices.Clip(yes), slices.Clip(no)
}

// A Snapshot is how an execution answers SnapshotQuery. It works on one that has closed, too.
type Snapshot struct {
	Carried
	// Start is the run's, without what it carried. Only the root gives it.
	Start *Start `json:"start,omitempty"`
	// Children are the executions whose end it has yet to hear of.
	Children []Child `json:"children,omitempty"`
	// Undoes is set for a sub-workflow that would undo its writes if it failed.
	Undoes bool `json:"undoes,omitempty"`
	// Working is set while it has an activity in flight.
	Working bool `json:"working,omitempty"`
	// Ending is set while it undoes writes, stops branches or records its end.
	Ending bool `json:"ending,omitempty"`
	// Unrecorded is what it may not have told the store yet.
	Unrecorded []Progress `json:"unrecorded,omitempty"`
}

// A Child is an execution that works for a step of another.
type Child struct {
	Step string `json:"step"`
	// Execution is its workflow id, if it is known to have started.
	Execution string  `json:"execution,omitempty"`
	Handed    Carried `json:"handed,omitzero"`
}

// Reached names the writes that an attempt has come to.
type Reached struct {
	Run  string  `json:"run"`
	Rows []RowID `json:"rows,omitempty"`
}
