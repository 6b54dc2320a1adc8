package workflows

import (
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// run is the root of every run.
func run(ctx workflow.Context, start wire.Start) (any, error) {
	f := begin(ctx, part{Run: start.Run, Round: start.Round, Plan: start.Plan})
	f.pending.State, f.pending.Outline = new(start.Record()), start.Plan.Outline(start.Run.Workflow)
	f.log(wire.Entry{Kind: wire.EntryStarted, By: start.Run.StartedBy, Args: start.Input, Attempt: start.Round + 1})

	if start.Run.Host != "" {
		f.sync() // a policy's totals find the host's writes through this run's row
	}
	out := f.workflow(start.Plan.Workflows[start.Run.Workflow], start.Input)

	if out.Failure != nil {
		out.Value = nil
	}
	ended := start.Record()
	ended.Status, ended.Result, ended.Error, ended.EndedAt = wire.StatusAfter(out.Failure), out.Value, out.Failure, f.now()
	f.log(wire.Entry{Kind: wire.EntryEnded, Text: string(ended.Status), Result: out.Value, Error: out.Failure})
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
	out := f.block(definition.Block)
	if out.Failure == nil {
		out = f.conclude(definition, out.Value)
	}
	if out.Failure != nil && definition.UndoOnFailure {
		var own, callers []wire.Effect
		for _, effect := range f.Effects {
			if effect.Borrowed && f.Name != "" {
				callers = append(callers, effect)
			} else {
				own = append(own, effect)
			}
		}
		f.Effects = callers
		f.uncancellable().undo(own)
	}
	return out
}

func (f frame) conclude(definition *plan.Workflow, result any) outcome {
	if stopped := f.stopped(); stopped != nil {
		return failed(stopped)
	}
	result, err := definition.Output.Fit(result)
	if err != nil {
		return failed(wire.Fail(wire.Invalid, "result_unfit", "the result of workflow {workflow} does not fit its output: {cause}", definition.Name, err))
	}
	if failure := f.redoUndone(); failure != nil {
		return failed(failure)
	}
	return outcome{Value: result}
}
