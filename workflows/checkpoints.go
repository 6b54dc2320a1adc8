package workflows

import (
	"cmp"
	"slices"

	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/schema"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/message"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// A checkpoint is the record of one place in the plan, while it is being written. Writing it issues no
// command, so replaying any history makes the checkpoints of its run, also one of release 1.
type checkpoint struct {
	wire.Checkpoint
	// asked stands in for Request, which few runs ever need.
	asked []any
	// declared is the schema of the place's value, if it has one.
	declared schema.Schema

	// resumed is set if this attempt has been here before, and askedAnew if it had another request then.
	resumed, askedAnew bool
	// earlier is what an earlier attempt did here.
	earlier *wire.Checkpoint
}

// enter gives the frame the checkpoint of a path: the one that was carried here, or a new one.
func (f frame) enter(path string, kind plan.StepKind) frame {
	c := &checkpoint{Checkpoint: wire.Checkpoint{Kind: kind, Round: f.Round}}
	if carried, found := f.Carried.Checkpoints[path]; found {
		delete(f.Carried.Checkpoints, path)
		if carried.Round == f.Round {
			c.Checkpoint, c.resumed = carried, true
		} else if carried.Kind == kind {
			c.Began, c.Deadline, c.earlier = carried.Began, carried.Deadline, &carried
		}
	}
	c.Began = cmp.Or(c.Began, f.now())
	f.checkpoints[path], f.checkpoint = c, c
	return f
}

// once does the work at a path, unless the attempt has finished it.
func (f frame) once(path string, work func(frame) outcome) outcome {
	f = f.enter(path, "")
	if f.checkpoint.Done {
		return f.checkpoint.outcome()
	}
	out := work(f)
	f.checkpoint.finish(out)
	return out
}

func (c *checkpoint) outcome() outcome {
	return outcome{Value: c.Value, Finished: c.Finishes, By: c.By}
}

func (c *checkpoint) finish(out outcome) {
	if out.Failure == nil {
		c.Done, c.Value, c.Finishes, c.By = true, out.Value, out.Finished, out.By
	}
}

// acted notes the value of a step before its verify, which can take long.
func (f frame) acted(out outcome) outcome {
	if c := f.checkpoint; out.Failure == nil {
		c.Acted, c.Value, c.Finishes, c.By, c.UsedModel = true, out.Value, out.Finished, out.By, f.Run.UsedModel
	}
	return out
}

func (c *checkpoint) request() string {
	if c.asked != nil {
		c.Request, c.asked = wire.RequestOf(c.asked...), nil
	}
	return c.Request
}

// recall notes what the step is asked to do. If an earlier attempt was asked the same, the step
// keeps the approvals given then, and the outcome, if the retry has kept one.
func (f frame) recall(asked ...any) (_ outcome, kept bool) {
	c := f.checkpoint
	before, earlier := c.request(), c.earlier
	c.asked, c.earlier = asked, nil
	if before != "" && before != c.request() {
		c.Args, c.Votes, c.askedAnew = nil, nil, true
	}
	if earlier == nil || earlier.Request != c.request() {
		return outcome{}, false
	}
	c.Args, c.Votes = earlier.Args, earlier.Votes

	out := outcome{By: earlier.By}
	var err error
	switch {
	case earlier.StandIn && earlier.Value == nil:
	case earlier.Acted:
		out.Value, err = c.declared.Fit(earlier.Value)
	case earlier.Failure != nil:
		out.Failure = new(*earlier.Failure)
		out.Failure.Step = ""
	}
	if err != nil || !earlier.Acted && earlier.Failure == nil {
		return outcome{}, false
	}
	c.StandIn, f.Run.UsedModel = earlier.StandIn, f.Run.UsedModel || earlier.UsedModel
	f.relyOn(earlier.Effects...)
	said := message.New("outcome_kept", "as in attempt {attempt}", earlier.Round+1)
	f.log(wire.Entry{Kind: wire.EntryKept, Tool: earlier.Tool, Result: out.Value, Error: out.Failure}.Saying(said))
	return out, true
}

// relyOn adds writes to those of the run. A step that is done again has some of them already.
func (f frame) relyOn(effects ...wire.Effect) {
	c := f.checkpoint
	for _, effect := range effects {
		same := func(other wire.Effect) bool {
			return other.RowID == effect.RowID && other.Generation == effect.Generation
		}
		if !c.resumed || !slices.ContainsFunc(c.Effects, same) {
			f.Effects, c.Effects = append(f.Effects, effect), append(c.Effects, effect)
		}
	}
}

// allCheckpoints returns those that the execution has written, and those that it has carried and not come to.
func (x *execution) allCheckpoints() wire.Checkpoints {
	all := wire.Carried{}
	all.Add(x.Carried)
	for _, path := range value.Keys(x.checkpoints) {
		c := x.checkpoints[path]
		c.request()
		all.Checkpoints[path] = c.Checkpoint
	}
	return all.Checkpoints
}
