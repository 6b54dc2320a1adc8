package workflows

import (
	"cmp"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// run is the root of every run.
func run(ctx workflow.Context, start wire.Start) (any, error) {
	f := begin(ctx, part{Run: start.Run, Round: start.Round, Leg: start.Leg, Moved: start.GoesOn, Plan: start.Plan, Carried: start.Carried})
	start.Carried, f.start = wire.Carried{}, &start
	begun := start.Record()
	f.pending.State, f.pending.Outline = new(begun), start.Plan.Outline(start.Run.Workflow)
	if !start.GoesOn {
		f.log(wire.Entry{Kind: wire.EntryStarted, By: start.Run.StartedBy, Args: start.Input, Attempt: start.Round + 1})
	}

	if start.Run.Host != "" {
		f.sync() // a policy's totals find the host's writes through this run's row
	}
	out := f.workflow(start.Plan.Workflows[start.Run.Workflow], start.Input)

	f.beginEnding()
	if f.Leg > 0 {
		f.reportUnreached()
	}
	if out.Failure != nil {
		out.Value = nil
	}
	if out.Failure != nil && start.Run.Host == "" {
		f.pending.Checkpoints = f.allCheckpoints()
	}
	if start.Watched && out.Failure == nil {
		// Storing the end from here would take an activity and one more workflow task, which is a third of a short run's cost.
		f.pending.Closing = true
		f.sync()
		local(f, wire.AwaitClose, wire.None{})
		f.close()
		return out.Value, nil
	}
	ended := begun
	ended.About = f.about
	ended.Status, ended.Result, ended.Error, ended.EndedAt = wire.StatusAfter(out.Failure), out.Value, out.Failure, f.now()
	f.log(ended.LastEntry())
	f.pending.State = &ended
	f.commit()
	f.close()

	switch ended.Status {
	case wire.RunCancelled:
		return nil, temporal.NewCanceledError()
	case wire.RunFailed:
		return nil, temporal.NewNonRetryableApplicationError(out.Failure.Message, string(out.Failure.Kind), nil)
	}
	if start.Run.Host != "" {
		return wire.Reply{Result: out.Value}, nil
	}
	return out.Value, nil
}

// workflow runs a definition in an execution that does nothing else.
func (f frame) workflow(definition *plan.Workflow, input value.Object) outcome {
	f.vars = value.Object{"input": input, "vars": f.Plan.Vars, expr.StepsVar: value.Object{}}
	f.Pauses, f.undoes = f.Pauses || definition.OnFailure == plan.Pause, definition.UndoOnFailure && f.Name != ""
	for i := range f.Effects {
		if f.Effects[i].HeldBy == f.path {
			f.Effects[i].HeldBy = ""
		}
	}
	seeing := func(frame) {}
	if f.Name == "" && len(definition.Title)+len(definition.Labels) > 0 {
		seeing = func(f frame) { f.describe(definition) }
	}
	seeing(f)
	after, out := f.stepsWith(definition.Steps, seeing)
	if out.Failure == nil {
		out = after.conclude(definition, out)
	}
	f.uncancellable().tidyUp(out.Failure != nil && definition.UndoOnFailure)
	return out
}

// conclude makes the result of a workflow whose steps have ended without a failure.
func (f frame) conclude(definition *plan.Workflow, last outcome) outcome {
	f = f.at(plan.ResultPath)
	return f.once(f.path, func(f frame) outcome {
		f.checkpoint.declared = definition.Output
		return f.pausing(func(f frame) outcome {
			out := last
			if !last.Finished {
				out = f.evaluate().render(definition.Result)
			}
			if failure := cmp.Or(out.Failure, f.stopped()); failure != nil {
				return failed(failure)
			}
			result, err := definition.Output.Fit(out.Value)
			if err != nil {
				return failed(wire.Fail(wire.Invalid, "result_unfit", "the result of workflow {workflow} does not fit its output: {cause}", definition.Name, err))
			}
			return outcome{Value: result, Failure: f.redoUndone()}
		})
	})
}
