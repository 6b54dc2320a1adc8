package continuation

import (
	"github.com/bridle/bridle/internal/language/expr"
	"github.com/bridle/bridle/internal/language/plan"
	"github.com/bridle/bridle/internal/language/schema"
	"github.com/bridle/bridle/internal/language/value"
	"github.com/bridle/bridle/internal/protocol/message"
	"github.com/bridle/bridle/internal/protocol/wire"
)

// finished makes sure that the value of a step which is not done again serves the steps after it.
func (w *walk) finished(p place, step *plan.Step, c wire.Checkpoint) wire.Checkpoint {
	w.cover(p.path)
	if c.Skipped || c.Finishes {
		return c
	}
	if step.Kind == plan.SetStep && !c.StandIn && c.Failure == nil && w.isEdited(step) {
		c = w.withNewFields(p, step, c)
	}
	declared := w.Plan.Declared(step)
	if c.Failure != nil { // the value is that of on_error
		declared = nil
	}
	return w.fitValue(p.path, c, declared, w.needed(step, c))
}

// needed returns what later steps need of a value. That of an unchanged step has served them before.
func (w *walk) needed(step *plan.Step, c wire.Checkpoint) schema.Schema {
	if c.StandIn || w.isEdited(step) {
		return step.Gives
	}
	return nil
}

// withNewFields gives a set step the fields that were added to it. Those that it had keep their values.
func (w *walk) withNewFields(p place, step *plan.Step, c wire.Checkpoint) wire.Checkpoint {
	had, isObject := c.Value.(value.Object)
	if has, err := expr.RenderObject(step.Set, w.env(p, c)); isObject && err == nil {
		c.Value = value.Merge(has, had)
	}
	return c
}

// fitValue stores a checkpoint with its value as the declared schema completes it.
func (w *walk) fitValue(path string, c wire.Checkpoint, declared, needed schema.Schema) wire.Checkpoint {
	if c.StandIn && c.Value == nil {
		if needed != nil && w.refusal == nil {
			w.refusal = wire.Fail(wire.Invalid, "stand_in_missing", "the run needs the value of {step}; skip it with a result", path).Expecting(either(declared, needed))
		}
		return c
	}
	fitted, err := declared.Fit(c.Value)
	if err == nil {
		_, err = needed.Fit(fitted)
	}
	switch {
	case err == nil:
		c.Value = fitted
		w.Carried.Checkpoints[path] = c
	case c.StandIn && w.refusal == nil:
		w.refusal = wire.Fail(wire.Invalid, "stand_in_unfit", "the result does not fit {step}: {cause}", path, err).Expecting(either(declared, needed))
	default:
		w.refuse(path, message.New("value_no_longer_fits", "it has finished, and its value does not fit what is now expected of it: {cause}", err))
	}
	return c
}

func either(first, second schema.Schema) schema.Schema {
	if first != nil {
		return first
	}
	return second
}

func (w *walk) isEdited(step *plan.Step) bool {
	edited, known := w.edited[step]
	if !known {
		edited = !w.oldSteps[fingerprint(w.Plan, step)]
		w.edited[step] = edited
	}
	return edited
}

// fingerprint changes with a step, and with the tools and the workflows that it uses.
func fingerprint(p *plan.Plan, step *plan.Step) string {
	parts := []any{step}
	for inner := range plan.AllSteps([]*plan.Step{step}) {
		parts = append(parts, p.Declared(inner))
		if inner.Kind == plan.WorkflowStep && !inner.Workflow.Detach {
			parts = append(parts, p.For(inner.Workflow.Name).Version())
		}
	}
	return value.Hash(parts...)
}
